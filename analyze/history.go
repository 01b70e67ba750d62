package analyze

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
)

// A history is what the store says about a set of moments.
type history struct {
	state      []fact  // of the RM, its queues and nodes; oldest first
	replacedAt []int64 // for each of those, the time of the line that takes its place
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
	h.orderState()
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

// orderState sorts the state, and notes when each line about use is replaced. A busy cluster has one for every node
// at every moment, and a scene that replayed them all would cost as much as all the scenes before it.
func (h *history) orderState() {
	slices.SortFunc(h.state, inLogOrder)
	h.replacedAt = slices.Repeat([]int64{math.MaxInt64}, len(h.state))
	last := map[[3]string]int{}
	for i := range h.state {
		switch f := &h.state[i]; f.Type {
		case "container_assigned", "container_released", "container_state", "queue_usage":
			kind := [3]string{f.Type, f.Node, f.Queue}
			if before, seen := last[kind]; seen {
				h.replacedAt[before] = f.At
			}
			last[kind] = i
		}
	}
}

// loggedAt returns the state lines that hold at a moment: the set-up of the process, and the rest of its run.
func (h *history) loggedAt(moment int64, run *run) []*fact {
	var logged []*fact
	for i, replaced := range h.replacedAt {
		if replaced <= moment {
			continue
		}
		f := &h.state[i]
		if f.At > moment {
			break
		}
		switch f.Type {
		case "rm_start":
			// What an earlier process was set up with no longer holds. Nodes stay: this may be a standby.
			logged = append(slices.DeleteFunc(logged, isSetup), f)
		default:
			if isSetup(f) || f.At >= run.Started {
				logged = append(logged, f)
			}
		}
	}
	return logged
}

func isSetup(f *fact) bool { return slices.Contains(model.SetupTypes, f.Type) }
