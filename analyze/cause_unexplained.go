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
	v.bind("", capitalize(q.shortfall())+", and "+reason)
	return v
}

func capitalize(text string) string {
	if text != "" && text[0] >= 'a' && text[0] <= 'z' {
		return string(text[0]-'a'+'A') + text[1:]
	}
	return text
}
