package timeline

import (
	"slices"
	"sort"
	"time"

	"yarnscope/analyze/internal/event"
	"yarnscope/internal/model"
)

// A Kind says what a wait is for. The waits view shows it.
type Kind string

// The kinds of wait.
const (
	ForAM           Kind = "am"
	ForContainers   Kind = "containers"
	ForRegistration Kind = "registration" // the AM has its container, and has not registered
)

// An Outcome says how a wait ended. The waits view shows it.
type Outcome string

// The outcomes.
const (
	Allocated Outcome = "granted"
	Withdrawn Outcome = "withdrawn"
	Ended     Outcome = "ended" // the application did, or the RM
	Open      Outcome = "open"
)

// AM is the name of the request for an application's first container.
const AM = "AM"

// An Occurrence is what waits and notices have in common: whom it befell, about what, and when.
type Occurrence struct {
	Subject, Application string
	Attempt              uint32
	// Name is what the framework calls the containers.
	Name, Framework string
	Size            event.Amount
	// Until is as far as the input goes, if it is Open.
	Since, Until int64
	Outcome      Outcome
	InRMLog      bool
	Ref          event.Ref // of the event that shows it
}

// Length is zero if the input has no times.
func (o *Occurrence) Length() time.Duration {
	if o.Since == 0 || o.Until == 0 {
		return 0
	}
	return time.Duration(o.Until-o.Since) * time.Millisecond
}

// Seconds is the length as a finding gives it. Waits are compared by that, so that stored ones compare alike.
func (o *Occurrence) Seconds() int64 {
	if o.Length() == 0 {
		return 0
	}
	return o.Until/1000 - o.Since/1000
}

// A Wait is a period of unmet demand for one size of container. Each allocation of that size ends one.
type Wait struct {
	Occurrence
	Kind     Kind
	Period   uint32 // tells apart the waits of one attempt
	Priority model.Optional
	// Pending is how many were outstanding at its end, and Before how many had been allocated at its start.
	Pending, Before int64
	// RequestedAt is when the last of the containers was requested, if the AM logged that.
	RequestedAt int64
	// CutShort means that input which nobody follows ends with the application waiting, and has no RM log to say more.
	CutShort bool

	// Sighted is set if responses show the wait, and no log does.
	Sighted *Sightings
	// AlsoSighted is the same wait as responses show it, which is then a Repeat.
	AlsoSighted *Wait
	Repeat      bool

	// earlier are the counts that were outstanding before Pending was, oldest first.
	earlier []Count
	// next is the wait that began as an allocation ended this one, with more still pending.
	next *Wait
	// replaced counts the waits just before it that took no time, and that no next leads to.
	replaced int64
}

// A Count is how many containers were outstanding until a time.
type Count struct{ Pending, Until int64 }

// Counts returns what was outstanding over the wait, oldest first. The last lasts to its end.
func (w *Wait) Counts() []Count { return append(slices.Clip(w.earlier), Count{w.Pending, w.Until}) }

// PendingAt is how many were outstanding at a moment of the wait.
func (w *Wait) PendingAt(moment int64) int64 {
	if i := sort.Search(len(w.earlier), func(i int) bool { return w.earlier[i].Until > moment }); i < len(w.earlier) {
		return w.earlier[i].Pending
	}
	return w.Pending
}

// InResponses returns the wait as responses show it, or nil.
func (w *Wait) InResponses() *Wait {
	if w.Sighted != nil {
		return w
	}
	return w.AlsoSighted
}

// Starves reports whether the wait is long enough to report, or may have been.
func (w *Wait) Starves(minWait time.Duration) bool {
	since := w.Since
	if w.CutShort && w.Sighted != nil { // it cannot be longer than its application is old
		since = w.Sighted.Submitted
	} else if w.CutShort {
		return true
	}
	if since == 0 || w.Until == 0 {
		return w.CutShort
	}
	return w.Until-since >= minWait.Milliseconds()
}
