package analyze

// nodeFragmentation binds when what is free would hold one more container in total, but on no one node.
func nodeFragmentation(q *inquiry, v *verdict) {
	p, ok := q.pack(v)
	if !ok || p.inTotal == 0 {
		return
	}
	v.scope = q.say("%v", q.ask)
	q.showNodes(v, p)
	if p.slots < q.pending() {
		v.offer(q.smallerContainers()...)
		v.offer(q.largerNodes(v)...)
	}
	if p.slots > 0 {
		q.passIfSure(v, p.slots, "the nodes have room for "+plural(p.slots, q.noun()))
		if len(q.unplaced) > 0 && q.mostSlots(q.ask) < 2*int64(len(q.unplaced)) && p.slots < int64(len(q.usableNodes())) {
			v.cannotTell("the RM did not log which node each container is on")
		}
		return
	}
	v.show(q.say("that is room for %s in total, and for none on any one node", plural(p.inTotal, q.noun())))
	v.hold(q.apps, everything)
	v.bind(q.say("no node has %v free", q.ask),
		q.say("%v is free in total, but no one node has the %v that each needs, so %s", p.free, q.ask, q.shortfall()))
}
