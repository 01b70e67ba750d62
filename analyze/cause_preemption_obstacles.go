package analyze

import (
	"fmt"
	"math"
	"slices"

	"yarnscope/internal/model"
)

// fairObstacles reports each thing that would, alone, keep FairScheduler from preempting.
func (q *inquiry) fairObstacles(v *verdict, hog imbalance, p packing, obstacle func(string, ...model.Fix)) {
	on := q.lookUp(yarnSite, keyFairPreemption, "false")
	if seen := lastOf(q.logged, "preemption"); seen != nil {
		on = on.asLogged("true", seen.cited())
	}
	v.use(on.onlyMismatch())
	if !on.isTrue() {
		v.rely(on)
		fixes := []model.Fix{change(on, "true", "FairScheduler's preemption is switched on")}
		clause := keyFairPreemption + " is off"
		if monitor := q.lookUp(yarnSite, keyMonitor, "false"); monitor.isTrue() {
			v.cite(monitor.source)
			clause += "; scheduler.monitor.enable is for CapacityScheduler only"
			fixes = append(fixes, change(monitor, "false", "it does nothing here, and from 2.9 stops the RM from starting"))
		}
		obstacle(clause, fixes...)
	}

	threshold := q.utilizationThreshold()
	if use := q.ratio(q.cluster.minus(p.free), q.cluster); use <= threshold.float() && !q.version.before(2, 5) {
		v.rely(threshold)
		obstacle(fmt.Sprintf("the cluster is %.0f%% used, not above the threshold of %s", use*100, percent(float32(threshold.float()))),
			change(threshold, decimal(max(math.Floor(use*10-2)/10, 0)), "preemption then starts at this level of use"))
	}

	queue, used := q.app.queue, usedBy(q.inQueue(q.app.queue))
	fairTimeout := q.fairInherited(queue, "fairSharePreemptionTimeout", "defaultFairSharePreemptionTimeout", "")
	minTimeout := q.fairInherited(queue, "minSharePreemptionTimeout", "defaultMinSharePreemptionTimeout", "")
	starvedAt := q.fairInherited(queue, "fairSharePreemptionThreshold", "defaultFairSharePreemptionThreshold", "0.5")
	switch {
	case minTimeout.isSet() && used.mb < q.fairMinimum(queue).mb:
	case !fairTimeout.isSet():
		v.rely(fairTimeout)
		obstacle("no fairSharePreemptionTimeout is set, which means never", change(fairTimeout, "30", "a queue under its share for 30 seconds then preempts"))
	case q.ratio(used, q.fairShare(queue)) >= starvedAt.float():
		v.rely(starvedAt)
		obstacle(fmt.Sprintf("%s counts as starved only below %s of its share", queue, percent(float32(starvedAt.float()))),
			change(starvedAt, "1.0", "a queue then preempts up to its whole share"))
	}

	if hog.inVCores && hog.used.mb <= hog.share.mb {
		var fixes []model.Fix
		for _, path := range slices.Concat(lineage(hog.queue), lineage(queue)) {
			if policy := q.fairPolicy(path); !isDRF(policy) {
				v.rely(policy)
				fixes = append(fixes, change(policy, "drf", "vcores then count towards a share"))
			}
		}
		if len(fixes) > 0 {
			obstacle(q.say("the fair policy sees only memory, and %s has %v of a share of %v", hog.queue, memory(hog.used.mb), memory(hog.share.mb)), distinct(fixes)...)
		}
	}
	for _, path := range lineage(hog.queue) {
		if allowed := q.fairElement(path, "allowPreemptionFrom", "true"); !allowed.isTrue() && q.hasFairOf2(9) {
			v.rely(allowed)
			obstacle(path+" has allowPreemptionFrom false", change(allowed, "true", "its containers may then be taken back"))
		}
	}
}

// capacityObstacles does the same for CapacityScheduler.
func (q *inquiry) capacityObstacles(v *verdict, hog imbalance, obstacle func(string, ...model.Fix)) {
	on := q.lookUp(yarnSite, keyMonitor, "false")
	if line := q.monitorLine(); line != nil {
		on = on.asLogged("true", line.cited())
	}
	v.use(on.onlyMismatch())
	if !on.isTrue() {
		v.rely(on)
		clause := keyMonitor + " is off"
		if wrong := q.lookUp(yarnSite, keyFairPreemption, "false"); wrong.isTrue() {
			v.cite(wrong.source)
			clause += "; " + keyFairPreemption + " is for FairScheduler only"
		}
		obstacle(clause, change(on, "true", "CapacityScheduler's preemption is switched on"))
	}
	if observing := q.lookUp(yarnSite, monitorPrefix+"observe_only", "false"); observing.isTrue() {
		v.rely(observing)
		obstacle("observe_only is on", change(observing, "false", "containers are then really taken back"))
	}
	exempt := q.queueSetting(hog.queue, "disable_preemption", "false")
	for _, path := range lineage(hog.queue) {
		if setting := q.queueSetting(path, "disable_preemption", "false"); setting.isSet() && !exempt.isSet() {
			exempt = setting
		}
	}
	// With the monitor off every queue's dump says true, so only with it on does that show the queue's own setting.
	if dump := q.capacityQueue(hog.queue).dump; dump != nil && on.logged && dump.Fields["preemptionDisabled"] != "" {
		exempt = exempt.asLogged(dump.Fields["preemptionDisabled"], citation{ref: dump.Ref, needle: "preemptionDisabled ="})
	}
	if exempt.isTrue() {
		v.rely(exempt)
		obstacle(hog.queue+" has disable_preemption set", change(exempt, "false", "its containers may then be taken back"))
	}
}
