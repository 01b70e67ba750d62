package analyze

import (
	"fmt"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// heartbeat is how close two asks must be, in milliseconds, to be sent together. AM logs often have whole seconds.
const heartbeat = 1000

// mixedSizePriority binds when another size was asked for at the same priority and replaced this
// one in the RM (YARN-314). Within a heartbeat the largest wins; across heartbeats, the last.
// The RM never sees the lost ask, so the proof is that nothing else holds it: there is room.
func mixedSizePriority(q *inquiry, v *verdict) {
	if q.wait.Kind == kindClash {
		asks := slices.SortedFunc(slices.Values(q.notices), func(a, b *fact) int { return compareSizes(a.size(), b.size()) })
		q.explainReplacement(v, asks[0], asks[len(asks)-1])
		v.summary = fmt.Sprintf("Two sizes are asked for at priority %d, and the RM keeps only one ask per priority", *asks[0].Priority)
		return
	}
	asks := slices.DeleteFunc(slices.Clone(q.words), func(f *fact) bool {
		return f.Type != "ask" && f.Type != "ask_pending" || f.Priority == nil || f.MemoryMB == nil
	})
	var lost, winner *fact
	for _, f := range asks {
		if f.size() == q.asked && f.Count > 0 {
			lost = f
		}
	}
	if q.forAM() || lost == nil {
		return
	}
	for _, f := range asks {
		together := max(f.At-lost.At, lost.At-f.At) <= heartbeat
		if *f.Priority == *lost.Priority && f.Fields["request_id"] == lost.Fields["request_id"] && f.size() != lost.size() &&
			(together && compareSizes(f.size(), lost.size()) > 0 || !together && f.At > lost.At) {
			winner = f
		}
	}
	if winner == nil {
		v.pass(unlimited, fmt.Sprintf("no other size replaced it at priority %d", *lost.Priority))
		return
	}
	q.explainReplacement(v, lost, winner)
	if p, ok := q.pack(new(verdict)); ok && p.slots > 0 {
		v.show(q.say("%v is free, with room for %s: the RM does not know that they are wanted", p.free, words.Plural(p.slots, q.noun())))
		v.citeGrant(lastGrant([]*application{q.app}))
	} else {
		v.suspect("the log does not show free room, so a limit may hold this ask as well")
	}
	v.summary = q.say("An ask for %v at the same priority replaced the one for %v, so %s", memory(winner.size().mb), memory(lost.size().mb), q.shortfall())
}

// compareSizes orders asks as the client library sends them.
func compareSizes(a, b resources) int {
	return slices.Compare([]int64{a.mb, a.vcores}, []int64{b.mb, b.vcores})
}

func (q *inquiry) explainReplacement(v *verdict, lost, winner *fact) {
	both := calculator{vcores: true}
	priority := *lost.Priority
	smaller := lost.size()
	if compareSizes(winner.size(), smaller) < 0 {
		smaller = winner.size()
	}
	v.scope, v.standing = q.wait.Subject, true
	v.cite(lost.cited(), winner.cited())
	v.show(both.say("at priority %d: %v and %v", priority, lost.size(), winner.size()),
		both.say("the RM keeps one size per priority, and keeps %v", winner.size()))
	v.offer(model.Fix{
		Property: both.say("the priority of the asks for %v", smaller), From: itoa(priority), To: itoa(q.freePriority(priority)),
		Apply: applyResubmit, Effect: "each size then has its own ask, and the larger is placed before the nodes fragment",
		MemoryMB: smaller.mb, VCores: smaller.vcores,
	})
	if !q.version.before(2, 9) {
		v.offer(model.Fix{
			Property: "allocationRequestId", From: "one for all asks", To: "one for each size, the lowest for the largest",
			Apply: applyResubmit, Effect: "from Hadoop 2.9, asks with different ids do not replace each other",
		})
	}
	v.bind("another size shares its priority", "")
}

// freePriority is the next priority after one that the application does not use.
func (q *inquiry) freePriority(after int64) int64 {
	for after++; slices.ContainsFunc(q.words, func(f *fact) bool { return f.Priority != nil && *f.Priority == after }); {
		after++
	}
	return after
}
