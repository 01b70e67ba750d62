package analyze

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

const (
	keyFairPreemption = "yarn.scheduler.fair.preemption"
	keyMonitor        = "yarn.resourcemanager.scheduler.monitor.enable"
	monitorPrefix     = "yarn.resourcemanager.monitor.capacity.preemption."
)

// An imbalance is another queue holding more than its share of what this one lacks.
type imbalance struct {
	queue       string
	used, share resources
	inVCores    bool // memory would fit; vcores are what ran out
}

// preemptionInactive binds when the nodes have no room, another queue is over its share while this
// one is under, and preemption was meant to mend that but cannot. Where nobody meant to have
// preemption, the cause is the lack of room.
func preemptionInactive(q *inquiry, v *verdict) {
	p, ok := q.pack(v)
	if !ok || p.slots > 0 || q.is(fifoScheduler) || q.app.queue == "" {
		if v.status == unknown {
			v.status = notApplicable // the other gates on nodes say what is missing
		}
		return
	}
	hog, found := q.findImbalance()
	if !found || !q.preemptionIntended() {
		return
	}
	q.showNodes(v, p)
	amount := func(r resources) string {
		if hog.inVCores {
			return words.Plural(r.vcores, "vcore")
		}
		return q.say("%v", memory(r.mb))
	}
	mine, _ := q.shareOf(q.app.queue)
	v.show(fmt.Sprintf("%s holds %s, above its share of %s", hog.queue, amount(hog.used), amount(hog.share)),
		fmt.Sprintf("%s holds %s of its share of %s", q.app.queue, amount(usedBy(q.inQueue(q.app.queue))), amount(mine)))

	var obstacles []string
	var fixes []model.Fix
	obstacle := func(clause string, mend ...model.Fix) {
		obstacles, fixes = append(obstacles, clause), append(fixes, mend...)
		v.show("no preemption: " + clause)
	}
	if q.is(fairScheduler) {
		q.fairObstacles(v, hog, p, obstacle)
	} else {
		q.capacityObstacles(v, hog, obstacle)
	}
	if len(obstacles) == 0 {
		v.pass(unlimited, "preemption is set up to act")
		return
	}
	if !q.fits(usedBy(q.inQueue(q.app.queue)).plus(q.wanted()), mine) {
		v.show("all that it asks for is more than its share, so preemption will bring only part of it")
	}
	v.measure(q.share(q.app.queue, hog.inVCores)...)
	v.blame(q.share(hog.queue, hog.inVCores)...)
	v.offer(fixes...)
	v.offer(q.capHog(hog))
	v.hold(q.inQueue(hog.queue), everything)
	v.scope = hog.queue
	v.bind("preemption cannot act", fmt.Sprintf("%s holds more than its share and preemption cannot take it back, so %s", hog.queue, q.shortfall()))
}

// shareOf is what a queue is entitled to when all compete.
func (q *inquiry) shareOf(path string) (share resources, known bool) {
	if q.is(fairScheduler) {
		return q.fairShare(path), true
	}
	queue := q.capacityQueue(path)
	return queue.guarantee, queue.known
}

func (q *inquiry) findImbalance() (worst imbalance, found bool) {
	inVCores := q.vcores && q.slots(resources{q.ask.mb, 0}) > 0 && q.slots(resources{1, q.ask.vcores}) == 0
	scarce := func(r resources) int64 {
		if inVCores {
			return r.vcores
		}
		return r.mb
	}
	mine, known := q.shareOf(q.app.queue)
	if !known || scarce(usedBy(q.inQueue(q.app.queue))) >= scarce(mine) {
		return worst, false
	}
	for _, path := range q.leaves() {
		share, known := q.shareOf(path)
		used := usedBy(q.inQueue(path))
		if known && scarce(used.minus(share)) > scarce(worst.used.minus(worst.share)) {
			worst, found = imbalance{path, used, share, inVCores}, true
		}
	}
	return worst, found
}

// preemptionIntended reports whether anything is set that only makes sense with preemption.
func (q *inquiry) preemptionIntended() bool {
	for _, row := range q.byKey {
		switch {
		case row.Key == keyFairPreemption || row.Key == keyMonitor:
			if strings.EqualFold(row.Value, "true") {
				return true
			}
		case q.is(fairScheduler) && row.File == fairXML && strings.HasSuffix(row.Key, "PreemptionTimeout"),
			q.is(capacityScheduler) && strings.HasPrefix(row.Key, monitorPrefix):
			return true
		}
	}
	return q.monitorLine() != nil
}

func (q *inquiry) monitorLine() *fact {
	if i := slices.IndexFunc(q.logged, func(f *fact) bool { return f.Type == "scheduler_config" && f.Name == "preemption" }); i >= 0 {
		return q.logged[i]
	}
	return nil
}

// capHog is the fix that needs no preemption: the other queue is held to its share.
func (q *inquiry) capHog(hog imbalance) model.Fix {
	effect := hog.queue + " then stays within its share, once its present containers end"
	if q.is(fairScheduler) {
		limit := resources{hog.share.mb, q.cluster.vcores}
		if hog.inVCores {
			limit = resources{q.cluster.mb, hog.share.vcores}
		}
		return change(q.fairElement(hog.queue, "maxResources", ""), fairText(limit), effect)
	}
	queue := q.capacityQueue(hog.queue)
	if _, absolute := absoluteAmount(queue.capacity.text); absolute {
		return change(queue.maximum, queue.capacity.text, effect)
	}
	return change(queue.maximum, decimal(math.Ceil(float64(queue.fraction/q.capacityQueue(parentOf(hog.queue)).ceilingAt)*100-1e-3)), effect)
}
