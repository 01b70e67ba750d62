package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// sumTolerance is how far from 100 CapacityScheduler lets percentages add up.
const sumTolerance = 0.05

// judgeable reports whether a queue's fractions of the cluster can be worked out: an amount needs the cluster's size.
func (a *audit) judgeable(queue *capacityQueue) bool {
	for _, path := range lineage(queue.path) {
		if !a.measured && strings.Contains(a.queueSetting(path, "capacity", "").text+a.queueSetting(path, "maximum-capacity", "").text, "[") {
			a.skip("limits of queues whose capacity is an amount: no RM log gives the cluster's size")
			return false
		}
	}
	return queue.known && a.given[capacityXML]
}

func capacitySums(a *audit) {
	if !a.given[capacityXML] || strings.EqualFold(a.lookUp(capacityXML, capacityPrefix+"legacy-queue-mode.enabled", "").text, "false") {
		return
	}
	for _, parent := range a.queues {
		if children := a.children(parent); len(children) > 0 {
			a.capacitySum(parent, children, "")
			for _, label := range a.labels() {
				a.capacitySum(parent, children, label)
			}
		}
	}
}

func (a *audit) capacitySum(parent string, children []string, label string) {
	name, where := "capacity", ""
	if label != "" {
		name, where = "accessible-node-labels."+label+".capacity", " in partition "+label
	}
	var settings []value
	var terms []string
	sum, modes := 0.0, map[string]bool{}
	for _, child := range children {
		setting := a.queueSetting(child, name, "")
		settings, terms = append(settings, setting), append(terms, child[len(parent)+1:]+" "+cmp.Or(setting.text, "unset"))
		switch {
		case isNumber(setting.text):
			sum, modes["percentages"] = sum+setting.float(), modes["percentages"] || setting.float() != 0
		case strings.HasPrefix(setting.text, "["):
			modes["amounts"] = true
		case strings.HasSuffix(setting.text, "w"):
			modes["weights"] = true
		case setting.isSet():
			return // reported as unreadable
		}
	}
	kinds := slices.DeleteFunc([]string{"percentages", "amounts", "weights"}, func(mode string) bool { return !modes[mode] })
	mayBeZero := label != "" || a.createsQueues(parent) || a.queueSetting(parent, "allow-zero-capacity-sum", "").isTrue() || parent != "root" && a.queueSetting(parent, "capacity", "").float() == 0
	var v *verdict
	switch {
	case len(kinds) > 1:
		v = a.flag("capacity-sum", "queue-max", parent, "The queues under %s mix %s%s, so the RM rejects the configuration", parent, strings.Join(kinds, " and "), where)
		v.show(strings.Join(terms, ", "))
		v.offer(change(settings[0], "the same kind of value as its siblings", "siblings must all use one kind"))
	case modes["amounts"] || modes["weights"] || math.Abs(sum-100) <= sumTolerance || sum == 0 && mayBeZero:
		return
	default:
		v = a.flag("capacity-sum", "queue-max", parent, "The capacities under %s add up to %s%s, not 100, so the RM rejects the configuration", parent, decimal(sum), where)
		v.show(strings.Join(terms, " + ") + " = " + decimal(sum))
		mend := slices.MaxFunc(settings, func(a, b value) int { return cmp.Compare(a.float(), b.float()) })
		if unset := slices.IndexFunc(settings, func(s value) bool { return !s.isSet() }); unset >= 0 && sum < 100 && label == "" {
			mend = settings[unset]
		}
		to := "less, and likewise its siblings"
		if figure := mend.float() + 100 - sum; figure > 0 {
			to = decimal(figure)
		}
		v.offer(change(mend, to, "the capacities then add up to 100"))
	}
	v.scope = label
	v.cite(a.queueSetting(parent, "queues", "").source)
	for _, setting := range settings {
		v.cite(setting.source)
	}
}

func capacityMaximums(a *audit) {
	for _, path := range a.queues[1:] {
		queue := a.capacityQueue(path)
		least, isAmount := absoluteAmount(queue.capacity.text)
		most, bothAmounts := absoluteAmount(queue.maximum.text)
		var v *verdict
		switch {
		case !queue.maximum.isSet():
			continue
		case bothAmounts && !a.fits(a.minimum(), most), isNumber(queue.maximum.text) && queue.maximum.float() >= 0 && !a.fits(a.minimum(), queue.ceiling) && a.capacityQueue(parentOf(path)).ceilingAt > 0:
			if a.hasLabelCapacity(path) {
				continue // it is meant for its partition alone
			}
			v = a.flag("zero-maximum", "queue-max", path, "The maximum of %s holds no container, so nothing in it can start", path)
			v.show(a.say("maximum of %s = %s, below the smallest container of %v", path, queue.maximum.text, a.minimum()))
			v.offer(change(queue.maximum, "100", "the queue may then use all that its parent may"))
		case isAmount && bothAmounts && (least.mb > most.mb && least.mb < unlimited || least.vcores > most.vcores && least.vcores < unlimited),
			!isAmount && isNumber(queue.maximum.text) && a.judgeable(queue) && queue.ceilingAt < queue.fraction-1e-5 && queue.maximum.float() < 100 && queue.maximum.float() >= 0:
			v = a.flag("queue-minimum-above-maximum", "queue-max", path, "The maximum of %s is below its capacity, so it can never have what it is guaranteed", path)
			v.cite(queue.capacity.source)
			to := queue.capacity.text
			if isAmount {
				v.show(fmt.Sprintf("capacity of %s %s > maximum %s", path, queue.capacity.text, queue.maximum.text))
			} else {
				v.show(fmt.Sprintf("%s is guaranteed %s of the cluster, and may reach %s", path, percent(queue.fraction), percent(queue.ceilingAt)))
				to = decimal(min(math.Ceil(float64(queue.fraction/a.capacityQueue(parentOf(path)).ceilingAt)*100-1e-3), 100))
			}
			v.offer(change(queue.maximum, to, "the queue may then reach its guarantee"))
		default:
			continue
		}
		v.rely(queue.maximum)
	}
}
