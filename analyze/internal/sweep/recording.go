package sweep

import (
	"slices"

	"yarnscope/analyze/internal/event"
)

const (
	// A replay of at most so many moments and events is kept, to spare the next one its queries.
	mostRecordedMoments, mostRecordedEvents = 1000, 100_000
	// Of a store with more events than this, those about containers are not kept.
	smallStore = 300_000
)

// A recording is the events of an exact replay. They serve for any of its moments.
type recording struct {
	moments []int64
	events  []*event.Event
	// idle means that it lacks those about containers, and so serves only a sweep without applications.
	idle bool
}

// newRecording returns one for a replay, or nil. It has the log's end too if the risks will be judged, which is then.
func (s *Sweep) newRecording(moments []int64, exact bool) *recording {
	r := &recording{moments: moments, idle: s.Events > smallStore}
	if len(moments) > mostRecordedMoments || r.idle && (!exact || !s.judgesRisks()) {
		return nil
	}
	if end := s.end(); s.Files.HasSettings() && end > moments[len(moments)-1] {
		r.moments = append(slices.Clip(moments), end)
	}
	return r
}

// add reports whether there was room.
func (r *recording) add(e *event.Event) bool {
	if !r.idle || e.Container == "" {
		r.events = append(r.events, new(*e))
	}
	return len(r.events) <= mostRecordedEvents
}

func (r *recording) covers(moments []int64, idle bool) bool {
	return r != nil && (idle || !r.idle) && !slices.ContainsFunc(moments, func(moment int64) bool {
		_, found := slices.BinarySearch(r.moments, moment)
		return !found
	})
}
