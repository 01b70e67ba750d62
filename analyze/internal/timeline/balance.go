package timeline

import (
	"cmp"
	"math"

	"yarnscope/analyze/internal/event"
	"yarnscope/internal/model"
)

// A tally is what is pending in one size. Accounts of one size are served together, so they are added up.
type tally struct {
	pending, allocated int64
	priority           model.Optional
	lastRequest        *event.Event
	current            *Wait // nil while nothing is pending
}

// A Request is so many more containers asked for or, below zero, no longer wanted.
type Request struct {
	At, Count int64
	Name      string
	Size      event.Amount
}

// GiveUpAll is the Count of a request that withdraws all that are pending, of any size.
const GiveUpAll = math.MinInt32

// balance adds up the entries. A wait is a period with a positive balance for one size, and each allocation of that
// size ends it. A wait that the ledger leaves open has no Until yet.
func (l *ledger) balance() (waits []*Wait) {
	tallies, framework := map[accountID]*tally{}, ""
	for _, e := range l.entries {
		id := e.account.accountID
		if e.account.size.HasMB {
			if e.action == model.TypeRequest && e.size.HasMB && e.account.balance == 0 { // a name may be used again, for another size
				e.account.size, e.account.class = e.size.Or(e.account.size), e.class
			}
			id = accountID{class: e.account.class}
		}
		if tallies[id] == nil {
			tallies[id] = new(tally)
		}
		before := e.account.balance
		if started := tallies[id].enter(e); started != nil {
			waits = tallies[id].list(waits, started)
		}
		if more := e.account.balance - before; more != 0 && e.action != model.TypeAllocated {
			l.requests = append(l.requests, Request{At: e.at, Count: more, Name: e.account.name, Size: e.account.size})
		}
		if e.line != nil {
			framework = max(framework, e.line.Framework)
		}
	}
	for _, w := range waits {
		w.Framework = framework
	}
	return waits
}

// enter books an entry, and returns the wait that starts with it, if any.
func (b *tally) enter(e *entry) (started *Wait) {
	before := e.account.balance
	switch e.action {
	case model.TypeRequestPending:
		e.account.balance = e.count
	case model.TypeRequest:
		e.account.balance += e.count
	case model.TypeAllocated, model.TypeRequestCancel:
		e.account.balance = max(before-e.count, 0)
	}
	b.pending += e.account.balance - before
	if e.line != nil {
		b.priority = cmp.Or(e.line.Priority, b.priority)
	}
	if e.count > 0 && (e.action == model.TypeRequest || e.action == model.TypeRequestPending) {
		b.lastRequest = e.line
	}

	previous := b.current
	if e.action == model.TypeAllocated {
		b.allocated++
		b.end(e.at, Allocated)
	} else if b.pending == 0 {
		b.end(e.at, Withdrawn)
	}
	if b.pending == 0 {
		return nil
	}
	if b.current == nil {
		started = &Wait{Kind: ForContainers, Before: b.allocated, Occurrence: Occurrence{Outcome: Open}}
		b.current = started
		if previous != nil {
			previous.next = started
		}
	}
	w, request := b.current, b.lastRequest
	w.Subject, w.Application, w.Ref, w.RequestedAt = request.Subject, request.Application, request.Ref, request.At
	if n := len(w.earlier); started == nil && b.pending != w.Pending && e.at > w.Since && (n == 0 || e.at > w.earlier[n-1].Until) {
		w.earlier = append(w.earlier, Count{w.Pending, e.at})
	}
	w.Since, w.Pending, w.Priority = event.Earlier(w.Since, e.at), b.pending, b.priority
	if e.account.balance > 0 || started != nil {
		w.Name, w.Size = e.account.name, e.account.size
	}
	return started
}

// list adds the wait that has just started to those so far. It takes the place of the last if an allocation
// ended that in the instant at which it began, as most do that come in a batch.
func (b *tally) list(waits []*Wait, started *Wait) []*Wait {
	if len(waits) == 0 {
		return []*Wait{started}
	}
	last := waits[len(waits)-1]
	if last.next != started || last.Outcome != Allocated || last.Since == 0 || last.Since != last.Until {
		return append(waits, started)
	}
	started.replaced = last.replaced + 1
	*last, b.current = *started, last
	return waits
}

func (b *tally) end(at int64, outcome Outcome) {
	if b.current != nil {
		b.current.Until, b.current.Outcome = at, outcome
		b.current = nil
	}
}

// bound ends the waits of an attempt where it, its application or the RM's run ended, and leaves out those that took no time.
func (b *Builder) bound(waits []*Wait, l *ledger, app *Application, number uint32) (bounded []*Wait) {
	var run model.Run
	logged, stop := app.loggedAttempt(number), l.endedAt
	if logged != nil {
		run, stop = app.run(b.clocks.Runs), event.Earlier(stop, event.Earlier(logged.ended, app.endedAt))
	}
	for _, w := range waits {
		end, clock := stop, b.clocks.Sources[w.Ref.Source]
		if run.Ended && w.Since > 0 && run.Last > w.Since {
			end = event.Earlier(end, run.Last)
		}
		w.Attempt, w.InRMLog, w.Period = number, logged != nil, uint32(len(bounded)+1)
		switch {
		case w.Outcome != Open:
			w.Until = event.Earlier(w.Until, end)
		case end > 0 || l.amEnded:
			w.Until, w.Outcome = cmp.Or(end, reach(w, run, clock)), Ended
		default:
			w.Until = reach(w, run, clock)
			// MapReduce and Tez log all the time, so for them a log that ends just after an allocation shows a busy job.
			w.CutShort = !w.InRMLog && !clock.Followed && (w.Before == 0 || !model.RunsShortTasks(w.Framework))
		}
		if w.Outcome == Open || w.Length() > 0 {
			bounded = append(bounded, w)
		}
	}
	return bounded
}

// reach is how far an open wait runs: as far as the RM's run or the AM's log goes. When agents
// follow both, either could still end it, so it runs on the slower of their clocks.
func reach(w *Wait, run model.Run, am Clock) int64 {
	if am.Followed && run.Followed {
		return max(w.Since, min(run.Last, am.Last))
	}
	return max(run.Last, am.Last)
}
