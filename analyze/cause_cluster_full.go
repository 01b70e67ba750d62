package analyze

var stopHolders = advice("the holders", "finished or stopped", "wait, or yarn application -kill APPLICATION_ID", "their containers go to the applications that wait")

// clusterFull binds when all that is free, put together, would not hold one more container.
func clusterFull(q *inquiry, v *verdict) {
	p, ok := q.pack(v)
	if !ok {
		headroomGone(q, v)
		q.toldNoRoom(v, false)
		q.toldAllInUse(v)
		return
	}
	if q.shortOfOther(v, false) {
		return
	}
	if p.inTotal > 0 {
		q.passIfSure(v, unlimited, q.say("%v is free", p.free)) // how many fit is node-fragmentation's to say
		return
	}
	q.showNodes(v, p)
	v.hold(q.apps, everything)
	if room := lastOf(q.words, "headroom"); room != nil && !q.fits(q.ask, room.free()) {
		v.cite(room.cited())
	}
	v.offer(q.largerNodes(v)...)
	v.offer(q.smallerContainers()...)
	if others := len(v.holders); others > 0 && (others > 1 || v.holders[0].Application != q.app.id) {
		v.offer(stopHolders)
	}
	v.bind(q.say("only %v is free", p.free),
		q.say("The cluster has %v free and one %s needs %v, so %s", p.free, q.noun(), q.ask, q.shortfall()))
}

// headroomGone makes do without the RM's log. No headroom may mean any limit, unless the nodes
// are so small that the AM alone leaves no room for the smallest container.
func headroomGone(q *inquiry, v *verdict) {
	room, nodeMB := lastOf(q.words, "headroom"), q.lookUp(yarnSite, keyNodeMB, "8192")
	if room == nil || room.Count > 1 || room.free().mb >= q.ask.mb || !nodeMB.isSet() || nodeMB.int() >= q.minMB.int()+q.ask.mb {
		return
	}
	q.showAsk(v)
	v.rely(nodeMB)
	if room.Count == 0 {
		v.suspect("the number of nodes was not logged; there is taken to be no other with room")
	}
	v.cite(room.cited())
	v.show(q.say("the one node has %v, and the AM takes at least %v of it", memory(nodeMB.int()), memory(q.minMB.int())))
	v.offer(change(nodeMB, itoa(2*q.minMB.int()+q.wanted().mb), "the node then holds the AM and what it asks for, if the hardware has it"))
	v.bind("the AM fills the only node", "The AM leaves no room on the only node, so "+q.shortfall())
}

// toldAllInUse goes by the diagnostics of an activated application, whose queue alone has the whole cluster.
func (q *inquiry) toldAllInUse(v *verdict) {
	told := q.told("activated")
	total, given := told.amount("cluster")
	if !given || total.mb == 0 || !isNumber(told.Fields["used_capacity"]) {
		return
	}
	used := total.scaled(float32(value{text: told.Fields["used_capacity"]}.float() / 100))
	if used.mb < total.mb && (!q.sized || total.mb-used.mb >= q.ask.mb) {
		return
	}
	v.cite(told.cited())
	v.show(q.say("the queue uses %s%% of the cluster's %v", told.Fields["used_capacity"], memory(total.mb)))
	v.offer(change(q.lookUp(yarnSite, keyNodeMB, ""), "a larger value, or add nodes", "the AM then has room, if the hardware has it"))
	v.offer(stopHolders)
	v.bind("the queue has all of the cluster", "Other applications in the queue fill the cluster, so "+q.shortfall())
}
