package analyze

import "fmt"

// leastChurn is how many preempted containers it takes to speak of churn. One round of
// preemption that takes a few is the feature working.
const leastChurn = 8

// preemptionChurn binds when, for longer than the least wait, half or more of what an application
// was granted is taken back, and what it was granted in their place is taken too.
func preemptionChurn(q *inquiry, v *verdict) {
	if q.wait.Kind != kindChurn {
		return
	}
	v.scope = q.app.queue
	v.cite(citation{ref: q.wait.Ref}, lastOf(q.app.steps, "container_preempted").cited())
	v.show(fmt.Sprintf("%d of its %d containers were preempted, over %d s", q.wait.Pending, q.wait.Granted, (q.wait.Until-q.wait.Since)/1000))
	if share, known := q.shareOf(q.app.queue); known && q.cluster.mb > 0 {
		v.show(q.say("%s is entitled to %v; what it borrows above that can be taken back", q.app.queue, memory(share.mb)))
	}
	const effect = "its containers then stay, and other queues wait for them to end"
	if q.is(fairScheduler) && q.hasFairOf2(9) {
		v.offer(change(q.fairElement(q.app.queue, "allowPreemptionFrom", "true"), "false", effect))
	} else if q.is(capacityScheduler) {
		v.offer(change(q.queueSetting(q.app.queue, "disable_preemption", "false"), "true", effect))
	}
	v.offer(advice("the number of containers it asks for", "what its queue's share holds", applyResubmit, "it then borrows nothing that can be taken back"))
	v.bind("its containers are taken back", fmt.Sprintf("Preemption took back %d of the application's %d containers, so its work is lost again and again", q.wait.Pending, q.wait.Granted))
}
