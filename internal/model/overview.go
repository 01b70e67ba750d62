package model

import "slices"

// An Overview is what every query about a cluster rests on. Planning a query costs more than running
// it on a small input, so this is worked out once, and queries that could find nothing are left out.
type Overview struct {
	Kinds []Kind
	Runs  []Run // oldest first
	// Pass numbers the last finding of waits. Older rows are not to be read.
	Pass uint64
	// Aside means that those waits are kept apart from the cluster's, as only part of their story was read.
	Aside bool
}

// A Kind is a type of event that a cluster has, with who wrote it.
type Kind struct {
	Type   string `ch:"type"`
	Origin string `ch:"origin"`
	Reason string `ch:"reason"` // of a diagnostic
}

// A Run is the time for which one RM process was in charge, in Unix milliseconds. Started is zero if its start is not in the log.
type Run struct {
	Started int64 `ch:"started"`
	Last    int64 `ch:"last"`
	Ended   bool  `ch:"ended"`
	// Followed means that Last is as far as an agent has vouched for.
	Followed bool `ch:"followed"`
}

// Has reports whether there is an event of any of the types or origins.
func (o *Overview) Has(names ...string) bool {
	return slices.ContainsFunc(o.Kinds, func(k Kind) bool { return slices.Contains(names, k.Type) || slices.Contains(names, k.Origin) })
}

// Parameters gives the overview to a query.
func (o *Overview) Parameters(cluster string) map[string]any {
	// The first entry stands for no run, and keeps the arrays from being empty.
	starts, lasts, ended, followed := []int64{-1}, []int64{0}, []bool{false}, []bool{false}
	for _, r := range o.Runs {
		starts, lasts, ended, followed = append(starts, r.Started), append(lasts, r.Last), append(ended, r.Ended), append(followed, r.Followed)
	}
	waits := cluster
	if o.Aside {
		waits = "\x01" + cluster
	}
	return map[string]any{"cluster": cluster, "waits": waits, "pass": o.Pass, "starts": starts, "lasts": lasts, "ended": ended, "followed": followed}
}
