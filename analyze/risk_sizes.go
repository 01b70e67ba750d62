package analyze

import (
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/words"
)

func minimumAboveMaximum(a *audit) {
	for i, d := range a.dimensions() {
		least := []value{a.minMB, a.minVCores}[i]
		if least.int() <= d.maximum.int() || least.unseen || d.maximum.unseen {
			continue
		}
		v := a.flag("minimum-above-maximum", "max-allocation", "", "The smallest container, %s %s, is above the largest, so the RM will not start", words.Grouped(least.int()), d.unit)
		v.rely(least, d.maximum)
		v.show(fmt.Sprintf("minimum %s %s > maximum %s %s", words.Grouped(least.int()), d.unit, words.Grouped(d.maximum.int()), d.unit))
		v.offer(change(d.maximum, itoa(max(least.int(), a.nodeSize(d).int())), "the maximum is then no less than the minimum"))
		v.offer(change(least, d.maximum.text, "every container then has that size"))
	}
}

func nodeBelowMinimum(a *audit) {
	for i, d := range a.dimensions() {
		least, node := []value{a.minMB, a.minVCores}[i], a.lookUp(yarnSite, d.nodeKey, "-1")
		if node.int() < 0 {
			if node = a.nodeSize(d); node.int() == 0 {
				continue
			}
		}
		if node.int() >= least.int() {
			continue
		}
		v := a.flag("node-below-minimum", "no-usable-nodes", "", "A node of %s %s is below the smallest container, so the RM refuses to register it", words.Grouped(node.int()), d.unit)
		v.rely(least)
		relyOnNode(v, node)
		v.show(fmt.Sprintf("node %s %s < minimum allocation %s %s", words.Grouped(node.int()), d.unit, words.Grouped(least.int()), d.unit))
		v.offer(change(node, itoa(2*least.int()), "a node then holds an AM and one container, if the hardware has it"))
		if node.int() > 1 {
			v.offer(change(least, itoa(node.int()/2), "a node then holds two of the smallest containers"))
		}
	}
}

// maximumAboveNode lets Hadoop's default maximum pass from 2.7, where nobody was promised it and the RM lowers it by itself.
func maximumAboveNode(a *audit) {
	waitsForever := a.version.before(2, 7) && !a.version.isCDH5()
	for i, d := range a.dimensions() {
		node := a.nodeSize(d)
		if node.int() == 0 && i == 0 {
			a.skip("sizes against the nodes: neither an RM log nor %s gives their size", keyNodeMB)
		}
		chosen := d.maximum.isSet() && a.byKey[d.maximum.key].Path != "" // in a file, and not merely logged
		if node.int() == 0 || d.maximum.int() <= node.int() || d.maximum.unseen || !chosen && !waitsForever || i == 1 && waitsForever && !a.vcores {
			continue
		}
		fate := "is refused"
		if waitsForever {
			fate = "is accepted and waits forever"
		}
		v := a.flag("maximum-above-node", "max-allocation", "", "The largest container is set to %s %s and the largest node has %s, so an ask in between %s",
			words.Grouped(d.maximum.int()), d.unit, words.Grouped(node.int()), fate)
		v.scope = d.unit
		v.rely(d.maximum)
		relyOnNode(v, node)
		v.show(fmt.Sprintf("maximum allocation %s %s > largest node %s %s", words.Grouped(d.maximum.int()), d.unit, words.Grouped(node.int()), d.unit))
		if a.version.major == 0 {
			v.show("before Hadoop 2.7 such an ask is accepted, and waits forever")
		}
		v.offer(change(d.maximum, node.text, "applications are then told the true limit"))
		v.offer(change(node, d.maximum.text, "a node then holds the largest container, if the hardware has it"))
	}
}

func oneVCore(a *audit) {
	node := a.nodeSize(a.dimensions()[1])
	switch {
	case a.maxVCores.int() == 1:
		v := a.flag("one-vcore", "max-allocation", "", "A container may have one vcore at most (max-cpu: 1), so any ask for more is refused")
		v.rely(a.maxVCores)
		v.show("largest container = 1 vcore")
		to := int64(4) // Hadoop's default
		if node.int() > 1 {
			to = node.int()
			relyOnNode(v, node)
			v.show("a node has " + words.Plural(node.int(), "vcore"))
		}
		v.offer(change(a.maxVCores, itoa(to), "containers may then have that many vcores, on nodes that do"))
	case node.int() == 1 && !a.version.before(2, 7):
		v := a.flag("one-vcore", "max-allocation", "", "The nodes offer one vcore each (max-cpu: 1), so any ask for more is refused")
		relyOnNode(v, node)
		v.show("largest container = largest node = 1 vcore")
		v.offer(change(node, "the number of cores that containers may use", "containers may then have more than one"))
	}
}

func fifoOneVCore(a *audit) {
	if !a.is(fifoScheduler) || a.version.from(2, 7) || a.maxVCores.int() == 1 {
		return
	}
	v := a.flag("fifo-one-vcore", "max-allocation", "", "Before Hadoop 2.7 FifoScheduler allows one vcore in a container (max-cpu: 1), so any ask for more is refused")
	a.suppose("", "").blameFIFO(v)
	if a.version.major == 0 {
		v.suspect("Hadoop is older than 2.7; --hadoop-version settles it")
	}
}

