package analyze

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnscope/internal/model"
)

// A packing is how an ask fits the nodes: what the gates on nodes have in common.
type packing struct {
	free  resources // in the whole cluster
	slots int64     // containers that fit on single nodes
	// inTotal is how many would fit if the free room were all in one place.
	inTotal int64
}

// pack returns false, and tells the verdict why, if the log does not say what is free.
func (q *inquiry) pack(v *verdict) (packing, bool) {
	if q.run == nil || !q.knowsNodes() && !q.unseenNodes {
		if len(q.nodes) == 0 || len(q.usableNodes()) > 0 {
			v.cannotTell("the nodes and their use are in the RM log", collectWholeLog)
		}
		return packing{}, false
	}
	p := packing{free: q.cluster.minus(q.inUse()), slots: q.slots(q.ask)}
	p.inTotal = q.count(q.ask, p.free)
	if q.unseenNodes && p.inTotal > 0 {
		v.cannotTell("some nodes registered before the RM log begins", collectWholeLog)
		return p, false
	}
	p.slots = min(p.slots, p.inTotal)
	return p, true
}

// showNodes puts into a verdict what is free, in total and on each node.
func (q *inquiry) showNodes(v *verdict, p packing) {
	q.showAsk(v)
	v.use(q.calculatorInUse())
	if q.vcores {
		v.show(q.say("cluster: %v, of which %v in use and %v free", q.cluster, q.cluster.minus(p.free), p.free))
	} else {
		v.show(q.say("cluster: %v - %v in use = %v free", q.cluster, q.cluster.minus(p.free), p.free))
	}
	usable := q.usableNodes()
	if len(usable) > 1 && len(q.unplaced) == 0 && !q.unseenNodes {
		v.show("free on each node: " + q.listFree(usable))
	}
	if len(q.unplaced) > 0 && p.inTotal > 0 {
		if q.mostSlots(q.ask) == 0 {
			v.show(fmt.Sprintf("the nodes of %s were not logged, but no placement of them leaves room", plural(len(q.unplaced), "container")))
		} else {
			v.suspect(fmt.Sprintf("the nodes of %s were not logged; they are taken to be spread evenly", plural(len(q.unplaced), "container")))
			v.next = append(v.next, "curl http://RM_HOST:8088/ws/v1/cluster/nodes  # what is free on each node")
		}
	}
	if _, shown := q.partition(); shown == nil && slices.ContainsFunc(q.nodes, func(n *node) bool { return n.label != "" }) {
		v.suspect("some nodes have labels, and the ask's was not logged; it is taken to have none")
	}
	if q.run.Started == 0 && !q.unseenNodes && lastOf(q.logged, "queue_usage") == nil && lastOf(q.logged, "node_scheduled") == nil {
		v.suspect("the RM's start is not in the log; the nodes that it mentions are taken to be all there are")
	}
	if len(usable) > 0 {
		roomiest := slices.MaxFunc(usable, func(a, b *node) int { return q.compare(a.free(), b.free()) })
		v.cite(roomiest.registration.cited())
		if q.stillHolds(roomiest.usage) {
			v.cite(roomiest.usage.cited())
		} else {
			v.citeGrant(lastGrant(q.apps))
		}
	}
}

// calculatorInUse is the setting that decides whether vcores count, where one does.
func (s *scene) calculatorInUse() value {
	if s.is(capacityScheduler) {
		return s.calculatorClass
	}
	return value{}
}

// listFree groups nodes by what they have free, the roomiest first.
func (q *inquiry) listFree(nodes []*node) string {
	const most = 4
	counts := map[resources]int{}
	for _, n := range nodes {
		free := n.free()
		if !q.vcores {
			free.vcores = 0
		}
		counts[free]++
	}
	amounts := slices.SortedFunc(maps.Keys(counts), func(a, b resources) int {
		return slices.Compare([]int64{b.mb, b.vcores}, []int64{a.mb, a.vcores})
	})
	var formats []string
	var args []any
	rest := len(nodes)
	for _, amount := range amounts[:min(len(amounts), most)] {
		formats, args = append(formats, "%v on %d"), append(args, amount, counts[amount])
		rest -= counts[amount]
	}
	if rest > 0 {
		formats = append(formats, fmt.Sprintf("no more memory on the other %d", rest))
	}
	return q.say(strings.Join(formats, ", "), args...)
}

// largerNodes is the fix that raises the nodes just enough for all that is pending.
func (q *inquiry) largerNodes(v *verdict) []model.Fix {
	usable := q.usableNodes()
	if q.unseenNodes || len(usable) == 0 {
		return []model.Fix{change(q.lookUp(yarnSite, keyNodeMB, ""), "a larger value, or add nodes", q.say("%v more is needed", q.wanted()))}
	}
	slotsAt := func(size resources) (slots int64) {
		for _, n := range usable {
			slots += q.count(q.ask, n.size.atLeast(size).minus(n.used))
		}
		return slots
	}
	// Memory first with vcores to spare, then as few vcores as that needs. Zero leaves a dimension as it is.
	to := resources{0, unlimited}
	to.mb = roundUp(leastThat(func(mb int64) bool { return slotsAt(resources{mb, unlimited}) >= q.pending() }), 1024)
	to.vcores = leastThat(func(vcores int64) bool { return slotsAt(resources{to.mb, vcores}) >= q.pending() })
	return q.growNodes(v, to, fmt.Sprintf("the nodes then hold %s more, if the hardware has it; more nodes do the same", plural(q.pending(), q.noun())))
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
		var slots int64
		for _, n := range q.usableNodes() {
			slots += q.count(size, n.free().plus(q.ask.times(held[n])))
		}
		return slots >= wanted
	}
	effect := func(size resources) string {
		return q.say("%s of %v then %s", plural(wanted, q.noun()), size, map[bool]string{true: "fits", false: "fit"}[wanted == 1])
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
