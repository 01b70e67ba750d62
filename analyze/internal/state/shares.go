package state

import "yarnscope/analyze/internal/scheduler"

// ShareOf is what a queue is entitled to when all compete: its guarantee, or its fair share.
func (c *Cluster) ShareOf(path string) (share scheduler.Resources, known bool) {
	queue := c.Model.Queue(path)
	if c.Model.Kind != scheduler.Fair {
		return queue.Guarantee, queue.Known
	}
	if c.fairShares == nil {
		c.fairShares = c.Model.FairShares(c.ActiveQueues())
	}
	return c.fairShares.Of(queue), true
}

// A Borrower is a queue that holds more than its share.
type Borrower struct {
	Queue       string
	Used, Share scheduler.Resources
}

// GreatestBorrower returns the leaf queue that is furthest over its share in a dimension, or nil.
func (c *Cluster) GreatestBorrower(in scheduler.Dimension) *Borrower {
	return remember(&c.cache.borrowers, in, func() (greatest *Borrower) {
		var most int64
		for path := range c.holdingIn {
			share, known := c.ShareOf(path)
			used := c.Queue(path).Used
			if excess := used.Get(in) - share.Get(in); known && (excess > most || excess == most && greatest != nil && path < greatest.Queue) {
				greatest, most = &Borrower{path, used, share}, excess
			}
		}
		return greatest
	})
}

// UserUse gathers what a user's limit in a queue depends on, with that user waiting. An application can
// trade its own reservations for room, so those are given to be left out.
func (c *Cluster) UserUse(path, user string, tradable scheduler.Resources) scheduler.UserUse {
	queue, own := c.Queue(path), c.UserIn(path, user)
	use := scheduler.UserUse{Queue: queue.Charged, User: own.Charged, Active: queue.ActiveCharged, ActiveUsers: queue.ActiveUsers}
	use.Weight, use.ActiveWeight = c.Config.WeightOf(path, user), float64(queue.activeWeight)/1000
	if !own.isActiveUser() {
		use.Active, use.ActiveUsers, use.ActiveWeight = use.Active.Plus(own.Charged), use.ActiveUsers+1, use.ActiveWeight+use.Weight
	}
	return use.With(tradable.Times(-1))
}

// AMUse gathers what CapacityScheduler's AM limits depend on, with a user waiting.
func (c *Cluster) AMUse(path, user string) scheduler.AMUse {
	use, own := c.UserUse(path, user, scheduler.Resources{}), c.Queue(path)
	return scheduler.AMUse{
		Reach: c.Headroom(path).AtMost(c.Free()).Plus(own.Charged), QueueAMs: own.AMs, UserAMs: c.UserIn(path, user).AMs,
		ActiveUsers: use.ActiveUsers, Weight: use.Weight,
	}
}

// Headroom is what a queue may still take under its own maximum and those above it.
func (c *Cluster) Headroom(path string) scheduler.Resources {
	headroom := c.Total()
	for queue := c.Model.Queue(path); queue != nil; queue = queue.Parent {
		headroom = c.Model.Headroom(queue, c.Queue(queue.Path).Charged, headroom)
	}
	return headroom
}

// IsUnderShare reports whether a queue's guarantee, or its fair share, has room for more.
func (c *Cluster) IsUnderShare(path string, more scheduler.Resources) bool {
	share, known := c.ShareOf(path)
	return known && path != "" && c.Total().MB > 0 && c.Model.HasQueues() && c.Calculator().Fits(c.Queue(path).Used.Plus(more), share)
}
