package cause

import (
	"slices"

	"yarnscope/analyze/internal/config"
	"yarnscope/analyze/internal/scheduler"
	"yarnscope/analyze/internal/state"
)

// The reasons of preemption-inactive.
const (
	PreemptionCanAct  Reason = "can act"
	PreemptionBlocked Reason = "cannot act"
)

// An Imbalance is the Detail of another queue that holds more than its share of what this one lacks.
type Imbalance struct {
	state.Borrower
	Scarce    scheduler.Dimension
	Obstacles []Obstacle
	// Maximum is that of a parent of both, if it keeps the request from the little room that the nodes have.
	Maximum *scheduler.Limit
}

// An Obstacle is something that would, alone, keep the scheduler from preempting.
type Obstacle struct {
	Kind     ObstacleKind
	Settings []config.Setting // those to change
}

// An ObstacleKind says which condition of preemption is not met.
type ObstacleKind int

// The kinds of obstacle.
const (
	SwitchedOff ObstacleKind = iota
	ObserveOnly
	BelowUtilization
	NoTimeout
	NotStarvedEnough
	PolicySeesMemoryOnly
	Exempt
)

// preemptionInactive binds when the nodes have no room, another queue is over its share while this one is under,
// and preemption cannot mend that, whether or not it was ever set up.
func preemptionInactive(c *state.Cluster, r *Request) Verdict {
	if !c.Model.HasQueues() || r.Queue == "" {
		return Verdict{}
	}
	p := Pack(c, r)
	if !p.Known { // the other gates on nodes say what is missing
		return Verdict{}
	}
	var exhausted *scheduler.Limit
	if p.Slots > 0 {
		if maximum := queueMax(c, r); maximum.withholdsLittle(c, r) {
			exhausted = maximum.Limit
		} else if reserved := reservationBlocking(c, r); !reserved.withholdsLittle(c, r) {
			return Verdict{}
		}
	}
	// CapacityScheduler's policy compares sums. It takes nothing for a request that is beyond the guarantee and would fit in what is free.
	if c.Model.Kind == scheduler.Capacity && p.InTotal > 0 && !c.IsUnderShare(r.Queue, r.Size) {
		return Verdict{}
	}
	scarce := Scarcest(c, r.Size)
	share, known := c.ShareOf(r.Queue)
	borrower := c.GreatestBorrower(scarce)
	if !known || c.Queue(r.Queue).Used.Get(scarce) >= share.Get(scarce) || borrower == nil {
		return Verdict{}
	}

	imbalance := Imbalance{Borrower: *borrower, Scarce: scarce, Maximum: exhausted}
	if c.Model.Kind == scheduler.Fair {
		imbalance.findFairObstacles(c, r.Queue, r.Size)
	} else {
		imbalance.findCapacityObstacles(c)
	}
	for _, setting := range c.Config.Exemptions(borrower.Queue) {
		imbalance.add(Exempt, setting)
	}
	if len(imbalance.Obstacles) == 0 {
		return passes(PreemptionCanAct)
	}
	v := binds(PreemptionBlocked)
	v.restOnNodes(c, r, p)
	for _, obstacle := range imbalance.Obstacles {
		v.restOn(obstacle.Settings...)
	}
	v.Scope, v.Detail, v.Holders = borrower.Queue, imbalance, c.Holders(c.Queue(borrower.Queue), scarce)
	return v
}

func (i *Imbalance) add(kind ObstacleKind, settings ...config.Setting) {
	i.Obstacles = append(i.Obstacles, Obstacle{kind, settings})
}

// findCapacityObstacles follows ProportionalCapacityPreemptionPolicy.editSchedule.
func (i *Imbalance) findCapacityObstacles(c *state.Cluster) {
	settings := c.Config.Preemption()
	if !settings.Monitor.IsTrue() {
		i.add(SwitchedOff, settings.Monitor)
	}
	if settings.ObserveOnly.IsTrue() {
		i.add(ObserveOnly, settings.ObserveOnly)
	}
}

// findFairObstacles follows FairScheduler.shouldAttemptPreemption, FSLeafQueue.updateStarvedApps
// and FSAppAttempt.getStarvedResourceRequests, which takes only whole containers up to the threshold.
func (i *Imbalance) findFairObstacles(c *state.Cluster, path string, size scheduler.Resources) {
	settings := c.Config.Preemption()
	if !settings.Fair.IsTrue() {
		i.add(SwitchedOff, settings.Fair)
	}
	if c.Model.FairUtilizationGate && scheduler.Utilization(c.InUse(), c.Total()) <= settings.Utilization.Float() {
		i.add(BelowUtilization, settings.Utilization)
	}

	used := c.Queue(path).Used
	share, _ := c.ShareOf(path)
	starvation := c.Config.FairStarvation(path)
	switch timeout, threshold := starvation.FairShareTimeout, starvation.Threshold; {
	case starvation.MinShareTimeout.IsSet() && used.MB < c.Model.Queue(path).Guarantee.MB:
	case !timeout.IsSet():
		i.add(NoTimeout, timeout)
	case c.Calculator().Ratio(used, share) >= threshold.Float(), c.IsUnderShare(path, size) && c.Calculator().Ratio(used.Plus(size), share) > threshold.Float():
		i.add(NotStarvedEnough, threshold)
	}

	if i.Scarce == scheduler.Memory || i.Used.MB > i.Share.MB {
		return
	}
	var policies []config.Setting
	for _, queue := range slices.Concat(scheduler.Lineage(i.Queue), scheduler.Lineage(path)) {
		if policy := c.Config.Queue(queue).Policy; !c.Model.Queue(queue).DRF && !slices.Contains(policies, policy) {
			policies = append(policies, policy)
		}
	}
	if len(policies) > 0 {
		i.add(PolicySeesMemoryOnly, policies...)
	}
}
