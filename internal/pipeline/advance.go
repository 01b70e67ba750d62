package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"yarnscope/analyze"
	"yarnscope/internal/store"
)

const (
	// DefaultBacklog is some hours of a busy cluster, and takes under a minute, during which no alert is evaluated.
	DefaultBacklog = 2_000_000

	progressFormat = 1
	// leastWindow is how much of the logs' past each round reads. Waits that ended in its older half are settled.
	leastWindow = 20 * time.Minute
	// overtaking is how long an insert may take to show, and how far the clocks of consumers may differ.
	overtaking = 2 * time.Minute
	// mostRMLag bounds how far an RM log that has stopped holds the window back, while other sources go on.
	mostRMLag = 24 * time.Hour
)

// progress is how far the analysis of one cluster has got. Times are Unix milliseconds.
type progress struct {
	MinWait time.Duration `json:"min_wait"`
	Pass    uint64        `json:"pass"` // zero before the first round
	// All inserts stamped before Through are analyzed, and so are the later ones in Seen, with so many records.
	Through int64           `json:"through"`
	Seen    map[int64]int64 `json:"seen"`
	// The times of the last record, and of the RM's.
	Last     int64 `json:"last"`
	LastOfRM int64 `json:"last_of_rm"`
}

// news is what has been inserted since the last round.
type news struct {
	stamp int64 // of the first such insert, or zero if there is none
	first int64 // the time of the oldest record, or zero
}

// take notes inserts as analyzed, and says what was new in them.
func (p *progress) take(inserts []store.Insert, now time.Time) (n news) {
	p.Seen = maps.Collect(maps.All(p.Seen))
	for _, insert := range inserts {
		if p.Seen[insert.Stamp] >= insert.Records {
			continue
		}
		p.Seen[insert.Stamp] = insert.Records
		n.stamp, n.first = earlier(n.stamp, insert.Stamp), earlier(n.first, insert.First)
		// A record from the future would move the window past all others.
		ceiling := now.Add(mostRMLag).UnixMilli()
		p.Last, p.LastOfRM = max(p.Last, min(insert.Last, ceiling)), max(p.LastOfRM, min(insert.LastOfRM, ceiling))
		p.Through = max(p.Through, min(insert.Stamp, now.UnixMilli())-overtaking.Milliseconds())
	}
	maps.DeleteFunc(p.Seen, func(stamp, _ int64) bool { return stamp < p.Through })
	return n
}

// earlier takes zero for no time.
func earlier(a, b int64) int64 { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// clock is how far the logs had got. The RM's last record must stay in the window, as it dates the run.
func (p *progress) clock() int64 {
	return max(cmp.Or(p.LastOfRM, p.Last), p.Last-mostRMLag.Milliseconds())
}

// backlogStart returns the time from which inserts have about so many records, or zero if they have no more in all or records is zero.
func backlogStart(inserts []store.Insert, records int64) int64 {
	if records == 0 {
		return 0
	}
	for _, insert := range slices.SortedFunc(slices.Values(inserts), func(a, b store.Insert) int { return cmp.Compare(b.Last, a.Last) }) {
		if records -= insert.Records; records < 0 {
			return insert.Last
		}
	}
	return 0
}

// advance analyzes what is new in a cluster, and what is still open. Records that come late move the
// window back to cover them. The first round, and one with another least wait, reads the backlog.
func (a *Analyst) advance(ctx context.Context, cluster string) error {
	var before progress
	key := "analysis " + cluster
	if err := a.Store.LoadState(ctx, key, progressFormat, &before); err != nil {
		return err
	}
	if before.MinWait != a.MinWait {
		before = progress{MinWait: a.MinWait}
	}
	inserts, err := a.Store.InsertsSince(ctx, cluster, before.Through)
	if err != nil {
		return err
	}
	after := before
	fresh := after.take(inserts, time.Now())
	if fresh.stamp > 0 {
		if err := a.Store.ExtendSpans(ctx, cluster, fresh.stamp); err != nil {
			return err
		}
	}
	options := analyze.Options{Cluster: cluster, MinWait: a.MinWait, Live: true, SkipNames: true}
	window := max(leastWindow, 4*a.MinWait)
	var from int64
	var open store.Whole
	if before.Pass > 0 {
		if open, err = a.Store.OpenWaits(ctx, cluster, before.Pass); err != nil || fresh.stamp == 0 && len(open.Applications)+len(open.Logs) == 0 {
			return err // with no news and no open wait, time alone changes nothing
		}
		from = max(earlier(before.clock(), fresh.first)-window.Milliseconds(), 0)
	} else if start := backlogStart(inserts, a.Backlog); start > 0 {
		from = min(start, after.clock()-window.Milliseconds())
		a.Monitor.Warn("the store is large, so older waits are not analyzed; diagnose --store reads them",
			"cluster", cluster, "before", time.UnixMilli(from).Add(window/2).UTC())
	}
	var scope *store.Scope
	if before.Pass > 0 || from > 0 {
		if scope, err = a.Store.ScopeFrom(ctx, cluster, from, open); err != nil {
			return err
		}
		options.From = time.UnixMilli(from)
		options.Since = options.From.Add(window / 2).Truncate(time.Second) // as the times of stored waits are
	}
	pass, err := a.Store.FindWaits(ctx, cluster, scope)
	if err != nil {
		return err
	}
	report, err := analyze.Run(ctx, pass, options)
	if err != nil {
		return err
	}
	if err := keep(ctx, a.Store, cluster, report, options.Since); err != nil {
		return err
	}
	after.Pass = pass.Overview().Pass
	return a.Store.SaveState(ctx, key, progressFormat, after)
}
