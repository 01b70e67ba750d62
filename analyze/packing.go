package analyze

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnscope/internal/words"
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
			v.show(fmt.Sprintf("the nodes of %s were not logged, but no placement of them leaves room", words.Plural(len(q.unplaced), "container")))
		} else {
			v.suspect(fmt.Sprintf("the nodes of %s were not logged; they are taken to be spread evenly", words.Plural(len(q.unplaced), "container")))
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
		if q.stillHolds(roomiest.usage) && roomiest.usage.Type != "reservation" {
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
