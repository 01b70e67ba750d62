package analyze

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"yarnscope/internal/model"
)

// sameView is how far apart, in milliseconds, replies may be and still show one state of the cluster.
// The poller repeats a reply that has not changed more often than this.
const sameView = int64((model.RepeatAfter + time.Minute) / time.Millisecond)

// A reply is one answer of the RM's REST API, or its scheduler page. The fact is its snapshot event.
type reply struct {
	fact
	Loaded   int64 `ch:"loaded"`
	contents []*fact
}

// A view is the replies that show the cluster at one moment. Any may be nil.
type view struct {
	apps, nodes, scheduler, metrics, info, activities *reply
}

func (v view) replies() []*reply {
	return slices.DeleteFunc([]*reply{v.apps, v.nodes, v.scheduler, v.metrics, v.info, v.activities}, func(r *reply) bool { return r == nil })
}

// A sighting is a wait as replies show it.
type sighting struct {
	wait
	First int64 `ch:"seen_from"`
	Last  int64 `ch:"seen_to"`
}

const sightingColumns = waitColumns + `, ifNull(toUnixTimestamp64Milli(first_seen), 0) AS seen_from, ifNull(toUnixTimestamp64Milli(last_seen), 0) AS seen_to`

// viewAround gathers the replies that go with one. A saved reply often has no time, and goes with those that were loaded with it.
func (s *survey) viewAround(anchor *reply) view {
	nearest := func(kind string) (best *reply) {
		least := sameView
		for i := range s.replies {
			r := &s.replies[i]
			apart := max(r.At-anchor.At, anchor.At-r.At)
			switch {
			case r.Name != kind, r.State != "" && anchor.State != "" && r.At > anchor.At: // a later poll shows what came after
				continue
			case r.At == 0 || anchor.At == 0:
				apart = sameView/2 + max(r.Loaded-anchor.Loaded, anchor.Loaded-r.Loaded)/2
			}
			if r == anchor {
				return r
			} else if apart <= least {
				best, least = r, apart
			}
		}
		return best
	}
	v := view{apps: nearest("apps"), nodes: nearest("nodes"), scheduler: nearest("scheduler"),
		metrics: nearest("clusterMetrics"), info: nearest("clusterInfo"), activities: nearest("activities")}
	if anchor.Name == "app" || v.apps == nil {
		v.apps = nearest("app")
	}
	return v
}

// viewsOf picks the moments at which to look at a wait. As in a log, a long one is seen at each of its quarters.
func (s *survey) viewsOf(w *sighting) []view {
	var last *reply
	var polls []*reply
	for i := range s.replies {
		r := &s.replies[i]
		if r.holds(w.Ref) {
			last = r
		} else if r.Name == "apps" && r.State != "" && w.First <= r.At && r.At < w.Last {
			polls = append(polls, r)
		}
	}
	switch n := len(polls); {
	case last == nil: // retention removed it between two queries
		return nil
	case n < 2:
		return []view{s.viewAround(last)}
	default:
		return []view{s.viewAround(polls[n/4]), s.viewAround(polls[n*2/3]), s.viewAround(last)}
	}
}

func (r *reply) holds(ref []uint64) bool {
	return len(ref) == 3 && r.Ref[0] == ref[0] && r.Ref[2] == ref[2]
}

// lastSaved is the view around the newest reply about queues or nodes, unless it is polled: there every wait is its application's.
func (s *survey) lastSaved() (view, bool) {
	for i, r := range slices.Backward(s.replies) {
		if r.Name == "scheduler" || r.Name == "nodes" || r.Name == "activities" {
			return s.viewAround(&s.replies[i]), r.State != model.SnapshotPolled
		}
	}
	return view{}, false
}

// withSnapshots gives the studies of logs the replies that show the same waits, and adds those that only replies show.
func (s *survey) withSnapshots(studies []*study) []*study {
	logged := slices.Clone(studies)
	if last, ok := s.lastSaved(); ok && last.apps == nil {
		for _, st := range logged {
			w, at := st.wait, last.replies()[0].At
			if w.Outcome == outcomeOpen && w.isDemand() && (at == 0 || at >= w.Since) {
				st.views = []view{last}
			}
		}
	}
	for i := range s.sightings {
		seen := &s.sightings[i]
		twin := slices.IndexFunc(logged, func(st *study) bool { return st.seen == nil && seen.isOf(st.wait) })
		st := &study{wait: &seen.wait}
		if len(s.Runs) > 0 || s.Has("am_start", "am_size", "ask", "task_counts", "blacklist") {
			st.moments = []int64{cmp.Or(seen.Last, endOfInput)}
		}
		if twin >= 0 {
			if st = logged[twin]; st.wait.Outcome == outcomeOpen && seen.Kind != kindContainers && seen.Until-seen.Since > st.wait.Until-st.wait.Since {
				st.wait.Since, st.wait.Until = seen.Since, seen.Until
			}
		} else {
			studies = append(studies, st)
		}
		st.seen, st.views = seen, s.viewsOf(seen)
	}
	return append(studies, s.queueStudies...)
}

// isOf reports whether a wait in a log is this one. The RM rounds an ask up, by less than its own size.
func (s *sighting) isOf(w *wait) bool {
	asked, rounded := amountOf(w.MemoryMB, nil).mb, amountOf(s.MemoryMB, nil).mb
	return w.Application == s.Application && w.Kind == s.Kind && (asked == 0 || rounded == 0 || asked <= rounded && rounded < max(2*asked, asked+1024)) &&
		(w.Outcome == outcomeOpen && s.Outcome == outcomeOpen || w.Since <= s.Last && s.First <= w.Until)
}

// fill fetches what the replies of some views hold.
func (d database) fill(ctx context.Context, views []view) error {
	wanted, sources := map[[2]uint64]*reply{}, map[uint64]bool{}
	for _, v := range views {
		for _, r := range v.replies() {
			if r.contents == nil && r.Count > 0 {
				wanted[[2]uint64{r.Ref[0], r.Ref[2]}], sources[r.Ref[0]] = r, true
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	var facts []fact
	err := d.ask(ctx, &facts, factColumns, "snapshot_contents", parameters{"sources": slices.Collect(maps.Keys(sources))})
	for i, f := range facts {
		if r := wanted[[2]uint64{f.Ref[0], f.Ref[2]}]; r != nil {
			r.contents = append(r.contents, &facts[i])
		}
	}
	return err
}

// of returns the facts of a type that a reply holds. A nil reply has none.
func (r *reply) of(factType string) (facts []*fact) {
	if r == nil {
		return nil
	}
	for _, f := range r.contents {
		if f.Type == factType {
			facts = append(facts, f)
		}
	}
	return facts
}
