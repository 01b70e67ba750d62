package analyze

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnscope/internal/words"
)

// noUsableNodes binds when no NodeManager is registered and healthy.
// At the end of a log it is a risk, but only if nodes are in trouble: a cluster that was shut down is none.
func noUsableNodes(q *inquiry, v *verdict) {
	if trouble := q.told("disks_bad", "node_unhealthy"); trouble != nil && q.wait.Kind == kindRefusal {
		q.unhealthyNode(v, trouble)
		return
	}
	usable := slices.DeleteFunc(slices.Clone(q.nodes), func(n *node) bool { return n.state != nodeRunning })
	told := cmp.Or(q.told("cluster_empty"), q.sawNoNodes())
	inTrouble := slices.ContainsFunc(q.nodes, func(n *node) bool { return n.state == "UNHEALTHY" || n.state == "LOST" || n.state == "refused" })
	switch {
	case len(usable) > 0:
		v.pass(unlimited, fmt.Sprintf("%s %s running", words.Plural(len(usable), "node"), isAre(int64(len(usable)))))
		return
	case q.wait.Kind == kindLogEnd && !inTrouble, q.wait.Kind != kindLogEnd && len(q.nodes) == 0 && lastGrant(q.apps) != nil:
		return
	case told != nil:
		v.stated(told)
	case q.run == nil || q.run.Started == 0 && (len(q.nodes) == 0 || q.unseenNodes && q.wait.Kind != kindLogEnd):
		if q.forAM() {
			v.cannotTell("the state of the nodes is in the RM log", collectNodes)
		}
		return
	case q.run.Started == 0:
		v.suspect("the RM's start is not in the log; the nodes that it mentions are taken to be all there are")
	}

	v.standing = true
	state := "No NodeManager is registered with the RM"
	if len(q.nodes) == 0 {
		v.show("usable nodes: 0, so the cluster has 0 MB to grant")
		v.cite(lastOf(q.logged, "rm_start").cited())
		v.offer(advice("the NodeManagers", "running",
			"yarn --daemon start nodemanager, on each worker", "they register, if yarn.resourcemanager.hostname in their yarn-site.xml names this RM"))
	} else {
		state = q.showLostNodes(v)
	}
	v.next = append(v.next, collectNodes)
	consequence := q.shortfall()
	if q.wait.Kind == kindLogEnd {
		consequence = "nothing can be granted"
	}
	v.bind("no node is usable", state+", so "+consequence)
}

// sawNoNodes returns the line in which a client, with no RM log to say more, was told of an empty cluster.
func (q *inquiry) sawNoNodes() *fact {
	if q.run != nil || !q.forAM() {
		return nil
	}
	if f := lastOf(q.words, "cluster_size"); f != nil && f.Count == 0 {
		return f
	}
	label, f := q.partition()
	if size, given := f.amount("cluster"); given && size.mb == 0 && label == "" {
		return f
	}
	return nil
}

// unhealthyNode reports a node's own word that it is unusable, where no RM log describes the nodes.
// With some disks left a node stays healthy.
func (q *inquiry) unhealthyNode(v *verdict, trouble *fact) {
	disks := trouble.State == "disks_bad"
	if len(q.nodes) > 0 || disks && trouble.Fields["most"] == "" && itoa(trouble.Count) != trouble.Fields["dirs"] {
		return
	}
	q.wait.Application = "" // whichever the log happened to mention last
	v.stated(trouble)
	v.standing = true
	n, clause := &node{id: cmp.Or(trouble.Node, "NODE_ID"), state: "UNHEALTHY", trouble: trouble}, "A node is unhealthy"
	if disks {
		clause += " with bad disks"
		v.show(fmt.Sprintf("%d of its %s folders are bad, and a node needs a quarter of them good", trouble.Count, trouble.Fields["dirs"]))
	}
	q.offerRecovery(v, n)
	v.next = append(v.next, collectNodes)
	v.bind("a node is unhealthy", clause+", so it is given no containers; if the others are too, nothing can be granted")
}

// showLostNodes explains why none of the nodes that the RM knows is usable, and returns that as a clause.
func (q *inquiry) showLostNodes(v *verdict) string {
	byState := map[string][]*node{}
	for _, n := range q.nodes {
		byState[n.state] = append(byState[n.state], n)
	}
	var counts []string
	for _, state := range slices.Sorted(maps.Keys(byState)) {
		nodes := byState[state]
		counts = append(counts, fmt.Sprintf("%d %s", len(nodes), state))
		v.cite(nodes[0].trouble.cited(), nodes[0].change.cited())
		v.scope += nodes[0].id
		q.offerRecovery(v, nodes[0])
	}
	v.show(fmt.Sprintf("usable nodes: 0 of %d (%s), so the cluster has 0 MB to grant", len(q.nodes), strings.Join(counts, ", ")))
	clause := fmt.Sprintf("None of the %d nodes is usable (%s)", len(q.nodes), strings.Join(counts, ", "))
	if only := q.nodes[0]; len(q.nodes) == 1 {
		clause = fmt.Sprintf("The only node, %s, is %s", only.id, only.state)
	}
	if slices.ContainsFunc(q.nodes, (*node).hasBadDisks) {
		clause += " with bad disks"
	}
	return clause
}

func (n *node) hasBadDisks() bool {
	return n.state == "UNHEALTHY" && n.trouble != nil && (n.trouble.State == "disks_bad" || strings.Contains(n.trouble.Fields["details"], "-dirs"))
}

func (q *inquiry) offerRecovery(v *verdict, n *node) {
	switch {
	case n.hasBadDisks():
		v.offer(advice("the disks under yarn.nodemanager.local-dirs and log-dirs", "writable and under 90% full",
			"free space or mend permissions on the node", "the node turns healthy at its next check, within two minutes"))
		// The file may be younger than the log, and already hold this fix.
		threshold := q.lookUp(yarnSite, "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "90")
		if threshold.float() < 98 {
			v.offer(change(threshold, "98", "a disk that is merely full is used until 98%; a failed one is not helped"))
		}
	case n.state == "UNHEALTHY":
		v.offer(advice("the node's health", "mended",
			"yarn node -status "+n.id+" shows its report", "the node returns at its next health check"))
	case n.state == "refused" && n.trouble.State == "too_small":
		v.rely(q.minMB)
		v.offer(change(q.lookUp(yarnSite, keyNodeMB, ""), q.minMB.text, "a node must offer at least the minimum allocation to register"))
	case n.state == "refused":
		v.offer(advice("the files at yarn.resourcemanager.nodes.include-path and exclude-path", "admitting "+n.id,
			"yarn rmadmin -refreshNodes, then start the NodeManager", "the node may register"))
	default:
		v.offer(advice("the NodeManagers", "running",
			"yarn --daemon start nodemanager, on each worker", "they register again; their logs say why they stopped"))
	}
}
