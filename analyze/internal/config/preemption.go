package config

import (
	"yarnscope/analyze/internal/scheduler"
)

// Preemption is the settings that decide whether a scheduler takes containers back.
type Preemption struct {
	// Fair and Monitor are the switches of FairScheduler and CapacityScheduler.
	Fair, Monitor Setting
	// Utilization is FairScheduler's threshold, and ObserveOnly is of CapacityScheduler.
	Utilization, ObserveOnly Setting
}

// WrittenPreemption returns the settings as the files have them.
func (c *Config) WrittenPreemption() Preemption {
	return Preemption{
		Fair: c.Site(KeyFairPreemption, "false"), Monitor: c.Site(KeyMonitor, "false"),
		Utilization: c.Site(KeyFairPreemption+".cluster-utilization-threshold", "0.8"),
		ObserveOnly: c.Site(MonitorPrefix+"observe_only", "false"),
	}
}

// Preemption returns the settings in force. A scheduler that logs its preemption has it switched on.
func (c *Config) Preemption() *Preemption {
	if c.preemption != nil {
		return c.preemption
	}
	p := c.WrittenPreemption()
	if line := c.Setup.preempted; line != nil && c.Rules.Kind == scheduler.Fair {
		p.Fair = p.Fair.AsLogged("true", line.Cite())
	}
	if line := c.Setup.monitor; line != nil && c.Rules.Kind != scheduler.Fair {
		p.Monitor = p.Monitor.AsLogged("true", line.Cite())
	}
	// CapacityScheduler's start is in the log without the monitor's, and no queue's dump then said that it may be preempted.
	if line := c.Setup.calculator; line != nil && c.Setup.monitor == nil && (c.Setup.wasUnmonitored || c.Setup.logsPreemptionDisabled()) {
		p.Monitor = p.Monitor.AsLogged("false", line.Cite())
	}
	c.preemption = &p
	return c.preemption
}

// Reclaims reports whether preemption is set up to take back what a queue borrows.
func (c *Config) Reclaims(path string) bool {
	p := c.Preemption()
	on := p.Monitor.IsTrue() && !p.ObserveOnly.IsTrue()
	if c.Rules.Kind == scheduler.Fair {
		on = p.Fair.IsTrue() && c.FairStarvation(scheduler.Root).FairShareTimeout.IsSet()
	}
	return on && len(c.Exemptions(path)) == 0
}

// FairStarvation is the settings that decide when a FairScheduler queue preempts.
type FairStarvation struct {
	// The timeouts are how long it is under its minimum, or its fair share, before it does. Unset means never.
	MinShareTimeout, FairShareTimeout Setting
	// Threshold is the part of its fair share under which it counts as starved.
	Threshold Setting
}

// FairStarvation returns a queue's.
func (c *Config) FairStarvation(path string) *FairStarvation {
	q := c.Queue(path)
	if q.starvation == nil {
		q.starvation = &FairStarvation{
			MinShareTimeout:  c.FairInherited(path, "minSharePreemptionTimeout", "defaultMinSharePreemptionTimeout", ""),
			FairShareTimeout: c.FairInherited(path, "fairSharePreemptionTimeout", "defaultFairSharePreemptionTimeout", ""),
			Threshold:        c.FairInherited(path, "fairSharePreemptionThreshold", "defaultFairSharePreemptionThreshold", "0.5"),
		}
	}
	return q.starvation
}

// Exemptions returns the settings that keep a queue's containers from being preempted, the nearest first.
func (c *Config) Exemptions(path string) (settings []Setting) {
	if c.Rules.Kind == scheduler.Fair {
		for _, queue := range scheduler.Lineage(path) {
			if allowed := c.FairElement(queue, "allowPreemptionFrom", "true"); !allowed.IsTrue() && c.Rules.FairPreemptionOptOut {
				settings = append(settings, allowed)
			}
		}
		return settings
	}
	disabled := c.Inherited(path, "disable_preemption", "false")
	// With the monitor off every queue's dump says true, so only with it on does that show the queue's own setting.
	if dump := c.Queue(path).Dump; c.Setup.monitor != nil && dump.Field("preemptionDisabled") != "" {
		disabled = disabled.AsLogged(dump.Field("preemptionDisabled"), dump.CiteField("preemptionDisabled"))
	}
	if disabled.IsTrue() {
		settings = append(settings, disabled)
	}
	return settings
}
