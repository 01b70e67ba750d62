package analyze

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
)

const (
	// momentsPerQuery bounds how much of the cluster's history is in memory at once.
	momentsPerQuery = 1000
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
	for batch := range slices.Chunk(probes, momentsPerQuery) {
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

// A history is what the store says about a set of moments.
type history struct {
	state      []fact // of the RM, its queues and nodes; oldest first
	lifetimes  []lifetime
	containers []container
	waits      []wait
	steps      map[string][]*fact // what the RM logged, by application; oldest first
	ownWords   map[string][]*fact // what the subject logged; oldest first
}

func (d database) history(ctx context.Context, survey *survey, probes []probe) (*history, error) {
	var moments, runStarts, subjectMoments []int64
	var subjects []string
	for _, p := range probes {
		w := p.study.wait
		subjects, subjectMoments = append(subjects, w.Subject, w.Subject), append(subjectMoments, p.moment, w.lastWord())
		if run := survey.runAt(p.moment); run != nil && (len(moments) == 0 || moments[len(moments)-1] != p.moment) {
			moments, runStarts = append(moments, p.moment), append(runStarts, run.Started)
		}
	}
	h := new(history)
	var steps, ownWords []fact
	group, ctx := errgroup.WithContext(ctx)
	ask := func(into any, columns, query string, with parameters) {
		group.Go(func() error { return d.ask(ctx, into, columns, query, with) })
	}
	if d.Has(model.OriginAM, model.OriginClient, "ask_pending", "headroom") {
		ask(&ownWords, factColumns, "own_words", parameters{"subjects": subjects, "subject_moments": subjectMoments})
	}
	if len(moments) > 0 {
		ask(&h.state, factColumns, "cluster_state", parameters{"moments": moments, "run_starts": runStarts})
		ask(&h.waits, waitColumns, "live_waits", parameters{"moments": moments})
		group.Go(func() error {
			if err := d.ask(ctx, &h.lifetimes, "*", "live_applications", parameters{"moments": moments, "subjects": subjects}); err != nil {
				return err
			}
			applications := make([]string, len(h.lifetimes))
			for i, l := range h.lifetimes {
				applications[i] = l.Application
			}
			ask(&steps, factColumns, "application_steps", parameters{"applications": applications})
			ask(&h.containers, "*", "live_containers", parameters{"applications": applications, "moments": moments})
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(h.state, inLogOrder)
	slices.SortFunc(h.lifetimes, func(a, b lifetime) int { return cmp.Compare(a.Application, b.Application) })
	h.steps, h.ownWords = bySubject(steps), bySubject(ownWords)
	return h, nil
}

func inLogOrder(a, b fact) int { return cmp.Or(cmp.Compare(a.At, b.At), slices.Compare(a.Ref, b.Ref)) }

func bySubject(facts []fact) map[string][]*fact {
	slices.SortFunc(facts, inLogOrder)
	grouped := map[string][]*fact{}
	for i := range facts {
		grouped[facts[i].Subject] = append(grouped[facts[i].Subject], &facts[i])
	}
	return grouped
}

// upTo returns the facts, of a list in order of time, that were logged by a moment.
func upTo(facts []*fact, moment int64) []*fact {
	end := len(facts)
	for end > 0 && facts[end-1].At > moment {
		end--
	}
	return facts[:end:end]
}

// lastOf returns the last fact of a type, and in one of the states if any are given, or nil.
func lastOf(facts []*fact, factType string, states ...string) *fact {
	for _, f := range slices.Backward(facts) {
		if f.Type == factType && (len(states) == 0 || slices.Contains(states, f.State)) {
			return f
		}
	}
	return nil
}
