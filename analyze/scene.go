package analyze

import (
	"maps"
	"slices"
)

// A scene is the cluster at one moment.
type scene struct {
	settings
	calculator
	at  int64
	run *run // nil without an RM log, or replies about nodes or queues

	reported *reported // nil unless it is built from replies

	logged []*fact // the last line of each kind from this RM, oldest first
	nodes  []*node // by id, usable or not
	apps   []*application
	byID   map[string]*application
	paths  map[string]string // of the queues that have been looked up by name

	hosts       map[*container]*node
	unplaced    []*container // their nodes were not logged, so nodes hold them as the scheduler would spread them
	unsized     int          // containers whose size was not logged
	unseenNodes bool         // the RM's total includes nodes that the log does not describe
}

// An application is one that is in the scheduler.
type application struct {
	id, queue, user, title string
	containers             []*container
	used                   resources
	waits                  []*wait // its unmet demand, as far as it is known
	steps                  []*fact // what the RM has logged about it
	reserved               int     // how many reservations it holds
	reservation            resources
}

// sceneAt replays the history up to a moment.
func (h *history) sceneAt(moment int64, survey *survey) *scene {
	s := &scene{at: moment, run: survey.runAt(moment), byID: map[string]*application{}}
	var hints []*fact
	if s.run != nil {
		s.logged = h.loggedAt(moment, s.run)
		s.addApplications(h)
		for _, app := range s.apps {
			hints = append(hints, app.steps...)
		}
	}
	s.settings = readSettings(survey.files.at(moment), append(hints, s.logged...))
	s.vcores = s.countsVCores()
	for _, app := range s.apps {
		app.queue = s.queuePath(app.queue)
		s.countReservations(app)
	}
	s.addNodes()
	return s
}

func (s *scene) addApplications(h *history) {
	for _, l := range h.lifetimes {
		if l.First <= s.at && s.at <= l.Last {
			app := &application{id: l.Application, queue: l.Queue, user: l.User, title: l.Title, steps: upTo(h.steps[l.Application], s.at)}
			s.apps, s.byID[app.id] = append(s.apps, app), app
		}
	}
	for i := range h.containers {
		c := &h.containers[i]
		if c.First > s.at || s.at >= c.Last {
			continue
		}
		if app := s.byID[c.Application]; app != nil {
			app.containers, app.used = append(app.containers, c), app.used.plus(c.size())
			if c.MemoryMB == nil {
				s.unsized++
			}
		}
	}
	for i := range h.waits {
		w := &h.waits[i]
		if app := s.byID[w.Application]; app != nil && w.Since <= s.at && (s.at <= w.Until || w.Outcome == outcomeOpen) {
			app.waits = append(app.waits, w)
		}
	}
}

// countReservations works out what an application has reserved. Most releases log no size for
// a reservation; it is then the largest that the application is known to be waiting for.
func (s *scene) countReservations(app *application) {
	for _, step := range app.steps {
		switch step.Type {
		case "container_state":
			app.reserved++
		case "reservation_end":
			app.reserved = max(app.reserved-1, 0)
		case "attempt_state":
			app.reserved = 0
		}
	}
	for _, w := range app.waits {
		if size := amountOf(w.MemoryMB, w.VCores); size.mb > app.reservation.mb {
			app.reservation = s.normalize(size)
		}
	}
	if logged := lastOf(app.steps, "reservation_size"); logged != nil {
		app.reservation = logged.size()
	}
}

// complete reports whether the log accounts for everything in use. If not, what it shows is a lower bound.
func (s *scene) complete() bool {
	if s.reported != nil {
		return s.reported.accountsForAll()
	}
	return s.run != nil && s.run.Started > 0 && s.unsized == 0
}

// where returns the applications that satisfy a test.
func (s *scene) where(test func(*application) bool) []*application {
	var found []*application
	for _, app := range s.apps {
		if test(app) {
			found = append(found, app)
		}
	}
	return found
}

func (s *scene) inQueue(path string) []*application {
	return s.where(func(app *application) bool { return within(app.queue, path) })
}

// leaves returns the queues that have applications.
func (s *scene) leaves() []string {
	queues := map[string]bool{}
	for _, app := range s.apps {
		queues[app.queue] = true
	}
	delete(queues, "")
	return slices.Sorted(maps.Keys(queues))
}

func usedBy(apps []*application) resources {
	var used resources
	for _, app := range apps {
		used = used.plus(app.used)
	}
	return used
}

// am returns the application's AM container, or nil.
func (a *application) am() *container {
	for _, c := range slices.Backward(a.containers) {
		if c.IsAM {
			return c
		}
	}
	return nil
}

// attemptSteps returns the steps since the last attempt ended.
func (a *application) attemptSteps() []*fact {
	if end := lastOf(a.steps, "attempt_state"); end != nil {
		return a.steps[slices.Index(a.steps, end)+1:]
	}
	return a.steps
}

// lastGrant returns the newest container of some applications, or nil.
func lastGrant(apps []*application) *container {
	var last *container
	for _, app := range apps {
		for _, c := range app.containers {
			if last == nil || c.First >= last.First {
				last = c
			}
		}
	}
	return last
}
