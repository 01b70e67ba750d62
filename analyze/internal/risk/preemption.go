package risk

import (
	"fmt"
	"slices"
	"strings"

	"yarnscope/analyze/internal/config"
	"yarnscope/analyze/internal/finding"
	"yarnscope/analyze/internal/scheduler"
	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

func (a *audit) flagPreemption(rule, queue, format string, args ...any) *finding.Risk {
	return a.flag(rule, model.CausePreemptionInactive, queue, format, args...)
}

// wrongPreemptionSwitch flags one scheduler's switch under the other.
func wrongPreemptionSwitch(a *audit) {
	p := a.WrittenPreemption()
	switch {
	case a.is(scheduler.Fair) && p.Monitor.IsTrue():
		outcome := "it does nothing up to Hadoop 2.8, and from 2.9 stops the RM from starting"
		if a.Rules.MonitorStopsFairRM {
			outcome = "it stops the RM from starting"
		} else if a.Rules.VersionKnown {
			outcome = "it does nothing"
		}
		r := a.flagPreemption("wrong-preemption-switch", "", "scheduler.monitor.enable is CapacityScheduler's preemption switch; under FairScheduler %s", outcome)
		if a.Rules.MonitorStopsFairRM || !a.Rules.VersionKnown {
			a.refuseAtStart(r)
		}
		r.Rely(p.Monitor, p.Fair)
		r.Cite(a.Scheduler.Source)
		r.Show(fmt.Sprintf("FairScheduler's switch, %s, is %s", p.Fair.Key, p.Fair.Text))
		var fixes []model.Fix
		if !p.Fair.IsTrue() {
			fixes = append(fixes, finding.SwitchOn(p.Fair))
			a.showFairConditions(r)
		}
		r.Offer(append(fixes, finding.Change(p.Monitor, "false", "FairScheduler has no use for it"))...)
	case a.is(scheduler.Capacity) && p.Fair.IsTrue() && !p.Monitor.IsTrue() && (a.Scheduler.IsSet() || !a.Given(config.FairXML)):
		r := a.flagPreemption("wrong-preemption-switch", "", "%s is FairScheduler's switch; under CapacityScheduler preemption stays off", p.Fair.Key)
		r.Rely(p.Fair, p.Monitor, a.Scheduler)
		r.Show(fmt.Sprintf("CapacityScheduler's switch, %s, is %s", p.Monitor.Key, p.Monitor.Text))
		r.Offer(finding.SwitchOn(p.Monitor))
	}
}

// showFairConditions names what may still keep preemption from acting once it is on. Only the load decides whether they do.
func (a *audit) showFairConditions(r *finding.Risk) {
	r.Show(fmt.Sprintf("once on, it acts only while the cluster is over %s used", finding.Percent(a.WrittenPreemption().Utilization.Float())))
	if !a.idle.Model.Queue(scheduler.Root).DRF {
		r.Show("under the fair policy it sees only memory, so a queue that hoards vcores is never a victim; drf counts both")
	}
}

func fairPreemption(a *audit) {
	p := a.WrittenPreemption()
	timeouts := slices.DeleteFunc(a.rowsInUse(), func(row *config.Row) bool {
		return row.Home != config.FairXML || !strings.HasSuffix(row.Key, "PreemptionTimeout") || !isReadElement(row)
	})
	switch {
	case len(timeouts) > 0 && p.Fair.Unseen:
		a.skip("whether preemption is on: %s was not given", config.YarnSite)
	case len(timeouts) > 0 && !p.Fair.IsTrue() && !p.Monitor.IsTrue():
		r := a.flagPreemption("preemption-off", "", "The allocation file sets preemption timeouts, but preemption is off")
		r.Rely(p.Fair, timeouts[0].Setting())
		r.Show(p.Fair.Key + " is " + p.Fair.Text)
		a.showFairConditions(r)
		r.Offer(finding.SwitchOn(p.Fair))
	case len(timeouts) == 0 && (p.Fair.IsTrue() || p.Monitor.IsTrue()) && a.Given(config.FairXML):
		r := a.flagPreemption("no-preemption-timeout", "", "No preemption timeout is set, which means never, so nothing is preempted")
		r.Cite(p.Fair.Source, a.FairElement("", "allocations", "").Source)
		r.Show("no queue has a minSharePreemptionTimeout or a fairSharePreemptionTimeout, and there is no default")
		r.Offer(finding.SetTimeout(a.FairStarvation("").FairShareTimeout))
	}
	if len(timeouts) > 0 {
		a.minimumOnParents()
	}
	if p.Fair.IsTrue() {
		a.thresholdOutOfReach(p.Utilization)
		a.noVictims()
	}
}

// minimumOnParents flags a minimum that no leaf shares in: only a leaf can be starved of one.
func (a *audit) minimumOnParents() {
	minimumOf := func(path string) scheduler.Resources { return a.idle.Model.Queue(path).Guarantee }
	for _, parent := range a.queues[1:] {
		under := slices.DeleteFunc(slices.Clone(a.leaves), func(leaf string) bool { return leaf == parent || !scheduler.Within(leaf, parent) })
		if len(under) == 0 || minimumOf(parent).MB == 0 || slices.ContainsFunc(under, func(leaf string) bool { return minimumOf(leaf).MB > 0 }) {
			continue
		}
		floor, timeout := a.Queue(parent).Guarantee, a.FairStarvation(under[0]).MinShareTimeout
		if !timeout.IsSet() {
			continue
		}
		r := a.flagPreemption("minimum-on-parent", parent, "The minimum of %s is not inherited by the queues under it, so none of them preempts to get it", parent)
		r.Rely(floor, timeout)
		r.Show(fmt.Sprintf("minResources of %s = %s; of each leaf under it = 0", parent, floor.Text))
		each := config.FairText(minimumOf(parent).Scaled(1 / float32(len(under))))
		var fixes []model.Fix
		for _, leaf := range under {
			fixes = append(fixes, finding.Change(a.Queue(leaf).Guarantee, each, "the leaf then preempts up to that"))
		}
		r.Offer(fixes...)
	}
}

// thresholdOutOfReach flags a cluster that can be full without counting as busy, and a policy blind to what fills it.
func (a *audit) thresholdOutOfReach(threshold config.Setting) {
	percent := finding.Percent(threshold.Float())
	if threshold.Float() >= 1 && a.Rules.FairUtilizationGate {
		r := a.flagPreemption("threshold-out-of-reach", "", "Preemption waits for the cluster to be over %s used, which it never is", percent)
		r.Rely(threshold)
		r.Show("the threshold is a fraction, and use must be strictly above it")
		r.Offer(finding.Change(threshold, "0.8", "preemption then starts above 80% use"))
		return
	}
	node := a.largestNode()
	for _, d := range a.DefaultRequests() {
		size := a.Rules.Normalize(d.Size)
		count := a.idle.Calculator().Count(size, node)
		if d.Name != "executor" || count == 0 {
			continue
		}
		full := size.Times(count)
		showFull := func(r *finding.Risk) {
			citeAll(r, d.Settings[:2])
			relyOnNode(r, a.nodeSize(a.Memory))
			relyOnNode(r, a.nodeSize(a.VCores))
			r.Show(a.say("a node of %v is full with %s of %v, which use %v", node, words.Plural(count, d.Name), size, full))
		}
		if use := scheduler.Utilization(full, node); use <= threshold.Float() {
			r := a.flagPreemption("threshold-out-of-reach", "",
				"Executors of the default size fill the cluster at %.0f%% use, and preemption waits for more than %s", use*100, percent)
			r.Rely(threshold)
			showFull(r)
			r.Offer(finding.LowerThreshold(threshold, use))
		}
		policy := a.Queue(scheduler.Root).Policy
		if !a.idle.Model.Queue(scheduler.Root).DRF && !policy.Unseen && full.MB*2 <= node.MB && size.VCores > node.VCores-full.VCores {
			r := a.flagPreemption("policy-ignores-vcores", "", "Executors of the default size use up the vcores first, and the fair policy preempts only for memory")
			r.Rely(policy)
			showFull(r)
			r.Offer(finding.UseDRF(policy))
		}
	}
}

// noVictims flags preemption that is on while every queue is exempt from it.
func (a *audit) noVictims() {
	var settings []config.Setting
	for _, leaf := range a.leaves {
		exemptions := a.Exemptions(leaf)
		if len(exemptions) == 0 {
			return
		}
		settings = append(settings, exemptions[0])
	}
	if len(settings) < 2 {
		return
	}
	r := a.flagPreemption("no-victims", "", "Preemption is on, but every queue is exempt from it")
	r.Rely(settings...)
	r.Show(fmt.Sprintf("queues whose containers may be taken back = 0 of %d", len(settings)))
	r.Offer(finding.EndExemption(settings[0]))
}

func capacityPreemption(a *audit) {
	p := a.WrittenPreemption()
	if !p.Monitor.IsTrue() {
		// A switch that is set to false is a choice, and vendors ship the tuning keys either way.
		rows := a.rowsInUse()
		i := slices.IndexFunc(rows, func(row *config.Row) bool { return strings.HasPrefix(row.Key, config.MonitorPrefix) })
		if i >= 0 && a.inUse && !p.Monitor.IsSet() && !p.Monitor.Unseen && !p.Fair.IsTrue() {
			r := a.flagPreemption("preemption-off", "", "Preemption is tuned, but never switched on")
			r.Rely(p.Monitor, rows[i].Setting())
			r.Show(p.Monitor.Key + " is " + p.Monitor.Text)
			r.Offer(finding.SwitchOn(p.Monitor))
		}
		return
	}
	if p.ObserveOnly.IsTrue() {
		r := a.flagPreemption("observe-only", "", "Preemption is on, but only observes, so nothing is taken back")
		r.Rely(p.Monitor, p.ObserveOnly)
		r.Show("observe_only is true")
		r.Offer(finding.StopObserving(p.ObserveOnly))
	}
	a.noVictims()
}
