package analyze

import (
	"fmt"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// raiseMaximum returns the changes that admit the ask. The largest container is the least of the
// scheduler's maximum, the queue's and the largest node, so each one below the ask must rise.
func (q *inquiry) raiseMaximum(v *verdict, e excess, d dimension) []model.Fix {
	asked, limit, configured := d.of(e.asked), d.of(e.limit), d.of(e.configured)
	if d.suffix == "mb" {
		asked = roundUp(asked, q.stepMB.int())
	}
	largest, example := q.largestNode()
	nodes := q.nodeSetting(d.nodeKey, d.of(largest), example)
	queue := q.queueMaximum(d)
	maximum := d.maximum
	if configured > 0 {
		maximum = maximum.asLogged(itoa(configured), maximum.source)
	}
	maximumKnown := configured > 0 || !maximum.unseen && maximum.int() >= limit
	queueBinds := queue.isSet() && queue.int() < asked && (!maximumKnown || queue.int() < maximum.int())

	var fixes []model.Fix
	if !maximumKnown && !queueBinds && (!nodes.isSet() || nodes.int() > limit) {
		maximum.text, maximum.unseen = itoa(limit), false // nothing else explains the limit
	}
	if maximum.int() < asked || maximum.unseen {
		v.use(maximum.onlyMismatch())
		v.cite(maximum.source)
		fixes = append(fixes, change(maximum, itoa(asked), "the scheduler then accepts the ask"))
	}
	if queueBinds {
		v.rely(queue)
		v.show(fmt.Sprintf("%s allows %d", q.app.queue, queue.int()))
		fixes = append(fixes, q.raiseQueueMaximum(queue, asked))
	}
	clamped := !nodes.isSet() && maximumKnown && maximum.int() > limit && !queueBinds
	if clamped {
		nodes.text, nodes.unseen = itoa(limit), false
	}
	if clamped || nodes.isSet() && nodes.int() < asked {
		v.cite(nodes.source)
		v.use(nodes.onlyMismatch())
		v.show(fmt.Sprintf("the largest node offers %s, and no container is larger than a node", words.Grouped(nodes.int())+" "+d.unit))
		fixes = append(fixes, change(nodes, itoa(asked+d.of(q.app.used)), "a node then holds the ask, if the hardware has it"))
	} else if !nodes.isSet() {
		v.next = append(v.next, "yarn node -list -showDetails  # a container cannot be larger than the largest node")
	}
	return fixes
}

// queueMaximum is the queue's own largest container, where one is set.
func (q *inquiry) queueMaximum(d dimension) value {
	if q.app.queue == "" {
		return value{}
	}
	if q.is(fairScheduler) {
		v := q.fairInherited(q.app.queue, "maxContainerAllocation", "", "")
		limit, _ := q.fairAmount(v.text, unlimited)
		v.text = itoa(d.of(limit))
		return v
	}
	v := q.queueSetting(q.app.queue, "maximum-allocation-"+d.suffix, "")
	if dump := q.capacityQueue(q.app.queue).dump; dump != nil {
		if limit, ok := dump.amount("maximumAllocation"); ok && d.of(limit) < d.maximum.int() {
			return v.asLogged(itoa(d.of(limit)), citation{ref: dump.Ref, needle: "maximumAllocation ="})
		}
	}
	return v
}

func (q *inquiry) raiseQueueMaximum(queue value, to int64) model.Fix {
	const effect = "the queue then accepts the ask"
	if !q.is(fairScheduler) {
		return change(queue, itoa(to), effect)
	}
	original := q.lookUp(fairXML, queue.key, "")
	limit, _ := q.fairAmount(original.text, unlimited)
	return change(original, fairText(limit.atLeast(q.ask).atMost(resources{max(q.maxMB.int(), q.ask.mb), max(q.maxVCores.int(), q.ask.vcores)})), effect)
}

// blameFIFO explains max-cpu: 1 by FifoScheduler, which before 2.7 never reads the vcores setting.
// It reports whether that is certain; if it is only possible, the other fixes follow.
func (q *inquiry) blameFIFO(v *verdict) (certain bool) {
	largest, _ := q.largestNode()
	named := q.scheduler.isSet()
	if named && !q.is(fifoScheduler) || q.version.from(2, 7) || !named && (q.maxVCores.text == "1" || largest.vcores == 1) {
		return false
	}
	certain = named && (q.version.major > 0 || q.maxVCores.text != "1")
	effect := "the RM then reports " + keyMaximumVCores
	if certain {
		v.rely(q.scheduler)
		v.cite(citation{ref: lastOf(q.logged, "rm_start").cited().ref, needle: "version ="}, q.maxVCores.source)
		v.show(fmt.Sprintf("FifoScheduler before 2.7 reports 1 vcore whatever %s is (here %s)", keyMaximumVCores, q.maxVCores.text))
	} else {
		effect = "if the RM runs FifoScheduler before 2.7, the usual cause: " + effect
		v.show("largest container = 1 vcore: FifoScheduler before 2.7, a maximum of 1, or nodes of 1 vcore")
		v.next = append(v.next, "grep -E 'Using Scheduler|STARTUP_MSG: +version|registered with capability' RM_LOG")
	}
	fixes := []model.Fix{
		change(q.scheduler, capacitySchedulerClass, effect),
		change(q.calculatorClass, dominantCalculator, "containers then get the vcores they ask for"),
	}
	if certain && largest.vcores > 1 && q.maxVCores.int() > largest.vcores {
		fixes = append(fixes, change(q.maxVCores, itoa(largest.vcores), "before 2.7 an ask above the largest node is accepted and waits forever"))
	}
	v.offer(fixes...)
	return certain
}
