package analyze

import "yarnscope/internal/model"

// clusterFull binds when all that is free, put together, would not hold one more container.
func clusterFull(q *inquiry, v *verdict) {
	p, ok := q.pack(v)
	if !ok {
		headroomGone(q, v)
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
		v.offer(model.Fix{
			Property: "the holders", To: "finished or stopped", Apply: "wait, or yarn application -kill APPLICATION_ID",
			Effect: "their containers go to the applications that wait",
		})
	}
	v.bind(q.say("only %v is free", p.free),
		q.say("The cluster has %v free and one %s needs %v, so %s", p.free, q.noun(), q.ask, q.shortfall()))
}

// headroomGone makes do without the RM's log. No headroom may mean any limit, unless the nodes
// are so small that the AM alone leaves no room for the smallest container.
func headroomGone(q *inquiry, v *verdict) {
	room, nodeMB := lastOf(q.words, "headroom"), q.lookUp(yarnSite, keyNodeMB, "8192")
	if room == nil || room.Count != 1 || room.free().mb >= q.ask.mb || !nodeMB.isSet() || nodeMB.int() >= q.minMB.int()+q.ask.mb {
		return
	}
	q.showAsk(v)
	v.rely(nodeMB)
	v.cite(room.cited())
	v.show(q.say("the one node has %v, and the AM takes at least %v of it", memory(nodeMB.int()), memory(q.minMB.int())))
	v.offer(change(nodeMB, itoa(2*q.minMB.int()+q.wanted().mb), "the node then holds the AM and what it asks for, if the hardware has it"))
	v.bind("the AM fills the only node", "The AM leaves no room on the only node, so "+q.shortfall())
}
