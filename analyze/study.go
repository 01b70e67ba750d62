package analyze

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"yarnscope/internal/model"
)

const (
	// These bound how much of the cluster's history is in memory at once: each moment may bring a few lines for each node.
	mostMoments, mostNodeMoments = 1000, 400_000
	// endOfInput is the moment at which input with no times is looked at.
	endOfInput = math.MaxInt64 / 2
)

// A study is one wait being explained.
type study struct {
	wait    *wait
	notices []*fact // the records that make it a study, unless it is a wait
	moments []int64
	answers []*answer // one for each moment
	best    *answer

	// Replies may show the wait as well, or alone.
	views     []view
	fromViews []*answer
	seen      *sighting
	claimant  *claimant
	inLog     *inquiry // at the last moment
}

// newStudy picks the moments at which to look. On a busy cluster one instant can mislead, as a
// node is briefly free between two containers, so a wait is seen at each of its quarters.
func newStudy(w *wait, notices []*fact) *study {
	s := &study{wait: w, notices: notices, moments: []int64{w.Until}}
	switch {
	case w.InRMLog && w.Until-w.Since >= 4:
		s.moments = quarters(w.Since, w.Until)
	case w.Until == 0:
		s.moments = []int64{endOfInput}
	case notices != nil:
		s.moments = []int64{w.Until + 999} // an AM's time may be in whole seconds, and so precede the RM's line for the same event
	}
	return s
}

func quarters(since, until int64) []int64 {
	length := until - since
	return []int64{since + length/4, since + length/2, until - length/4}
}

// lookFrom moves the moments into the time for which the store shows the whole cluster.
func (s *study) lookFrom(from time.Time) {
	if at := from.UnixMilli(); !from.IsZero() && s.wait.InRMLog && s.wait.Since < at {
		s.moments = slices.Compact(quarters(at, max(s.wait.Until, at)))
	}
}

// isCutShort reports whether a study counts only because its input ends: it is a symptom, or a wait too short to be one.
func (s *study) isCutShort(minWait time.Duration) bool {
	if len(s.notices) > 0 {
		return slices.Contains(symptoms, s.notices[0].State)
	}
	return s.wait.isDemand() && s.wait.Since > 0 && s.wait.Until-s.wait.Since < minWait.Milliseconds()
}

// inLogs reports whether a log shows the wait.
func (s *study) inLogs() bool { return s.seen == nil || s.wait != &s.seen.wait }

// lastWord is the latest time of diagnostics that are about this wait. Those of an open one may be fetched after the log was.
func (w *wait) lastWord() int64 {
	if w.Outcome == outcomeOpen {
		return endOfInput
	}
	return w.Until + 999
}

// conclude takes the surer of what logs and replies say. It returns false if there is nothing to report.
func (s *study) conclude() bool {
	s.best = vote(s.answers)
	if a := vote(s.fromViews); a.surerThan(s.best) && (s.best == nil || s.seen != nil || a.cause != causeUnexplained) {
		s.best = a
	}
	return s.best != nil
}

// vote takes the cause that held at most moments, the latest on a tie.
func vote(answers []*answer) (best *answer) {
	votes := map[string]int{}
	for _, a := range answers {
		if a == nil {
			return nil
		}
		if a.cause != causeUnexplained {
			votes[a.cause]++
		}
		if best == nil || votes[a.cause] >= votes[best.cause] {
			best = a
		}
	}
	if best == nil {
		return nil
	}
	if held := votes[best.cause]; held > 0 && held*2 < len(answers) && best.confidence == model.Derived {
		best.suspect("this limit bound for only part of the wait; the rest is taken to be alike")
	}
	return best
}

// A probe is one study at one of its moments.
type probe struct {
	study  *study
	moment int64
}

// examine gives every study its answers.
func (d database) examine(ctx context.Context, survey *survey, studies []*study) error {
	var probes []probe
	for _, s := range studies {
		for _, moment := range s.moments {
			probes = append(probes, probe{s, moment})
		}
	}
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(a.moment, b.moment) })
	for batch := range slices.Chunk(probes, min(mostMoments, mostNodeMoments/(int(survey.counts[0].Nodes)+1)+1)) {
		history, err := d.history(ctx, survey, batch)
		if err != nil {
			return err
		}
		var current *scene
		for _, p := range batch {
			if current == nil || current.at != p.moment {
				current = history.sceneAt(p.moment, survey)
			}
			s := p.study
			q := newInquiry(current, s, history, survey)
			if s.inLogs() {
				s.answers = append(s.answers, explain(q))
			}
			if len(s.views) > 0 {
				s.inLog = q
			}
		}
	}
	return d.examineViews(ctx, survey, studies)
}
