package state

import (
	"cmp"

	"yarnscope/analyze/internal/scheduler"
	"yarnscope/analyze/internal/timeline"
)

// Who is served, and who is in line. The sweep asks this for every wait, so none of it goes over the applications at every moment.

// NewestOf returns the container that was allocated last of those that some applications hold in the partition, or nil.
func (c *Cluster) NewestOf(usage *Usage) *Container {
	if usage.served == 0 {
		return nil
	}
	if usage.lastServed == nil {
		for _, app := range usage.Holding {
			usage.noteServed(app)
		}
	}
	return usage.lastServed.Newest()
}

func (u *Usage) noteServed(app *Application) {
	last := u.lastServed
	if app.counted.served > 0 && (last == nil || cmp.Or(cmp.Compare(app.counted.servedAt, last.counted.servedAt), byID(app, last)) > 0) {
		u.lastServed = app
	}
}

// NewestHere returns an application's newest container if that is in the partition, else nil.
func (c *Cluster) NewestHere(app *Application) *Container {
	if newest := app.Newest(); newest != nil && app.labelOf(newest) == c.Partition() {
		return newest
	}
	return nil
}

// ActiveChildren lists the queues directly under one that have applications.
func (c *Cluster) ActiveChildren(parent string) []string {
	if c.activeChildren == nil {
		c.activeChildren = map[string][]string{}
		for _, path := range c.ActiveQueues() {
			c.activeChildren[scheduler.ParentOf(path)] = append(c.activeChildren[scheduler.ParentOf(path)], path)
		}
	}
	return c.activeChildren[parent]
}

// Pending returns what an active application is known to wait for in the partition, and the largest container of that.
func (c *Cluster) Pending(app *Application) (all, largest scheduler.Resources) {
	if !c.asksHere(app) || c.Model.Kind == scheduler.Capacity && !app.IsActive() {
		return all, largest
	}
	for _, w := range app.Waits {
		if w.Kind != timeline.ForRegistration {
			size := c.Model.Normalize(w.Size.Resources)
			all, largest = all.Plus(size.Times(max(w.Pending, 1))), largest.AtLeast(size)
		}
	}
	return all, largest
}

// HidesDemand reports whether an application runs, and the input does not show what it waits for.
func (c *Cluster) HidesDemand(app *Application) bool {
	return c.Reported == nil && app.HasWorker() && (app.demandShown == 0 || app.demandShown > c.At)
}

// A Line is the applications of a CapacityScheduler leaf, as its headroom finds them.
type Line struct {
	Headroom scheduler.Resources
	// Stuck are within their user's limit, and wait for a container that is larger than the headroom.
	Stuck []*Application
}

// LineOf returns a leaf's. An application may count on its own reservations. It follows RegularContainerAllocator.checkHeadroom.
func (c *Cluster) LineOf(path string) *Line {
	return remember(&c.cache.lines, path, func() *Line {
		line, calculator, queue := &Line{Headroom: c.Headroom(path)}, c.Calculator(), c.Model.Queue(path)
		allFit := calculator.Fits(c.Model.Normalize(c.Queue(path).largestAsk), line.Headroom)
		if allFit || !calculator.Fits(c.Model.Minimum, line.Headroom) || !queue.Known {
			return line
		}
		for _, app := range c.Queue(path).Holding {
			_, size := c.Pending(app)
			if size.MB > 0 && !calculator.Fits(size, line.Headroom.Plus(app.Reserved())) &&
				c.Model.UserLimit(queue, c.UserUse(path, app.User, app.Reserved()), size).Admits(size) {
				line.Stuck = append(line.Stuck, app)
			}
		}
		return line
	})
}

// ServedChildren lists those of a queue's active children that hold a container. On a bad day they are few of hundreds.
func (c *Cluster) ServedChildren(parent string) []string {
	return remember(&c.servedChildren, parent, func() (served []string) {
		for _, path := range c.ActiveChildren(parent) {
			if c.Queue(path).served > 0 {
				served = append(served, path)
			}
		}
		return served
	})
}
