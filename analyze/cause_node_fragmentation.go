package analyze

import "yarnscope/internal/words"

// nodeFragmentation binds when what is free would hold one more container in total, but on no one node.
func nodeFragmentation(q *inquiry, v *verdict) {
	p, ok := q.pack(v)
	if !ok {
		q.toldNoRoom(v, true)
	}
	if !ok || p.inTotal == 0 || q.shortOfOther(v, true) {
		return
	}
	v.scope = q.say("%v", q.ask)
	q.showNodes(v, p)
	if p.slots < q.pending() {
		v.offer(q.smallerContainers()...)
		v.offer(q.largerNodes(v)...)
	}
	if p.slots > 0 {
		q.passIfSure(v, p.slots, "the nodes have room for "+words.Plural(p.slots, q.noun()))
		if len(q.unplaced) > 0 && q.mostSlots(q.ask) < 2*int64(len(q.unplaced)) && p.slots < int64(len(q.usableNodes())) {
			v.cannotTell("the RM did not log which node each container is on")
		}
		return
	}
	v.show(q.say("that is room for %s in total, and for none on any one node", words.Plural(p.inTotal, q.noun())))
	v.hold(q.apps, everything)
	v.bind(q.say("no node has %v free", q.ask),
		q.say("%v is free in total, but no one node has the %v that each needs, so %s", p.free, q.ask, q.shortfall()))
}

// toldNoRoom goes by Flink's list of what each node has free. It binds if that is enough in total,
// or if it is not, as the caller says.
func (q *inquiry) toldNoRoom(v *verdict, enoughInTotal bool) {
	told := q.told("no_room")
	if told == nil {
		return
	}
	var total, most int64
	for _, free := range splitList(told.Fields["free_mb"]) {
		total, most = total+value{text: free}.int(), max(most, value{text: free}.int())
	}
	size := told.size()
	if total >= size.mb != enoughInTotal {
		return
	}
	v.stated(told)
	v.show(q.say("free on each node, in MB: %s; in total %v, and one %s needs %v", told.Fields["free_mb"], memory(total), q.noun(), memory(size.mb)))
	v.offer(resize("flink", q.noun(), size, resources{mb: most}, 0, "it then fits on the roomiest node")...)
	v.offer(change(q.lookUp(yarnSite, keyNodeMB, ""), "a larger value, or add nodes", q.say("one node needs %v more", memory(size.mb-most))))
	if enoughInTotal {
		v.bind("no node has room", q.say("%v is free in total, but no one node has the %v that a %s needs", memory(total), memory(size.mb), q.noun()))
	} else {
		v.bind("too little is free", q.say("The cluster has %v free and one %s needs %v", memory(total), q.noun(), memory(size.mb)))
	}
}
