package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/words"
)

// An inquiry is one wait in one scene: what each gate is asked about.
type inquiry struct {
	*scene
	wait    *wait
	notices []*fact
	app     *application
	words   []*fact // what the application and its client have logged, oldest first

	asked resources // as the application put it
	ask   resources // as the scheduler rounds it; the minimum allocation, as a lower bound, unless sized
	sized bool
	// sizeGuess says where the size came from, if it was not logged.
	sizeGuess string
}

func newInquiry(s *scene, st *study, h *history, survey *survey) *inquiry {
	w := st.wait
	if s.run != nil && w.isDemand() && !w.InRMLog && st.inLogs() {
		// The RM's log does not know this application, so it is of another time or cluster.
		s = &scene{at: s.at, settings: readSettings(survey.files.at(s.at), nil)}
		s.vcores = s.countsVCores()
	}
	q := &inquiry{scene: s, wait: w, notices: st.notices, app: s.byID[w.Application], words: upTo(h.ownWords[w.Subject], s.at)}
	if later := lastOf(upTo(h.ownWords[w.Subject], w.lastWord()), "diagnostic"); later != nil && lastOf(q.words, "diagnostic") == nil && w.Kind == kindAM {
		q.words = append(q.words, later) // someone asked the RM later in the wait
	}
	if q.app == nil {
		q.app = &application{id: w.Application}
		if i, found := slices.BinarySearchFunc(h.lifetimes, w.Application, func(l lifetime, id string) int { return cmp.Compare(l.Application, id) }); found {
			q.app.queue, q.app.user = s.queuePath(h.lifetimes[i].Queue), h.lifetimes[i].User
		}
		for _, f := range q.words {
			q.app.queue, q.app.user = cmp.Or(q.app.queue, s.queuePath(f.Queue)), cmp.Or(q.app.user, f.User)
		}
	}
	q.asked = amountOf(w.MemoryMB, w.VCores)
	if w.Kind == kindAM {
		// The RM logs an AM's size only once it has a container, which may be after this moment.
		for _, f := range slices.Concat(q.words, h.steps[w.Application]) {
			if f.MemoryMB != nil && (f.Type == "am_size" || f.Type == "am_container" || f.Type == "diagnostic" && f.State != "above_maximum") {
				q.asked = f.size()
			}
		}
		if q.asked.mb == 0 && q.app.reserved > 0 {
			q.asked = q.app.reservation
		}
	}
	q.resize(q.asked)
	return q
}

func (q *inquiry) resize(asked resources) {
	q.asked, q.sized, q.ask = asked, asked.mb > 0, q.normalize(asked)
	// A container that was granted for this ask shows how the scheduler really rounds.
	if !q.stepMB.isSet() && q.sized {
		for _, c := range q.app.containers {
			if size := c.size(); !c.IsAM && q.wait.Granted > 0 && size.mb >= asked.mb && size.mb < q.ask.mb {
				q.ask.mb = size.mb
			}
		}
	}
}

func (q *inquiry) forAM() bool { return q.wait.Kind == kindAM }

func (q *inquiry) pending() int64 { return max(q.wait.Pending, 1) }

// wanted is everything that the wait is for.
func (q *inquiry) wanted() resources { return q.ask.times(q.pending()) }

// told returns the latest diagnostic about this wait if it gives one of the reasons, else nil.
// A later one replaces an earlier one, as it does in the RM.
func (q *inquiry) told(reasons ...string) *fact {
	for _, f := range q.notices {
		if f.Type == "diagnostic" && slices.Contains(reasons, f.State) {
			return f
		}
	}
	if f := lastOf(q.words, "diagnostic"); f != nil && slices.Contains(reasons, f.State) && (q.forAM() || f.Fields["waiting"] == "") {
		return f
	}
	return lastOf(q.app.attemptSteps(), "diagnostic", reasons...)
}

// overheard returns a diagnostic that the RM logged during this wait without naming an application, or nil.
func (q *inquiry) overheard(test func(*fact) bool) *fact {
	for _, f := range slices.Backward(q.logged) {
		if f.Type == "diagnostic" && f.At >= q.wait.Since && test(f) {
			return f
		}
	}
	return nil
}

// framework names what kind of application this is, or is empty.
func (q *inquiry) framework() string {
	name := q.wait.Framework
	for _, f := range q.words {
		name = cmp.Or(name, f.Framework)
	}
	return strings.TrimSuffix(name, "-driver")
}

// noun names one of the containers waited for.
func (q *inquiry) noun() string {
	if q.forAM() {
		return "AM"
	}
	return cmp.Or(q.wait.Ask, "container")
}

// shortfall opens a summary: "6 of 24 dask.workers are not granted".
func (q *inquiry) shortfall() string {
	switch {
	case q.forAM():
		return "the AM is not placed"
	case q.wait.Granted > 0 && q.framework() != "mapreduce" && q.framework() != "tez":
		return fmt.Sprintf("%s of %s %s not granted", words.Grouped(q.pending()), words.Plural(q.pending()+q.wait.Granted, q.noun()), isAre(q.pending()))
	default:
		return fmt.Sprintf("%s %s not granted", words.Plural(q.pending(), q.noun()), isAre(q.pending()))
	}
}

// showAsk puts the size of the ask into a verdict's arithmetic.
func (q *inquiry) showAsk(v *verdict) {
	switch {
	case !q.sized:
		v.use(q.minMB)
		v.show(q.say("one %s: size not logged, so at least the minimum of %v", q.noun(), q.ask))
		if !q.minMB.logged && (q.minMB.unseen || q.scheduler.mismatch != "") {
			v.suspect("the RM did not log its minimum allocation, and no yarn-site.xml that matches the log gives it")
		}
	case q.asked.mb != q.ask.mb:
		v.use(q.stepMB)
		v.show(q.say("one %s: %v asked, rounded up to %v", q.noun(), memory(q.asked.mb), q.ask))
	default:
		v.show(q.say("one %s: %v", q.noun(), q.ask))
	}
	if q.sizeGuess != "" {
		v.suspect(q.sizeGuess)
	}
}

// passIfSure lets the ask pass a gate, unless that rests on use or a size that is only a lower bound.
func (q *inquiry) passIfSure(v *verdict, room int64, because string) {
	v.pass(room, because)
	if !q.sized && q.ask.times(room).mb < q.maxMB.int() {
		v.cannotTell(q.say("there is room for %v, but the size of the %s was not logged", memory(q.ask.times(room).mb), q.noun()), q.collectStatus())
	} else if !q.complete() {
		v.cannotTell("the input does not show all that is in use", collectWholeLog)
	}
}

// guessAMSize takes an AM whose size was never logged to be like the same user's others.
func (q *inquiry) guessAMSize() bool {
	if !q.forAM() || q.sized {
		return false
	}
	for _, app := range slices.Backward(q.apps) {
		if am := app.am(); am != nil && app.user == q.app.user && am.size().mb > q.ask.mb {
			q.resize(am.size())
			q.sizeGuess = q.say("the AM's size was not logged; it is taken to be %v, like that of %s", q.ask, app.id)
			return true
		}
	}
	return false
}

// guessFromDefaults takes a container whose size was never logged to be as spark-defaults.conf, or its like, sets it.
func (q *inquiry) guessFromDefaults() bool {
	for _, ask := range q.defaultAsks() {
		if !q.sized && ask.framework == q.framework() && ask.noun == q.noun() && ask.size.mb > 0 {
			q.resize(ask.size)
			q.sizeGuess = q.say("the size of the %s was not logged; it is taken to be %v, as the application's configuration gives it", q.noun(), q.asked)
			return true
		}
	}
	return false
}