// vcoresNotCounted needs a sign that someone relies on vcores: counting memory alone is Hadoop's default.
func vcoresNotCounted(a *audit) {
	if a.vcores || a.scheduler.unseen && a.calculatorClass.unseen || a.is(capacityScheduler) && a.calculatorClass.unseen {
		return
	}
	rows := a.rowsInUse()
	i := slices.IndexFunc(rows, func(row *settingRow) bool {
		asks := row.File != yarnSite && row.File != capacityXML && strings.HasSuffix(row.Key, "cores")
		return (asks || row.Key == keyMinimumVCores) && row.setting().int() > 1
	})
	if i < 0 {
		return
	}
	q := a.suppose("", "")
	q.request(kindVCores, resources{a.minMB.int(), rows[i].setting().int()}, 1)
	q.wait.Ref = rows[i].Ref
	v := a.flag("vcores-not-counted", "vcores-ignored", "", "")
	vcoresIgnored(q, v)
	v.arithmetic = []string{fmt.Sprintf("%s asks for %s vcores; each container is counted as 1", rows[i].Key, rows[i].Value)}
}

func queueAboveGlobalMaximum(a *audit) {
	if a.version.before(2, 7) {
		return // the keys are not read
	}
	for _, path := range a.queues {
		for _, d := range a.dimensions() {
			own, figure := a.ownLargestContainer(path, d)
			if !own.isSet() || figure <= d.maximum.int() || figure >= unlimited {
				continue
			}
			if d.maximum.unseen {
				a.skip("the queues' largest containers against the cluster's: %s was not given", yarnSite)
				continue
			}
			outcome := "the RM rejects the configuration"
			if a.is(fairScheduler) {
				outcome = "the cluster's limit still applies"
			}
			v := a.flag("queue-above-global-maximum", "max-allocation", path, "%s allows larger containers than the cluster does, so %s", path, outcome)
			v.scope = d.unit
			v.rely(own, d.maximum)
			v.show(fmt.Sprintf("largest container of %s %s %s > the cluster's %s %s", path, words.Grouped(figure), d.unit, words.Grouped(d.maximum.int()), d.unit))
			v.offer(change(d.maximum, itoa(figure), "the queue's limit then holds; other queues get it too unless they set their own"))
			v.offer(change(own, "removed", "the queue then has the cluster's limit"))
		}
	}
}

func (a *audit) ownLargestContainer(path string, d dimension) (value, int64) {
	own := a.queueSetting(path, "maximum-allocation", "")
	if a.is(fairScheduler) {
		own = a.fairElement(path, "maxContainerAllocation", "")
	} else if !own.isSet() {
		own = a.queueSetting(path, "maximum-allocation-"+d.suffix, "0")
		return own, own.int()
	}
	amount, _ := a.fairAmount(strings.ReplaceAll(own.text, "memory=", "memory-mb="), unlimited)
	return own, d.of(amount)
}

func fairIncrement(a *audit) {
	if !a.fileIsInUse || a.stepMB.isSet() || a.stepMB.unseen || a.minMB.int() <= 0 || a.minMB.int() >= a.stepMB.int() {
		return
	}
	v := a.flag("increment-above-minimum", "cluster-full", "", "FairScheduler rounds every ask up to %v whatever the minimum, so small containers fill the cluster early", memory(a.stepMB.int()))
	v.rely(a.minMB, a.stepMB)
	v.show(a.say("an ask of %v becomes a container of %v", memory(a.minMB.int()), memory(a.normalize(a.minimum()).mb)))
	v.offer(change(a.stepMB, a.minMB.text, "asks are then rounded to multiples of the minimum"))
}

// wideReservations flags what lets one large ask hold nodes that small ones could use.
func wideReservations(a *audit) {
	if share := a.lookUp(yarnSite, "yarn.scheduler.fair.reservable-nodes", "0.05"); a.is(fairScheduler) && share.float() >= 0.5 {
		v := a.flag("wide-reservations", "reservation-blocking", "", "One application may reserve %s of the nodes, and a reserved node serves nobody else", percent(float32(min(share.float(), 1))))
		v.rely(share)
		v.show(fmt.Sprintf("nodes that one application may reserve = nodes x %s, rounded up", share.text))
		v.offer(change(share, "0.05", "a large ask then holds few nodes, and may wait longer"))
	}
	if a.is(fairScheduler) && !a.hasFairOf2(8) {
		a.skip("reservations: before Hadoop 2.8 one large ask may reserve every node, and no setting limits that")
	}
	if trade := a.lookUp(capacityXML, capacityPrefix+"reservations-continue-look-all-nodes", "true"); a.is(capacityScheduler) && strings.EqualFold(trade.text, "false") {
		v := a.flag("wide-reservations", "reservation-blocking", "", "An application at its limit keeps its reserved nodes even when another node has room for it")
		v.rely(trade)
		v.show("reservations count as use, so at the limit only a reserved node can serve the application")
		v.offer(change(trade, "true", "it then trades a reservation for room elsewhere"))
	}
}
