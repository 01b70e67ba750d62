package analyze

import (
	"cmp"
	"fmt"
	"math"

	"yarnscope/internal/model"
)

// The scheduler's reply and page give the limits that it has worked out, which outrank any arithmetic on settings.

// reportedAMLimit judges CapacityScheduler's AM limits by its own figures.
func (q *inquiry) reportedAMLimit(v *verdict, told, entry *fact) {
	queue, user := q.capacityQueue(q.app.queue), q.reported.user(q.app)
	limit, _ := entry.amount("amLimit")
	used, _ := entry.amount("amUsed")
	userLimit, _ := entry.amount("userAMLimit")
	if own, _ := user.amount("amLimit"); own.mb > 0 {
		userLimit = own
	}
	userUsed, _ := user.amount("amUsed")
	if label, _ := q.partition(); label != "" {
		return
	}
	if limit.mb == 0 {
		v.cannotTell("its AM limit is zero, so the queue has no capacity for a share to apply to", collectNodes, collectQueues)
		return
	}
	byQueue := !q.fits(used.plus(q.ask), limit)
	byUser := user != nil && userLimit.mb > 0 && !q.fits(userUsed.plus(q.ask), userLimit)
	switch {
	case told != nil:
		byQueue = told.State != "user_am_limit" || user == nil
	case byQueue || byUser:
	case q.sized:
		v.pass(unlimited, q.say("AMs use %v of a limit of %v", used, limit))
		return
	default:
		byQueue = user == nil || userLimit.mb == 0 || limit.mb-used.mb <= userLimit.mb-userUsed.mb
	}
	who, size := q.app.queue, q.ask
	if !q.sized { // taken to be like the others, so that the fix is enough
		size = size.atLeast(divideUp(used, max(entry.number("activeApps"), 1)))
	}
	if byQueue {
		q.showAMSum(v, q.say("AM limit of %s, as the RM reports it = %v", who, limit), used, limit)
	} else {
		who = q.app.user + " in " + who
		q.showAMSum(v, q.say("AM limit of %s, as the RM reports it = %v", who, userLimit), userUsed, userLimit)
	}
	v.cite(entry.cited(), user.cited())
	v.hold(q.inQueue(q.app.queue), q.amUse)
	v.use(queue.amShare)
	// A limit was rounded up, so it grows by no less than what it would be one step lower.
	needed := func(used, limit resources, pending int64) float64 {
		exact := resources{max(limit.mb-q.minMB.int(), limit.mb/2), limit.vcores}
		return queue.amShare.float() * q.ratio(used.plus(size.times(max(pending, 1))), exact)
	}
	userNeeded := 0.0
	if user != nil && userLimit.mb > 0 {
		userNeeded = needed(userUsed, userLimit, user.number("pendingApps"))
	}
	q.offerAMShare(v, queue, needed(used, limit, entry.number("pendingApps")), userNeeded)
	v.confidence = model.Derived // that the RM holds it back is proof, whatever its size
	if told != nil {
		v.stated(told)
	}
	notActivated(v, who)
}

// reportedFairAMLimit judges maxAMShare by FairScheduler's own figures. It reports zero for a limit that it has not worked out.
func (q *inquiry) reportedFairAMLimit(v *verdict, told, entry *fact, setting value) {
	limit, _ := entry.amount("amLimit")
	used, _ := entry.amount("amUsed")
	if limit.mb == 0 || limit.vcores == 0 || q.fits(used.plus(q.ask), limit) {
		if share, _ := entry.amount("fairShare"); told != nil && share.mb > 0 && (limit.mb == 0 || limit.vcores > 0) {
			q.statedAMLimit(v, told)
		} else if limit.mb > 0 && limit.vcores > 0 {
			q.passIfSure(v, q.count(q.ask, limit.minus(used)), q.say("AMs use %v of a limit of %v", used, limit))
		}
		return
	}
	q.showAMSum(v, q.say("AM limit of %s, as the RM reports it = %v", q.app.queue, limit), used, limit)
	v.cite(entry.cited())
	v.hold(q.inQueue(q.app.queue), q.amUse)
	if told != nil {
		v.stated(told)
	}
	setting.key = q.app.queue + "/maxAMShare"
	share, _ := entry.amount("fairShare")
	wanted := used.plus(q.ask.times(max(entry.number("pendingApps"), 1)))
	if to := twentieths(float64(wanted.mb) / float64(max(share.mb, 1))); to <= 1 && q.sized && wanted.vcores <= limit.vcores {
		v.offer(change(setting, decimal(to), "the AMs that wait then fit in the queue's share"))
	}
	q.notPlacedForShare(v, setting)
}

// reportedUserLimit binds if the user holds more than the limit that the RM reports, and says whether it has judged.
func (q *inquiry) reportedUserLimit(v *verdict, queue *capacityQueue, told *fact) bool {
	user := q.reported.user(q.app)
	if user == nil || user.size().mb == 0 {
		return false
	}
	limit, used := user.size(), user.used().minus(q.app.reservation.times(int64(q.app.reserved)))
	if q.compare(used, limit) <= 0 {
		return false
	}
	most := queue.guarantee.scaled(float32(math.Abs(queue.factor.float())))
	v.show(q.say("limit of %s in %s, as the RM reports it = %v; in use %v", q.app.user, q.app.queue, limit, used))
	capped := q.cluster.mb == 0 || queue.userPercent.float() >= 100 || float64(limit.mb) >= 0.98*float64(most.mb)
	if capped && q.cluster.mb > 0 {
		v.show(queue.describe(q.scene), "one user may hold the guarantee x factor "+queue.factor.text+", rounded up")
	} else if !capped {
		v.show(fmt.Sprintf("the queue is shared by its waiting users, at least %s%% each", queue.userPercent.text))
	}
	v.cite(user.cited(), cmp.Or(queue.dump, user).cited())
	v.hold(q.where(func(a *application) bool { return a.queue == q.app.queue && a.user == q.app.user }), everything)
	q.offerUserRoom(v, queue, used, userBudget{limit: limit, capped: capped})
	if told != nil {
		v.stated(told)
	}
	v.scope = q.app.queue + " " + q.app.user
	v.bind(q.say("%s holds %v, above a limit of %v", q.app.user, used, limit),
		q.aboveUserLimit())
	return true
}
