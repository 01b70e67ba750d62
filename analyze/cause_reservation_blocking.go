package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// reservationBlocking binds when the ask fits on some nodes, and each of them is held for a larger
// ask that does not. A reserved node serves nobody else.
func reservationBlocking(q *inquiry, v *verdict) {
	p, ok := q.pack(v)
	if !ok || q.is(fifoScheduler) {
		return
	}
	var held, open []*node // of the nodes with room for the ask
	for _, n := range q.usableNodes() {
		if q.fits(q.ask, n.free()) && n.reservation != nil && q.blocks(q.byID[n.reservation.Application]) {
			held = append(held, n)
		} else if q.fits(q.ask, n.free()) {
			open = append(open, n)
		}
	}
	blockers, unlocated := q.blockers(held)
	switch {
	case len(held) == 0 && unlocated == 0:
		q.passIfSure(v, unlimited, "no node is reserved for another ask")
		if p.slots == 0 && slices.ContainsFunc(q.apps, func(a *application) bool { return a.reserved > 0 }) {
			v.because = "no reserved node has room for it either"
		}
		return
	case len(open) > unlocated:
		q.passIfSure(v, unlimited, words.Plural(len(open)-unlocated, "node")+" with room for it are not reserved")
		return
	case len(held)+len(open) == 0:
		return
	}
	if len(open) > 0 && len(held)+unlocated < len(q.usableNodes()) {
		v.suspect("this release does not log which nodes are reserved; they are taken to be those with room")
	}
	held = append(held, open...)

	var idle resources
	for _, n := range held {
		idle = idle.plus(n.free())
	}
	q.showNodes(v, p)
	var names []string
	for _, blocker := range blockers {
		names = append(names, blocker.id)
		q.showBlocker(v, blocker, held)
	}
	v.show(q.say("left idle by the reservations: %v on %s, room for %s", idle, words.Plural(len(held), "node"), words.Plural(p.slots, q.noun())))
	v.hold(blockers, func(a *application) resources { return a.used.plus(a.reservation.times(int64(a.reserved))) })
	v.scope = strings.Join(names, " and ")
	q.offerUnblocking(v, blockers[0], held)
	v.bind("every node with room for it is reserved",
		q.say("%v sits idle on %s reserved for a larger ask of %s, so %s", idle, words.Plural(len(held), "node"), v.scope, q.shortfall()))
}

// blocks reports whether an application's reservations are for something other than this ask.
func (q *inquiry) blocks(app *application) bool {
	return app != q.app || q.sized && !q.fits(app.reservation, q.ask)
}

// blockers returns the applications that hold the given nodes, or reservations on nodes that
// were not logged, and the number of the latter. CapacityScheduler names no node from 3.3.
func (q *inquiry) blockers(held []*node) (blockers []*application, unlocated int) {
	located := map[string]int{}
	for _, n := range q.usableNodes() {
		if n.reservation != nil {
			located[n.reservation.Application]++
		}
	}
	for _, app := range q.where(q.blocks) {
		missing := max(app.reserved-located[app.id], 0)
		unlocated += missing
		if missing > 0 || slices.ContainsFunc(held, func(n *node) bool { return n.reservation.Application == app.id }) {
			blockers = append(blockers, app)
		}
	}
	return blockers, unlocated
}

func (q *inquiry) showBlocker(v *verdict, blocker *application, held []*node) {
	count, example := blocker.reserved, lastOf(blocker.steps, "container_state")
	for _, n := range slices.Backward(held) {
		if n.reservation != nil && n.reservation.Application == blocker.id {
			count, example = max(count, 1), n.reservation
		}
	}
	v.cite(example.cited())
	for _, w := range blocker.waits {
		v.cite(citation{ref: w.Ref})
	}
	if blocker.reservation.mb > 0 {
		v.show(q.say("%s has reserved %s, each for %v", blocker.id, words.Plural(count, "node"), blocker.reservation))
	} else {
		v.show(fmt.Sprintf("%s has reserved %s, for more than they have free", blocker.id, words.Plural(count, "node")))
	}
}

func (q *inquiry) offerUnblocking(v *verdict, blocker *application, held []*node) {
	if share := q.lookUp(yarnSite, "yarn.scheduler.fair.reservable-nodes", "0.05"); q.is(fairScheduler) && q.hasFairOf2(8) &&
		blocker.reserved > 1 && share.float() > 0.05 {
		v.offer(change(share, "0.05", "one application then reserves at most one node in twenty"))
	}
	if len(blocker.waits) > 0 && blocker.reservation.mb > 0 {
		// Once its containers fit they are granted, and must leave room for the ones that wait here.
		w := slices.MaxFunc(blocker.waits, func(a, b *wait) int { return q.compare(amountOf(a.MemoryMB, a.VCores), amountOf(b.MemoryMB, b.VCores)) })
		if size, ok := q.sizeThatLeavesRoom(blocker.reservation, w.Pending); ok {
			fixes := resize(strings.TrimSuffix(w.Framework, "-driver"), cmp.Or(w.Ask, "container"), amountOf(w.MemoryMB, w.VCores), size, 0,
				q.say("its containers of %v then fit, and reserve nothing", size))
			for i := range fixes {
				fixes[i].Application = blocker.id
			}
			v.offer(fixes...)
		}
	}
	v.offer(model.Fix{
		Application: blocker.id, Property: "the blocking application", To: "stopped", Apply: "yarn application -kill " + blocker.id,
		Effect: fmt.Sprintf("%s are released at once; run it when whole nodes are free", words.Plural(len(held), "node")),
	})
}

// sizeThatLeavesRoom is the largest memory at which count containers fit, and this ask's after them.
// It leaves room for one more, as containers will not lie exactly the same way next time.
func (q *inquiry) sizeThatLeavesRoom(size resources, count int64) (resources, bool) {
	nodes, step := q.usableNodes(), max(q.stepMB.int(), 1)
	for size.mb -= step; size.mb >= max(q.minMB.int(), 1); size.mb -= step {
		free := make([]resources, len(nodes))
		for i, n := range nodes {
			free[i] = n.free()
		}
		if q.spread(free, size, count) && q.spread(free, q.ask, q.pending()+1) {
			return size, true
		}
	}
	return size, false
}

// spread takes containers from what nodes have free, a node at a time as heartbeats do. It reports whether all fit.
func (c calculator) spread(free []resources, size resources, count int64) bool {
	for placed := true; count > 0 && placed; {
		placed = false
		for i := range free {
			if count > 0 && c.fits(size, free[i]) {
				free[i], placed = free[i].minus(size), true
				count--
			}
		}
	}
	return count == 0
}
