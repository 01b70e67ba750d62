package sweep

import (
	"cmp"
	"context"
	"slices"

	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/state"
	"yarnscope/analyze/internal/timeline"
)

// A query covers about so many events at most, and so many moments, which bounds the store's memory.
const eventsPerSpan, momentsPerSpan = 600_000, 50_000

// A position is a moment of a replay.
type position struct {
	cluster *state.Cluster
	said    map[string]*speaker
}

// A replayer merges the RM's lines with what the timeline knows, in order of time.
type replayer struct {
	log     *state.Log
	moments []int64 // still to come
	visit   func(*position) error
	said    map[string]*speaker
	steps   []step // still to come
}

// A step is a change that the timeline knows of. It counts from its time on.
type step struct {
	at    int64
	apply func(*state.Log)
}

// replay visits the cluster at each of some moments, which are in order. The cluster holds only until the visit returns,
// except after the last. If exact, it has the lines that evidence cites, and not only those that decide a cause.
func (s *Sweep) replay(ctx context.Context, moments []int64, exact bool, visit func(*position) error) error {
	if len(moments) == 0 {
		return nil
	}
	r := &replayer{log: state.NewLog(s.Files, s.Runs), moments: moments, visit: visit, said: map[string]*speaker{}, steps: s.steps(moments)}
	r.log.Exact = exact
	each := func(e *event.Event) error {
		if len(r.moments) == 0 {
			return nil
		}
		err := r.advance(ctx, e.At)
		if len(r.moments) > 0 {
			r.log.Apply(e)
		}
		return err
	}
	if err := s.changes(ctx, moments, exact, each); err != nil {
		return err
	}
	return r.advance(ctx, moments[len(moments)-1]+1)
}

// advance visits the moments before a time, and takes the steps up to it.
func (r *replayer) advance(ctx context.Context, to int64) error {
	for ; len(r.moments) > 0 && r.moments[0] < to; r.moments = r.moments[1:] {
		r.takeSteps(r.moments[0])
		if err := cmp.Or(ctx.Err(), r.visit(&position{r.log.At(r.moments[0]), r.said})); err != nil {
			return err
		}
	}
	if len(r.moments) > 0 {
		r.takeSteps(to)
	}
	return nil
}

func (r *replayer) takeSteps(upTo int64) {
	for ; len(r.steps) > 0 && r.steps[0].at <= upTo; r.steps = r.steps[1:] {
		r.steps[0].apply(r.log)
	}
}

// holdsAny reports whether any of some moments, which are in order, lies in a period.
func holdsAny(moments []int64, first, last int64) bool {
	i, _ := slices.BinarySearch(moments, first)
	return i < len(moments) && moments[i] <= last
}

// steps lists the runs, and the applications and waits that any of the moments sees.
func (s *Sweep) steps(moments []int64) (steps []step) {
	for i := range s.Runs {
		steps = append(steps, step{s.Runs[i].Started, func(log *state.Log) { log.BeginRun(&s.Runs[i]) }})
	}
	for _, app := range s.Timeline.Applications {
		if holdsAny(moments, app.First, app.Last) {
			steps = append(steps, step{app.First, func(log *state.Log) { log.Enter(app) }}, step{app.Last + 1, func(log *state.Log) { log.Leave(app) }})
		}
	}
	for _, w := range s.Timeline.Waits {
		app, last := s.Timeline.Applications[w.Application], w.Until
		if w.Outcome == timeline.Open {
			last = event.EndOfInput
		}
		if app != nil && w.InRMLog && w.Since > 0 && holdsAny(moments, max(w.Since, app.First), last) {
			steps = append(steps, step{max(w.Since, app.First), func(log *state.Log) { log.BeginWait(w) }}, step{last + 1, func(log *state.Log) { log.EndWait(w) }})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return steps
}

// changes gives the lines that move the cluster through the moments, a span at a time.
func (s *Sweep) changes(ctx context.Context, moments []int64, exact bool, each func(*event.Event) error) error {
	if s.recording.covers(moments, len(s.Timeline.Applications) == 0) {
		for _, e := range s.recording.events {
			if err := each(e); err != nil {
				return err
			}
		}
		return nil
	}
	if len(s.Runs) == 0 {
		return nil
	}
	visited, recorded := moments, s.newRecording(moments, exact)
	if recorded != nil {
		if moments, exact = recorded.moments, true; !recorded.idle {
			visited = moments
		}
	}
	perSpan := min(len(moments)/int(s.Events/eventsPerSpan+1)+1, momentsPerSpan)
	var after int64
	for some := range slices.Chunk(moments, perSpan) {
		err := s.source.Changes(ctx, s.span(after, some, visited, exact), func(e *event.Event) error {
			if recorded != nil && !recorded.add(e) {
				recorded = nil
			}
			return each(e)
		})
		if err != nil {
			return err
		}
		after = some[len(some)-1]
	}
	s.recording = cmp.Or(recorded, s.recording)
	return nil
}

// span has the applications that are there at those of its moments which are visited.
func (s *Sweep) span(after int64, moments, visited []int64, exact bool) Span {
	span := Span{After: after, Moments: moments, NodeUse: exact, Entered: never}
	if run := s.Runs.At(moments[0]); run != nil {
		span.RunStart = run.Started
	}
	// In a log that lacks the RM's start, only those lines show the containers from before.
	span.NodeUse = span.NodeUse || span.RunStart == 0 && s.Runs[0].Started == 0
	for id, app := range s.Timeline.Applications {
		if holdsAny(visited, max(app.First, after+1), min(app.Last, moments[len(moments)-1])) {
			span.Applications, span.Entered = append(span.Applications, id), min(span.Entered, app.First)
		}
	}
	return span
}

// A speaker is how far a replay has got in what a subject said.
type speaker struct {
	timeline.Statements
	heard int
}

// speaker returns what a subject has said by now. It is the same one, grown, at later moments.
func (at *position) speaker(subject string, said []*event.Event) *speaker {
	sp := at.said[subject]
	if sp == nil {
		sp = new(speaker)
		at.said[subject] = sp
	}
	for ; sp.heard < len(said) && said[sp.heard].At <= at.cluster.At; sp.heard++ {
		sp.Add(said[sp.heard])
	}
	return sp
}
