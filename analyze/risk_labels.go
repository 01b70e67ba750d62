package analyze

import (
	"fmt"
	"regexp"
	"slices"
)

var labelInKey = regexp.MustCompile(`\.accessible-node-labels\.([^.]+)\.capacity$`)

// labels lists the partitions in which any queue is given a capacity.
func (a *audit) labels() []string {
	var labels []string
	for _, row := range a.deployed.rows() {
		if match := labelInKey.FindStringSubmatch(row.Key); match != nil {
			labels = append(labels, match[1])
		}
	}
	return distinct(labels)
}

// hasShareOf reports whether a queue is given any of a partition, as a percentage, a weight or an amount.
func (a *audit) hasShareOf(path, label string) bool {
	share := a.queueSetting(path, "accessible-node-labels."+label+".capacity", "")
	return share.isSet() && (!isNumber(share.text) || share.float() > 0)
}

func (a *audit) hasLabelCapacity(path string) bool {
	return slices.ContainsFunc(a.labels(), func(label string) bool { return a.hasShareOf(path, label) })
}

// inherited is the setting of a queue, or of the nearest above it that has one.
func (s *scene) inherited(path, name string) value {
	for _, queue := range lineage(path) {
		if setting := s.queueSetting(queue, name, ""); setting.isSet() {
			return setting
		}
	}
	return s.queueSetting(path, name, "")
}

// labelCapacities judges the labels that a leaf names itself. One that it only inherits, or has by *, may never be asked for.
func labelCapacities(a *audit) {
	for _, path := range a.leafQueues {
		own, usual := a.queueSetting(path, "accessible-node-labels", ""), a.inherited(path, "default-node-label-expression")
		q := a.suppose(path, "")
		if enabled := a.lookUp(yarnSite, "yarn.node-labels.enabled", "false"); usual.isSet() && !enabled.isTrue() && !enabled.unseen {
			v := a.flag("labels-off", "partition-mismatch", path, "%s sends its asks to partition %s, but node labels are off, so no node is in it", path, usual.text)
			v.rely(usual, enabled)
			v.show(fmt.Sprintf("nodes with the label %s = 0", usual.text))
			v.offer(change(enabled, "true", "nodes can then be labelled"))
			v.offer(change(usual, "removed", "asks then go to the default partition"))
		}
		for _, label := range distinct(slices.Concat(splitList(own.text), splitList(usual.text))) {
			access := a.inherited(path, "accessible-node-labels")
			without := slices.DeleteFunc(lineage(path), func(queue string) bool { return queue == "root" || a.hasShareOf(queue, label) })
			var v *verdict
			switch {
			case label == "*":
				continue
			case access.isSet() && !slices.Contains(splitList(access.text), label) && !slices.Contains(splitList(access.text), "*"):
				v = a.flag("label-not-accessible", "partition-mismatch", path, "%s sends its asks to partition %s, which it may not use", path, label)
				v.show(fmt.Sprintf("%s is not among the accessible-node-labels of %s", label, path))
			case len(without) > 0:
				v = a.flag("label-without-capacity", "partition-mismatch", path, "%s has no capacity in partition %s, so an ask for that label waits forever", path, label)
				v.use(q.labelCapacity(without[0], label))
				v.cite(q.labelCapacity(without[0], label).source)
				v.show(fmt.Sprintf("capacity of %s in partition %s = 0%%", without[0], label))
			default:
				continue
			}
			v.scope = label
			v.cite(access.source, usual.source)
			v.offer(q.shareLabel(label)...)
		}
	}
}
