package analyze

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

const causePreemption = "preemption-inactive"

// wrongPreemptionSwitch flags one scheduler's switch under the other.
func wrongPreemptionSwitch(a *audit) {
	monitor, fair := a.lookUp(yarnSite, keyMonitor, "false"), a.lookUp(yarnSite, keyFairPreemption, "false")
	switch {
	case a.is(fairScheduler) && monitor.isTrue():
		outcome := "it does nothing up to Hadoop 2.8, and from 2.9 stops the RM from starting"
		if a.version.from(2, 9) {
			outcome = "it stops the RM from starting"
		} else if a.version.major > 0 {
			outcome = "it does nothing"
		}
		v := a.flag("wrong-preemption-switch", causePreemption, "", "scheduler.monitor.enable is CapacityScheduler's preemption switch; under FairScheduler %s", outcome)
		v.rely(monitor, fair)
		v.cite(a.scheduler.source)
		v.show(fmt.Sprintf("FairScheduler's switch, %s, is %s", keyFairPreemption, fair.text))
		fixes := []model.Fix{change(monitor, "false", "FairScheduler has no use for it")}
		if !fair.isTrue() {
			fixes = slices.Insert(fixes, 0, change(fair, "true", "FairScheduler's preemption is switched on"))
			a.showFairConditions(v)
		}
		v.offer(fixes...)
	case a.is(capacityScheduler) && fair.isTrue() && !monitor.isTrue() && (a.scheduler.isSet() || !a.given[fairXML]):
		v := a.flag("wrong-preemption-switch", causePreemption, "", "%s is FairScheduler's switch; under CapacityScheduler preemption stays off", keyFairPreemption)
		v.rely(fair, monitor, a.scheduler)
		v.show(fmt.Sprintf("CapacityScheduler's switch, %s, is %s", keyMonitor, monitor.text))
		v.offer(change(monitor, "true", "CapacityScheduler's preemption is switched on"))
	}
}

// showFairConditions names what may still keep preemption from acting once it is on. Only the load decides whether they do.
func (a *audit) showFairConditions(v *verdict) {
	v.show(fmt.Sprintf("once on, it acts only while the cluster is over %s used", percent(float32(a.utilizationThreshold().float()))))
	if !isDRF(a.fairPolicy("root")) {
		v.show("under the fair policy it sees only memory, so a queue that hoards vcores is never a victim; drf counts both")
	}
}

func (s *scene) utilizationThreshold() value {
	return s.lookUp(yarnSite, keyFairPreemption+".cluster-utilization-threshold", "0.8")
}

func fairPreemption(a *audit) {
	on := a.lookUp(yarnSite, keyFairPreemption, "false")
	timeouts := slices.DeleteFunc(a.rowsInUse(), func(row *settingRow) bool {
		return row.File != fairXML || !strings.HasSuffix(row.Key, "PreemptionTimeout") || !isReadElement(row)
	})
	wrongSwitch := a.lookUp(yarnSite, keyMonitor, "false").isTrue()
	switch {
	case len(timeouts) > 0 && on.unseen:
		a.skip("whether preemption is on: %s was not given", yarnSite)
	case len(timeouts) > 0 && !on.isTrue() && !wrongSwitch:
		v := a.flag("preemption-off", causePreemption, "", "The allocation file sets preemption timeouts, but preemption is off")
		v.rely(on, timeouts[0].setting())
		v.show(keyFairPreemption + " is " + on.text)
		a.showFairConditions(v)
		v.offer(change(on, "true", "FairScheduler's preemption is switched on"))
	case len(timeouts) == 0 && (on.isTrue() || wrongSwitch) && a.given[fairXML]:
		v := a.flag("no-preemption-timeout", causePreemption, "", "No preemption timeout is set, which means never, so nothing is preempted")
		v.cite(on.source, a.fairElement("", "allocations", "").source)
		v.show("no queue has a minSharePreemptionTimeout or a fairSharePreemptionTimeout, and there is no default")
		v.offer(change(a.fairElement("", "defaultFairSharePreemptionTimeout", ""), "30", "a queue under its share for 30 seconds then preempts"))
	}
	if len(timeouts) > 0 {
		a.minimumOnParents()
	}
	if on.isTrue() {
		a.thresholdOutOfReach()
		a.noVictims(func(path string) (value, bool) {
			allowed := a.fairElement(path, "allowPreemptionFrom", "true")
			return allowed, !allowed.isTrue() && a.hasFairOf2(9)
		}, "true")
	}
}

// minimumOnParents flags a minimum that no leaf shares in: only a leaf can be starved of one.
func (a *audit) minimumOnParents() {
	for _, parent := range a.queues[1:] {
		floor := a.fairElement(parent, "minResources", "")
		under := slices.DeleteFunc(slices.Clone(a.leafQueues), func(leaf string) bool { return leaf == parent || !within(leaf, parent) })
		if len(under) == 0 || a.fairMinimum(parent).mb == 0 || slices.ContainsFunc(under, func(leaf string) bool { return a.fairMinimum(leaf).mb > 0 }) {
			continue
		}
		timeout := a.fairInherited(under[0], "minSharePreemptionTimeout", "defaultMinSharePreemptionTimeout", "")
		if !timeout.isSet() {
			continue
		}
		v := a.flag("minimum-on-parent", causePreemption, parent, "The minimum of %s is not inherited by the queues under it, so none of them preempts to get it", parent)
		v.rely(floor, timeout)
		v.show(fmt.Sprintf("minResources of %s = %s; of each leaf under it = 0", parent, floor.text))
		var fixes []model.Fix
		for _, leaf := range under {
			fixes = append(fixes, change(a.fairElement(leaf, "minResources", ""), fairText(a.fairMinimum(parent).scaled(1/float32(len(under)))), "the leaf then preempts up to that"))
		}
		v.offer(fixes...)
	}
}

