package timeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"yarnscope/analyze/internal/event"
	"yarnscope/internal/model"
)

// A Period is from one Unix millisecond to another.
type Period struct{ Since, Until int64 }

// A Life is one application from its acceptance to its end, or to that of the input. It has no length if that has no times.
type Life struct {
	ID, Name, Queue, User, FinalStatus string
	Period
	InRMLog, Ended bool
	// Present means that it is still in the scheduler where the RM's log ends.
	Present bool
	// BeganEarlier means that the input does not go back to its acceptance.
	BeganEarlier bool
	// Phases say what it was doing when it did not wait. They follow each other, and the last has no end.
	Phases []Phase
}

// A Phase is starting, running or unknown, from a time on.
type Phase struct {
	Since int64
	Name  string
}

// cutShortAfter is how long after the end of an AM's log an allocation shows that the log has lost its rest, in milliseconds.
const cutShortAfter = 30_000

// noteLife takes from an application's own log, and from responses, who it is and how much of its demand they show.
func (b *Builder) noteLife(subject string, said, sightings []*event.Event, containers []*Container) {
	app := b.timeline.Applications[subject]
	if app == nil && strings.HasPrefix(subject, model.SourceSubject) || subject == "" {
		return
	}
	if app == nil {
		app = &Application{ID: subject, attempts: []attempt{{number: 1}}}
		b.timeline.outsiders[subject] = app
		for _, e := range slices.Concat(said, sightings) {
			app.addHearsay(e, b.clocks.Sources[e.Ref.Source])
		}
	}
	for _, e := range sightings {
		if e.Type == model.TypeAppSnapshot {
			app.Name, app.FinalStatus = cmp.Or(app.Name, e.Field("title")), cmp.Or(app.FinalStatus, e.Field("final_status"))
			app.polled = Period{event.Earlier(app.polled.Since, e.At), max(app.polled.Until, e.At)}
		}
	}
	for _, e := range said {
		t := app.loggedAttempt(e.Attempt)
		if b.timeline.outsiders[subject] != nil {
			t = &app.attempts[0]
		}
		if t == nil || !showsDemand(e) || t.demandUntil > 0 {
			continue
		}
		clock := b.clocks.Sources[e.Ref.Source]
		isUnlogged := func(c *Container) bool { return c.Attempt == t.number && c.AllocatedAt > clock.Last+cutShortAfter }
		if t.demandUntil = event.EndOfInput; !clock.Followed && clock.Last > 0 && slices.ContainsFunc(containers, isUnlogged) {
			t.demandUntil = clock.Last
		}
	}
}

// addHearsay takes in a line about an application that the RM's log does not know.
func (a *Application) addHearsay(e *event.Event, clock Clock) {
	a.Queue, a.User = completed(cmp.Or(a.Queue, e.Queue), e.Queue), cmp.Or(a.User, e.User)
	a.First, a.Last = event.Earlier(a.First, e.At), max(a.Last, e.At)
	if e.Origin == model.OriginAM {
		a.Last = max(a.Last, clock.Last)
	}
	switch {
	case e.Type == model.TypeAppSnapshot:
		started, _ := e.Whole("started")
		finished, _ := e.Whole("finished")
		a.acceptedAt, a.endedAt = event.Earlier(a.acceptedAt, started), event.Earlier(a.endedAt, finished)
	case e.Type == model.TypeAppReport && model.IsFinalState(e.State):
		a.endedAt = event.Earlier(a.endedAt, e.At)
	}
}

// Named lists, in order, every application that the input names.
func (t *Timeline) Named() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(t.Applications)), maps.Keys(t.outsiders))))
}

// Known returns what is known of an application from any source, or nil.
func (t *Timeline) Known(id string) *Application { return cmp.Or(t.Applications[id], t.outsiders[id]) }

// Life returns that of an application. It has only the id if no line with a time names it.
func (t *Timeline) Life(id string) Life {
	a := cmp.Or(t.Known(id), new(Application))
	l := Life{
		ID: id, Name: a.Name, Queue: a.Queue, User: a.User, FinalStatus: a.FinalStatus,
		InRMLog: t.Applications[id] != nil, Ended: a.endedAt > 0, Phases: a.phases(),
	}
	l.Since, l.Until = cmp.Or(a.acceptedAt, a.First), cmp.Or(a.endedAt, a.Last)
	if l.Present = l.Until == event.EndOfInput; l.Present {
		l.Until = max(a.run(t.Runs).Last, a.lastLogged, a.polled.Until)
	}
	l.Until, l.BeganEarlier = max(l.Until, l.Since), a.acceptedAt == 0 && l.Until > l.Since
	return l
}

// PhaseAt says what the application was doing at a moment, if it did not wait.
func (l Life) PhaseAt(moment int64) (name string) {
	for _, phase := range l.Phases {
		if phase.Since <= moment {
			name = phase.Name
		}
	}
	return name
}

func (a *Application) phases() (phases []Phase) {
	add := func(since int64, name string) {
		if len(phases) > 0 {
			since = max(since, phases[len(phases)-1].Since)
		}
		phases = append(phases, Phase{since, name})
	}
	add(0, model.PhaseUnknown)
	for _, t := range a.attempts {
		registered := t.registered
		if a.runningAt >= t.scheduled {
			registered = event.Earlier(registered, a.runningAt)
		}
		switch {
		case t.scheduled > 0:
			if add(t.scheduled, model.PhaseStarting); registered == 0 {
				continue
			}
		case t.number > 1:
			registered = cmp.Or(registered, t.placed)
		default:
			registered = 0 // the log begins in the middle of it
		}
		if t.demandUntil > 0 {
			add(registered, model.PhaseRunning)
			if t.demandUntil < event.EndOfInput {
				add(t.demandUntil, model.PhaseUnknown)
			}
		} else if add(registered, model.PhaseUnknown); a.polled.Since < a.polled.Until && (t.ended == 0 || t.ended > a.polled.Since) {
			add(a.polled.Since, model.PhaseRunning)
			add(event.Earlier(a.polled.Until+pollsApart, t.ended), model.PhaseUnknown)
		}
	}
	return phases
}

// pollsApart is how long, in milliseconds, a response stands for the time after it.
const pollsApart = 60_000

// Gained is how many containers ended the wait: its own, and any that came in the same instant.
func (w *Wait) Gained() (containers int64) {
	for next, following := w, w.following(); next != nil && next != following; next = next.next {
		if next.Outcome == Allocated {
			containers++
		}
		if next.next != nil {
			containers += next.next.replaced
		}
	}
	return containers
}
