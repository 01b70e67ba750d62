package cause

import (
	"yarnscope/analyze/internal/config"
	"yarnscope/analyze/internal/scheduler"
	"yarnscope/analyze/internal/state"
	"yarnscope/internal/model"
)

// The reasons of scheduling-order. The request's Ahead says who comes first.
const (
	Overtaken  Reason = "overtaken"
	HeadOfLine Reason = "head of the line"
)

// settling is how long, in milliseconds, a request may take to reach the scheduler. What is allocated sooner has not overtaken it.
const settling = 3000

// Ahead is an application that the order of service puts before a request, and why. The zero value is nobody.
type Ahead struct {
	First *state.Application
	By    scheduler.Rule
	// Own and Other are the siblings between which the scheduler chooses, if the two are not in one leaf.
	Own, Other *scheduler.Queue
	// Stuck means that it cannot be served itself, and holds up those behind it.
	Stuck bool
}

// Precedence finds who is ahead of an application that has waited for a size since a time.
func Precedence(c *state.Cluster, app *state.Application, size scheduler.Resources, since int64) Ahead {
	if !c.Coverage.RM || app.Queue == "" && c.Model.HasQueues() {
		return Ahead{}
	}
	if ahead := stuckAhead(c, app, size); ahead.First != nil || c.Reported != nil || since == 0 {
		return ahead
	}
	if !isServedAfter(c.NewestOf(c.All()), since) {
		return Ahead{}
	}
	if ahead := overtakerInLeaf(c, app, since); ahead.First != nil || !c.Model.HasQueues() {
		return ahead
	}
	return overtakerInOtherQueue(c, app, since)
}

func isServedAfter(newest *state.Container, since int64) bool {
	return newest != nil && newest.AllocatedAt > since+settling
}

// servesFirst reports whether a leaf offers room to one application before another, and by which rule.
func servesFirst(c *state.Cluster, first, second *state.Application) (bool, scheduler.Rule) {
	contender := func(app *state.Application) scheduler.Contender {
		return scheduler.Contender{Priority: app.Priority, Used: app.Used}
	}
	return c.Model.ServesFirst(c.Model.Queue(second.Queue), contender(first), contender(second), first.IsAheadOf(second))
}

// stuckAhead finds the head of the line that has no headroom. The leaf then tries nobody behind it.
// It follows the QUEUE_LIMIT case of AbstractLeafQueue.assignContainers.
func stuckAhead(c *state.Cluster, app *state.Application, size scheduler.Resources) Ahead {
	if c.Model.Kind != scheduler.Capacity || c.Total().MB == 0 {
		return Ahead{}
	}
	line := c.LineOf(app.Queue)
	stuck := line.Stuck
	if c.Reported != nil {
		for _, other := range c.Queue(app.Queue).Holding {
			if c.Reported.LacksHeadroom(other.ID) != nil {
				stuck = append([]*state.Application{other}, stuck...)
			}
		}
	}
	for _, other := range stuck {
		if first, by := servesFirst(c, other, app); first && other != app && c.Calculator().Fits(size, line.Headroom) {
			return Ahead{First: other, By: by, Stuck: true}
		}
	}
	return Ahead{}
}

// overtakerInLeaf finds one that holds more, has still been served during the wait, and may want more.
func overtakerInLeaf(c *state.Cluster, app *state.Application, since int64) Ahead {
	rivals := c.All()
	if c.Model.HasQueues() {
		if rivals = c.Queue(app.Queue); !c.Model.Queue(app.Queue).FIFO || !isServedAfter(c.NewestOf(rivals), since) {
			return Ahead{}
		}
	}
	for _, other := range rivals.Working {
		if other == app || !isServedAfter(other.Newest(), since) || other.Used.MB <= app.Used.MB {
			continue
		}
		wantsMore := len(other.Waits) > 0 || other.Reservations > 0 || c.HidesDemand(other)
		if first, by := servesFirst(c, other, app); first && wantsMore {
			return Ahead{First: other, By: by}
		}
	}
	return Ahead{}
}

// overtakerInOtherQueue finds a queue that an even order would put behind the application's, and that has been served during the wait.
func overtakerInOtherQueue(c *state.Cluster, app *state.Application, since int64) Ahead {
	for own := c.Model.Queue(app.Queue); own.Parent != nil; own = own.Parent {
		held := c.Queue(own.Path).Used
		for _, path := range c.ServedChildren(own.Parent.Path) {
			other, usage := c.Model.Queue(path), c.Queue(path)
			if other == own || c.Model.Kind == scheduler.Capacity && other.Priority <= own.Priority {
				continue
			}
			lead, by := c.Model.LeadOver(other, own, held)
			newest := c.NewestOf(usage)
			if by == 0 || !isServedAfter(newest, since) || usage.Used.MB-newest.Size.MB > lead.MB || !c.Model.EvenOrderFavours(own, other, held, usage.Used) {
				continue
			}
			if holders := c.Holders(usage, scheduler.Memory); len(holders.Largest) > 0 {
				return Ahead{First: holders.Largest[0].Application, By: by, Own: own, Other: other}
			}
		}
	}
	return Ahead{}
}

// schedulingOrder binds when room comes free, or is free, and the order of service gives it to another or holds it for one.
func schedulingOrder(c *state.Cluster, r *Request) Verdict {
	ahead, p := r.Ahead, Pack(c, r)
	if ahead.First == nil || !p.Known {
		return Verdict{}
	}
	v := binds(Overtaken)
	hasRoom := p.Slots > 0 && (ahead.Stuck || sitsIdle(c, r)) && (c.Reported != nil || reservationBlocking(c, r).Status != Binds)
	var futile Futile
	if pending, _ := c.Pending(ahead.First); !ahead.Stuck && ahead.Other == nil && (!hasRoom || pending.MB > p.Free.MB) {
		if queueMax(c, r).Status == Binds {
			futile = append(futile, model.CauseQueueMax)
		}
		if ahead.First.User == r.User && userLimit(c, r).Status == Binds {
			futile = append(futile, model.CauseUserLimit)
		}
	}
	switch {
	case ahead.Stuck != hasRoom && futile == nil:
		return Verdict{}
	case ahead.Stuck && c.Reported != nil:
		v.Reason, v.Stated = HeadOfLine, c.Reported.LacksHeadroom(ahead.First.ID)
	case ahead.Stuck:
		v.Reason = HeadOfLine
	}
	v.Detail = futile
	if ahead.Stuck {
		v.restOnSize(c, r)
	}
	v.Scope, v.Holders = r.Queue, state.HoldersAmong([]*state.Application{ahead.First}, func(app *state.Application) scheduler.Resources { return app.Used })
	if ahead.Other != nil {
		v.Scope, v.Holders = ahead.Own.Path, c.Holders(c.Queue(ahead.Other.Path), scheduler.Memory)
		v.restOn(OrderSettings(c, ahead)...)
	}
	return v
}

// OrderSettings returns those of two siblings that put the other first: the request's own, and then the other's.
func OrderSettings(c *state.Cluster, ahead Ahead) (settings []config.Setting) {
	for _, path := range []string{ahead.Own.Path, ahead.Other.Path} {
		setting := c.Config.Queue(path).Guarantee
		switch ahead.By {
		case scheduler.ByWeight:
			setting = c.Config.FairWeight(path)
		case scheduler.ByQueuePriority:
			setting, _ = c.Config.QueuePriority(path)
		}
		settings = append(settings, setting)
	}
	return settings
}