// thresholdOutOfReach flags a cluster that can be full without counting as busy, and a policy blind to what fills it.
func (a *audit) thresholdOutOfReach() {
	threshold, sides := a.utilizationThreshold(), a.dimensions()
	if threshold.float() >= 1 && !a.version.before(2, 5) {
		v := a.flag("threshold-out-of-reach", causePreemption, "", "Preemption waits for the cluster to be over %s used, which it never is", percent(float32(threshold.float())))
		v.rely(threshold)
		v.show("the threshold is a fraction, and use must be strictly above it")
		v.offer(change(threshold, "0.8", "preemption then starts above 80% use"))
		return
	}
	node := resources{a.nodeSize(sides[0]).int(), a.nodeSize(sides[1]).int()}
	for _, ask := range a.defaultAsks() {
		size := a.normalize(ask.size)
		full := size.times(a.count(size, node))
		if ask.noun != "executor" || full.mb == 0 {
			continue
		}
		filled := func(v *verdict) {
			v.cite(ask.settings[0].source, ask.settings[1].source)
			relyOnNode(v, a.nodeSize(sides[0]))
			relyOnNode(v, a.nodeSize(sides[1]))
			v.show(a.say("a node of %v is full with %s of %v, which use %v", node, words.Plural(a.count(size, node), ask.noun), size, full))
		}
		if use := a.ratio(full, node); use <= threshold.float() {
			v := a.flag("threshold-out-of-reach", causePreemption, "", "Executors of the default size fill the cluster at %.0f%% use, and preemption waits for more than %s", use*100, percent(float32(threshold.float())))
			v.rely(threshold)
			filled(v)
			v.offer(change(threshold, decimal(max(math.Floor(use*10-2)/10, 0)), "preemption then starts at this level of use"))
		}
		if policy := a.fairPolicy("root"); !isDRF(policy) && !policy.unseen && full.mb*2 <= node.mb && size.vcores > node.vcores-full.vcores {
			v := a.flag("policy-ignores-vcores", causePreemption, "", "Executors of the default size use up the vcores first, and the fair policy preempts only for memory")
			v.rely(policy)
			filled(v)
			v.offer(change(policy, "drf", "vcores then count towards a share"))
		}
	}
}

// noVictims flags preemption that is on while every queue is exempt from it.
func (a *audit) noVictims(exempt func(path string) (value, bool), to string) {
	var settings []value
	for _, leaf := range a.leafQueues {
		i := slices.IndexFunc(lineage(leaf), func(path string) bool { _, is := exempt(path); return is })
		if i < 0 {
			return
		}
		setting, _ := exempt(lineage(leaf)[i])
		settings = append(settings, setting)
		if !a.is(fairScheduler) && i > 0 {
			return // a CapacityScheduler queue may opt back in
		}
	}
	if len(settings) < 2 {
		return
	}
	v := a.flag("no-victims", causePreemption, "", "Preemption is on, but every queue is exempt from it")
	v.rely(settings...)
	v.show(fmt.Sprintf("queues whose containers may be taken back = 0 of %d", len(settings)))
	v.offer(change(settings[0], to, "its containers may then be taken back"))
}

func capacityPreemption(a *audit) {
	on := a.lookUp(yarnSite, keyMonitor, "false")
	if !on.isTrue() {
		// A switch that is set to false is a choice, and vendors ship the tuning keys either way.
		rows := a.rowsInUse()
		i := slices.IndexFunc(rows, func(row *settingRow) bool { return strings.HasPrefix(row.Key, monitorPrefix) })
		if i >= 0 && a.fileIsInUse && !on.isSet() && !on.unseen && !a.lookUp(yarnSite, keyFairPreemption, "false").isTrue() {
			v := a.flag("preemption-off", causePreemption, "", "Preemption is tuned, but never switched on")
			v.rely(on, rows[i].setting())
			v.show(keyMonitor + " is " + on.text)
			v.offer(change(on, "true", "CapacityScheduler's preemption is switched on"))
		}
		return
	}
	if observing := a.lookUp(yarnSite, monitorPrefix+"observe_only", "false"); observing.isTrue() {
		v := a.flag("observe-only", causePreemption, "", "Preemption is on, but only observes, so nothing is taken back")
		v.rely(on, observing)
		v.show("observe_only is true")
		v.offer(change(observing, "false", "containers are then really taken back"))
	}
	a.noVictims(func(path string) (value, bool) {
		disabled := a.inherited(path, "disable_preemption")
		return disabled, disabled.isTrue()
	}, "false")
}
