package analyze

import (
	"cmp"
	"fmt"

	"yarnscope/internal/model"
)

// unexplained is the answer when no gate binds. It says what is known, and what would settle the rest.
func unexplained(q *inquiry, all []judged) *verdict {
	v := &verdict{confidence: model.Derived, scope: q.wait.Subject}
	if q.sized && q.sizeGuess == "" {
		v.show(q.say("one %s: %v", q.noun(), q.asked))
	}
	if room := lastOf(q.words, "headroom"); room != nil {
		v.show(q.say("the RM last offered it %v of headroom", memory(room.free().mb)))
		v.cite(room.cited())
	}
	v.cite(lastOf(q.words, "diagnostic").cited())
	id := cmp.Or(q.app.id, "APPLICATION_ID")
	if q.forAM() {
		v.next = append(v.next, q.collectStatus())
	}
	if q.run == nil {
		v.next = append(v.next, collectWholeLog)
	}
	for _, j := range all {
		if j.status == unknown {
			v.next = append(v.next, j.next...)
			if q.run != nil {
				v.show(fmt.Sprintf("%s is not ruled out: %s", j.cause, j.because))
			}
		}
	}
	if !q.forAM() {
		v.next = append(v.next, fmt.Sprintf("curl http://RM_HOST:8088/ws/v1/cluster/apps/%s  # the asks that the RM has, with their hosts and labels", id))
	}
	reason := "the evidence does not say why"
	if q.run == nil {
		reason = "without the RM's log nothing here says why"
	}
	v.bind("", capitalize(q.symptom(v))+", and "+reason)
	return v
}

// symptom says no more of a wait than its evidence does.
func (q *inquiry) symptom(v *verdict) string {
	if told := q.told("grant_returned"); told != nil {
		v.show(fmt.Sprintf("granted %s, which is not the size asked for", told.Fields["granted"]),
			"rounding, a calculator that counts memory only, two sizes at one priority, or the AM's own test could each cause that")
		return "the AM hands back the containers that it is granted"
	}
	if limit, given := q.told("queue_am_limit", "user_am_limit").amount("limit"); given && limit.mb == 0 {
		v.show("the AM limit is 0 MB, and so is any percentage of it: the queue has no capacity, or its partition no nodes")
	}
	switch {
	case q.told("no_progress") != nil:
		return "the job stays at map 0%"
	case q.told("slots_timed_out") != nil && len(q.notices) > 0:
		return "Flink gave up waiting for slots"
	case q.wait.Framework == "spark-driver":
		return "no executor has joined the driver"
	}
	return q.shortfall()
}
