package analyze

import (
	"fmt"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// largerNodes is the fix that raises the nodes just enough for all that is pending.
func (q *inquiry) largerNodes(v *verdict) []model.Fix {
	usable := q.usableNodes()
	if q.unseenNodes || len(usable) == 0 {
		return []model.Fix{change(q.lookUp(yarnSite, keyNodeMB, ""), "a larger value, or add nodes", q.say("%v more is needed", q.wanted()))}
	}
	slotsAt := func(size resources) int64 {
		return q.fewestSlots(q.ask, func(n *node) resources { return n.size.atLeast(size).minus(n.used) })
	}
	// Memory first with vcores to spare, then as few vcores as that needs. Zero leaves a dimension as it is.
	to := resources{0, unlimited}
	to.mb = roundUp(leastThat(func(mb int64) bool { return slotsAt(resources{mb, unlimited}) >= q.pending() }), 1024)
	to.vcores = leastThat(func(vcores int64) bool { return slotsAt(resources{to.mb, vcores}) >= q.pending() })
	return q.growNodes(v, to, fmt.Sprintf("the nodes then hold %s more, if the hardware has it; more nodes do the same", words.Plural(q.pending(), q.noun())))
}

// fewestSlots counts the containers that fit in what each node would have free. A fix must also hold
// when the application is run again and its AM and small containers happen to share a node.
func (q *inquiry) fewestSlots(size resources, free func(*node) resources) int64 {
	var small resources
	moved := map[*node]resources{}
	for _, c := range q.app.containers {
		if q.hosts[c] != nil && small.mb+c.size().mb < q.ask.mb {
			small, moved[q.hosts[c]] = small.plus(c.size()), moved[q.hosts[c]].plus(c.size())
		}
	}
	var asItIs, without, worstLoss int64
	for _, n := range q.usableNodes() {
		emptied := free(n).plus(moved[n])
		asItIs, without = asItIs+q.count(size, free(n)), without+q.count(size, emptied)
		worstLoss = max(worstLoss, q.count(size, emptied)-q.count(size, emptied.minus(small)))
	}
	return min(asItIs, without-worstLoss)
}

// leastThat finds the least number from zero up that satisfies a test which all larger ones do too.
func leastThat(test func(int64) bool) int64 {
	low, high := int64(0), int64(1<<40)
	for low < high {
		if middle := (low + high) / 2; test(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// smallerContainers is the fix that shrinks the ask just enough for all of them to fit, or nil.
// It stops at half the size: an application is unlikely to work with less.
func (q *inquiry) smallerContainers() []model.Fix {
	if !q.sized || q.unseenNodes || q.sizeGuess != "" {
		return nil
	}
	// Run again, the application gives back the containers of this size that it has.
	held, wanted := map[*node]int64{}, q.pending()
	for _, c := range q.app.containers {
		if !c.IsAM && c.size() == q.ask && q.hosts[c] != nil {
			held[q.hosts[c]]++
			wanted++
		}
	}
	allFit := func(size resources) bool {
		return q.fewestSlots(size, func(n *node) resources { return n.free().plus(q.ask.times(held[n])) }) >= wanted
	}
	effect := func(size resources) string {
		return q.say("%s of %v then %s", words.Plural(wanted, q.noun()), size, map[bool]string{true: "fits", false: "fit"}[wanted == 1])
	}
	step := q.step().atLeast(resources{1, 1})
	for size := q.ask.down(step); size.mb*2 >= q.ask.mb && size.mb >= q.minMB.int(); size.mb -= step.mb {
		if allFit(size) {
			return q.shrinkAsk(size, effect(size))
		}
	}
	for size := q.ask; q.vcores && size.vcores*2 >= q.ask.vcores && size.vcores >= max(q.minVCores.int(), 1); size.vcores -= step.vcores {
		if allFit(size) {
			return q.shrinkAsk(size, effect(size))
		}
	}
	return nil
}
