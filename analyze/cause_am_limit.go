package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnscope/internal/model"
)

// amLimit binds when the AMs that are already running use up the share that a queue, or one user of it, may spend on AMs.
func amLimit(q *inquiry, v *verdict) {
	if !q.forAM() || q.is(fifoScheduler) {
		return
	}
	if activated := lastOf(q.app.attemptSteps(), "app_activated"); activated != nil {
		v.pass(unlimited, "the RM activated the application")
		return
	}
	told := q.told("queue_am_limit", "user_am_limit", "am_share")
	v.scope = q.app.queue
	switch {
	case q.told("activated", "user_limit") != nil:
		v.pass(unlimited, "its diagnostics say that it is activated")
	case q.told("running_apps") != nil && lastOf(q.app.attemptSteps(), "app_runnable") == nil: // it has not got this far
	case q.cluster.mb > 0 && q.is(fairScheduler):
		q.fairAMLimit(v, told)
	case q.cluster.mb > 0 && q.is(capacityScheduler) && q.heldBack():
		q.capacityAMLimit(v, told)
	case told != nil:
		q.statedAMLimit(v, told)
	case q.run == nil:
		v.cannotTell("the RM log or the application's diagnostics would show it", q.collectStatus())
	}
}

// heldBack reports whether CapacityScheduler took the attempt in and did not activate it.
func (q *inquiry) heldBack() bool {
	steps := q.app.attemptSteps()
	if queued := lastOf(steps, "app_queued"); queued != nil {
		return queued.Fields["pending"] != "0"
	}
	// With only the attempt's line, its missing activation counts if the log has those of others.
	return lastOf(steps, "attempt_added") != nil &&
		slices.ContainsFunc(q.inQueue(q.app.queue), func(a *application) bool { return lastOf(a.steps, "app_activated") != nil })
}

// amUse is what an application counts against an AM limit.
func (q *inquiry) amUse(app *application) resources {
	if am := app.am(); am != nil {
		return am.size()
	}
	if app != q.app && q.is(capacityScheduler) && app.isActive() {
		return q.minimum() // it counts from activation, and its size is not logged until it is placed
	}
	return resources{}
}

func (q *inquiry) amUseOf(apps []*application) (used resources, running int) {
	for _, app := range apps {
		if am := q.amUse(app); am.mb > 0 {
			used, running = used.plus(am), running+1
		}
	}
	return used, running
}

// amsWanted is what a queue's AMs would take with all that wait admitted. One of unknown size is
// taken to be like the largest running, so that the fix is enough.
func (q *inquiry) amsWanted(apps []*application) resources {
	used, running := q.amUseOf(apps)
	size := q.ask
	for _, app := range apps {
		if !q.sized {
			size = size.atLeast(q.amUse(app))
		}
	}
	return used.plus(size.times(int64(max(len(apps)-running, 1))))
}

// twentieths rounds a share up to a figure that a person would choose.
func twentieths(share float64) float64 { return math.Ceil(share*20-1e-6) / 20 }

// statedAMLimit reports the limit from the application's diagnostics alone.
func (q *inquiry) statedAMLimit(v *verdict, told *fact) {
	field := map[string]string{"user_am_limit": "user_limit"}[told.State]
	limit, given := told.amount(cmp.Or(field, "limit"))
	if given && limit.mb == 0 {
		v.cannotTell("its AM limit is zero, so the queue has no capacity for a share to apply to", collectNodes, collectQueues)
		return
	}
	setting := q.capacityQueue(q.app.queue).amShare
	if q.app.queue == "" {
		setting.key = capacityPrefix + "maximum-am-resource-percent"
	}
	if told.State == "am_share" {
		setting = q.fairSetting(q.app.queue, "maxAMShare", "queueMaxAMShareDefault", "0.5")
	}
	to := "a larger share"
	if wanted := told.used().plus(told.size()); given && told.MemoryMB != nil {
		sums := calculator{vcores: wanted.mb <= limit.mb} // a limit's one vcore is a filler unless memory fits
		v.show(sums.say("running AMs %v + this one %v = %v, above the limit of %v", told.used(), told.size(), wanted, limit))
		v.blame(sums.limit(model.LimitAM, "", told.used(), told.size(), limit))
		v.use(setting)
		to = decimal(min(twentieths(max(setting.float()*sums.ratio(wanted, limit), setting.float()+0.01)), 1))
		if setting.unseen {
			to = fmt.Sprintf("at least %s times its value (%s if it is the default)", decimal(math.Ceil(sums.ratio(wanted, limit)*10)/10), to)
		}
	} else if told.MemoryMB != nil {
		v.show(q.say("the AM asks for %v, more than is left of the share for AMs", told.size()))
	}
	v.stated(told)
	v.offer(change(setting, to, "this AM then fits in the share for AMs"))
	notActivated(v, cmp.Or(q.app.queue, "the queue"))
}

const amShareUsedUp = "the queue's share for AMs is used up"

func notActivated(v *verdict, who string) {
	v.bind(amShareUsedUp, fmt.Sprintf("Running AMs use up the share that %s may spend on AMs, so the application is not activated", who))
}
