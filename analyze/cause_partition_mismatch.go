package analyze

import (
	"cmp"
	"fmt"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// partition returns the node label that the ask is for, which is empty for the default partition,
// and the line that shows it. The line is nil if nothing does.
func (q *inquiry) partition() (string, *fact) {
	for _, f := range slices.Backward(q.words) {
		if label, named := f.Fields["partition"]; named && (f.Type == "diagnostic") == q.forAM() {
			if label == "<DEFAULT_PARTITION>" || label == "null" {
				label = ""
			}
			return label, f
		}
	}
	return "", nil
}

// partitionMismatch binds when the ask's partition has no nodes, or the queue has no share of it.
func partitionMismatch(q *inquiry, v *verdict) {
	if refusal := q.told("label_refused"); refusal != nil {
		q.labelRefused(v, refusal)
		return
	}
	label, shown := q.partition()
	labelled := slices.DeleteFunc(slices.Clone(q.nodes), func(n *node) bool { return n.state != nodeRunning || n.label == "" })
	carriers := slices.DeleteFunc(slices.Clone(labelled), func(n *node) bool { return n.label != label })
	limit, hasLimit := shown.amount("limit")
	v.scope, v.standing, v.final = q.app.queue+" "+label, true, label != "" || len(labelled) > 0 && len(q.usableNodes()) == 0
	switch {
	case label == "" && len(labelled) > 0 && len(q.usableNodes()) == 0:
		q.onlyLabelledNodes(v, labelled, shown)
		return
	case label == "":
		return
	case hasLimit && limit.mb == 0 || shown.Fields["capacity"] != "" && value{text: shown.Fields["capacity"]}.float() == 0:
		v.stated(shown)
		v.show(fmt.Sprintf("the queue's share of partition %s is 0 MB, and any percentage of that is 0", label))
	case q.given[capacityXML] && q.labelCapacity(q.app.queue, label).float() == 0:
		v.cite(shown.cited())
		v.rely(q.labelCapacity(q.app.queue, label))
		v.show(fmt.Sprintf("capacity of %s in partition %s = 0%%", q.app.queue, label))
	case len(labelled) > 0 && len(carriers) == 0:
		v.cite(shown.cited())
		v.show(fmt.Sprintf("running nodes with the label %s: 0", label))
		v.offer(relabel("a node", label))
		v.bind("no node has the label", fmt.Sprintf("No running node has the label %s, so %s", label, q.shortfall()))
		return
	case q.told("queue_am_limit", "user_am_limit", "user_limit") != nil && q.run == nil:
		v.final = false // YARN has named the limit within the partition, and there is nothing to miscount
		return
	default:
		v.cannotTell(fmt.Sprintf("the ask is for partition %s, whose limits are not worked out", label), collectQueues)
		return
	}
	v.offer(q.shareLabel(label)...)
	if q.forAM() {
		v.offer(change(q.lookUp(yarnSite, "yarn.node-labels.am.default-node-label-expression", ""), "empty, if it is what sets the label", "the AM then asks for the default partition"))
	}
	v.next = append(v.next, "yarn cluster --list-node-labels")
	v.bind("the queue has no share of the partition", fmt.Sprintf("%s has no capacity in partition %s, so %s", cmp.Or(q.app.queue, "The queue"), label, q.shortfall()))
}

func (q *inquiry) labelCapacity(queue, label string) value {
	return q.queueSetting(queue, "accessible-node-labels."+label+".capacity", "0").named()
}

// shareLabel gives the queue, and each above it that has none, the whole of a partition.
func (q *inquiry) shareLabel(label string) (fixes []model.Fix) {
	paths := lineage(q.app.queue)
	if len(paths) == 0 {
		paths = []string{"", "root"}
	}
	for _, path := range paths {
		if capacity := q.labelCapacity(path, label); capacity.float() == 0 {
			fixes = append(fixes, change(capacity, "100", "the queue then has the partition; its siblings' shares must still add up to 100"))
		}
		if access := q.queueSetting(path, "accessible-node-labels", "*"); !slices.ContainsFunc(splitList(access.text), func(l string) bool { return l == label || l == "*" }) {
			fixes = append(fixes, change(access, access.text+","+label, "the queue may then use the label"))
		}
	}
	return fixes
}

func (q *inquiry) onlyLabelledNodes(v *verdict, labelled []*node, shown *fact) {
	label := labelled[0].label
	if shown == nil {
		v.suspect("the ask's label was not logged; it is taken to have none")
		v.next = append(v.next, q.collectStatus())
	}
	v.cite(labelled[0].labelled.cited(), shown.cited())
	v.show(fmt.Sprintf("all %s have a label, so the default partition has 0 MB", words.Plural(len(labelled), "running node")))
	expression := q.queueSetting(q.app.queue, "default-node-label-expression", "").named()
	v.offer(append(q.shareLabel(label), change(expression, label, "asks with no label then go to "+label))...)
	v.offer(relabel("a node", ""))
	v.bind("no node is in the default partition", "Every node has a label and the ask has none, so "+q.shortfall())
}

func (q *inquiry) labelRefused(v *verdict, refusal *fact) {
	v.stated(refusal)
	v.scope, v.standing = refusal.Queue, true
	if location := refusal.Fields["location"]; location != "" {
		v.show("an ask may name a label or a place (here " + location + "), and not both")
		v.offer(advice("the ask's rack or host", "left out, or the label is", applyResubmit, "the RM then accepts the ask"))
		v.bind("the ask has both a label and a place", "The ask names both a node label and a rack or host, so the RM refused it")
		return
	}
	label := refusal.Fields["partition"]
	q.app.queue = cmp.Or(q.app.queue, q.queuePath(refusal.Queue))
	v.show(fmt.Sprintf("%s is not among the accessible-node-labels of %s", label, q.app.queue))
	fixes := q.shareLabel(label)
	if !q.given[capacityXML] {
		fixes = append(fixes, change(q.queueSetting(q.app.queue, "accessible-node-labels", ""), "a list that has "+label, "the queue may then use the label"))
	}
	v.offer(fixes...)
	v.bind("the queue may not use the label", fmt.Sprintf("%s may not use the label %s, so the RM refused the ask", q.app.queue, label))
}
