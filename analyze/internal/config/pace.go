package config

import (
	"yarnscope/analyze/internal/scheduler"
)

const fairPrefix = "yarn.scheduler.fair."

// Pace returns how fast the scheduler in use hands out room.
func (c *Config) Pace() scheduler.Pace {
	p := scheduler.Pace{
		Heartbeat: max(c.Site("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "1000").Int(), 1), PerHeartbeat: scheduler.Unlimited,
	}
	switch c.Rules.Kind {
	case scheduler.Capacity:
		p.PerHeartbeat = c.capacityPerHeartbeat()
		p.TradesReservations = c.Get(CapacityXML, CapacityPrefix+"reservations-continue-look-all-nodes", "true").IsTrue()
	case scheduler.Fair:
		several, most := c.Site(fairPrefix+"assignmultiple", "false").IsTrue(), c.Site(fairPrefix+"max.assign", "-1").Int()
		p.UpToHalf = c.Site(fairPrefix+"dynamic.max.assign", "true").IsTrue() && c.Setup.Version.hasFairOf("2.8")
		if !several {
			p.PerHeartbeat = 1
		} else if most > 0 && !p.UpToHalf {
			p.PerHeartbeat = most
		}
		p.ReservableNodes = c.ReservableNodes().Float()
		p.ReservesFrom = c.Rules.Step.Scaled(float32(c.Site("yarn.scheduler.reservation-threshold.increment-multiple", "2").Float()))
	}
	return p
}

// capacityPerHeartbeat is for requests that name no host. Asynchronous scheduling, the default from 3.5, waits for no heartbeat.
func (c *Config) capacityPerHeartbeat() int64 {
	get := func(name, fallback string) Setting { return c.Get(CapacityXML, CapacityPrefix+name, fallback) }
	most := get("per-node-heartbeat.maximum-offswitch-assignments", "1").Int()
	if ofAny := get("per-node-heartbeat.maximum-container-assignments", "100").Int(); ofAny > 0 {
		most = min(most, ofAny)
	}
	switch async := get("schedule-asynchronously.enable", "false"); {
	case async.IsTrue(), !async.IsSet() && c.Setup.Version.Known() && !c.Setup.Version.predates("3.5"):
		return scheduler.Unlimited
	case !get("per-node-heartbeat.multiple-assignments-enabled", "true").IsTrue():
		return 1
	}
	return max(most, 1)
}

// PreemptionPace returns whether and how fast the scheduler in use takes containers back.
func (c *Config) PreemptionPace() (p scheduler.Preemption) {
	switch switches := c.Preemption(); c.Rules.Kind {
	case scheduler.Capacity:
		get := func(name, fallback string) Setting { return c.Site(MonitorPrefix+name, fallback) }
		return scheduler.Preemption{
			On:       switches.Monitor.IsTrue() && !switches.ObserveOnly.IsTrue(),
			Interval: max(get("monitoring_interval", "3000").Int(), 100), KillAfter: get("max_wait_before_kill", "15000").Int(),
			PerRound: get("total_preemption_per_round", "0.1").Float(), Hurry: get("natural_termination_factor", "0.2").Float(),
			Tolerance: get("max_ignored_over_capacity", "0.1").Float(), ForReservations: get("select_based_on_reserved_containers", "false").IsTrue(),
		}
	case scheduler.Fair:
		heartbeat, wait := c.Pace().Heartbeat, c.Site(fairPrefix+"waitTimeBeforeKill", "15000").Int()
		return scheduler.Preemption{
			On: switches.Fair.IsTrue(), Interval: max(heartbeat, 100), KillAfter: wait, Utilization: switches.Utilization.Float(),
			Respite: wait + 4*heartbeat + c.Site(fairPrefix+"waitTimeBeforeNextStarvationCheck", "10000").Int(), // FSPreemptionThread's constructor
		}
	}
	return p
}

// Starvation returns the terms on which a FairScheduler queue preempts.
func (c *Config) Starvation(path string) scheduler.Starvation {
	milliseconds := func(timeout Setting) int64 {
		if seconds, set := timeout.Number(); set && seconds >= 0 {
			return int64(min(1000*seconds, scheduler.Unlimited))
		}
		return scheduler.Unlimited
	}
	settings := c.FairStarvation(path)
	return scheduler.Starvation{
		MinShareTimeout: milliseconds(settings.MinShareTimeout), FairShareTimeout: milliseconds(settings.FairShareTimeout),
		Threshold: settings.Threshold.Float(),
	}
}

// Spec returns a queue's settings as numbers.
func (q *Queue) Spec() scheduler.QueueSpec { return q.spec }
