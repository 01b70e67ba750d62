package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// capacityAMLimit explains an application that CapacityScheduler did not activate. That alone proves
// the cause; the arithmetic shows which of its two AM limits it is.
func (q *inquiry) capacityAMLimit(v *verdict, told *fact) {
	if entry := q.reported.queue(q.app.queue); entry != nil && entry.Fields["amLimit"] != "" {
		q.reportedAMLimit(v, told, entry)
		return
	}
	if q.reported != nil && told != nil && q.reported.scheduler == nil {
		q.statedAMLimit(v, told)
		return
	}
	queue, apps := q.capacityQueue(q.app.queue), q.inQueue(q.app.queue)
	own := slices.DeleteFunc(slices.Clone(apps), func(a *application) bool { return a.user != q.app.user })
	used, running := q.amUseOf(apps)
	ownUsed, _ := q.amUseOf(own)
	if running == 0 && q.complete() {
		v.pass(unlimited, "a queue's first application is never held by it")
		return
	}
	told = cmp.Or(told, q.overheard(func(f *fact) bool { return f.State == "queue_am_limit" || f.State == "user_am_limit" }))
	v.cite(cmp.Or(lastOf(q.app.attemptSteps(), "app_queued"), lastOf(q.app.attemptSteps(), "attempt_added")).cited())
	for _, app := range apps[:min(len(apps), 2)] {
		v.citeGrant(app.am())
	}
	v.hold(apps, q.amUse)
	v.use(queue.amShare)
	v.cite(queue.amShare.source)
	who, share := q.app.queue, float32(queue.amShare.float())

	// The queue's limit follows its ceiling less what others use; a user's follows its guarantee.
	base := q.larger(queue.guarantee, queue.ceiling.atMost(q.cluster.minus(q.inUse()).plus(usedBy(apps))))
	perUser := max(float32(queue.userPercent.float())/100, 1/float32(len(q.activeUsers()))) * float32(math.Abs(queue.factor.float()))
	queueLimit, userLimit := base.scaledUp(share, q.minimum()), queue.guarantee.scaledUp(share*perUser, q.minimum())
	needed := q.ratio(q.amsWanted(apps), base)
	userNeeded := q.ratio(q.amsWanted(own), queue.guarantee) / float64(max(perUser, 1e-6))
	switch {
	case !queue.known || queue.amShare.unseen:
		v.show(q.say("the RM took the application in and did not activate it; %s run, using %v", words.Plural(running, "AM"), used))
		v.next = append(v.next, collectFile(capacityXML))
		needed, userNeeded = q.ratio(q.amsWanted(apps), q.cluster), 0
	case queue.dump != nil && queue.dump.Fields["maxActiveApplications"] != "":
		// Up to 2.6.0 the limit is a count, of AMs of the minimum size.
		slots := float64(q.cluster.mb) / float64(max(q.minMB.int(), 1))
		v.show(fmt.Sprintf("active applications allowed = %s minimum allocations x %s x %s, rounded up = %d; active %d",
			decimal(slots), queue.amShare.text, percent(queue.ceilingAt), max(int(math.Ceil(slots*float64(share*queue.ceilingAt))), 1), running))
		needed, userNeeded = float64(len(apps))/(slots*float64(queue.ceilingAt)), float64(len(own))/(slots*float64(queue.fraction*perUser))
	case !q.fits(used.plus(q.ask), queueLimit) || q.fits(ownUsed.plus(q.ask), userLimit) && q.compare(queueLimit.minus(used), userLimit.minus(ownUsed)) <= 0:
		q.showAMSum(v, q.say("AM limit of %s = %v x %s, rounded up = %v", q.app.queue, base, queue.amShare.text, queueLimit), used, queueLimit)
	default:
		who = q.app.user + " in " + q.app.queue
		v.use(queue.factor, queue.userPercent)
		v.show(queue.describe(q.scene))
		q.showAMSum(v, q.say("AM limit of one user = guarantee x %s x %s, rounded up = %v", queue.amShare.text, decimal(float64(perUser)), userLimit), ownUsed, userLimit)
	}
	q.offerAMShare(v, queue, needed, userNeeded)
	v.confidence = model.Derived // whatever the arithmetic had to assume
	if told != nil {
		v.stated(told)
	}
	notActivated(v, who)
}

func (q *inquiry) showAMSum(v *verdict, derivation string, used, limit resources) {
	v.show(derivation)
	v.blame(q.limit(model.LimitAM, "", used, q.ask, limit))
	if q.fits(used.plus(q.ask), limit) {
		v.show(q.say("running AMs use %v, which leaves %v; the RM did not activate this one, so it needs more", used, limit.minus(used)))
		return
	}
	q.showAsk(v)
	v.show(q.say("running AMs %v + this one %v = %v, above the limit", used, q.ask, used.plus(q.ask)))
}

func (q *inquiry) offerAMShare(v *verdict, queue *capacityQueue, needed, userNeeded float64) {
	share := min(twentieths(max(needed, min(userNeeded, max(needed, 0.5)), queue.amShare.float()+0.01)), 1)
	var fixes []model.Fix
	if share > queue.amShare.float() {
		fixes = append(fixes, change(queue.amShare, decimal(share), fmt.Sprintf("AMs may then take %s of the queue, which leaves less for their tasks", percent(float32(share)))))
	}
	if factor := queue.factor.float(); userNeeded > share && factor > 0 {
		fixes = append(fixes, change(queue.factor, decimal(math.Ceil(factor*userNeeded/share)), "one user's AMs may then use that share"))
	}
	v.offer(fixes...)
}
