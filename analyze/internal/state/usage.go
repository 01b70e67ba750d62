package state

import (
	"maps"
	"math"
	"slices"

	"yarnscope/analyze/internal/scheduler"
)

// Usage is the sums over some applications: those of the cluster, of a queue, of a user, or of a user in a queue.
type Usage struct {
	// Applications are in the order of submission. Holding are those that have containers or count against an AM limit.
	Applications, Holding []*Application
	// Working are those whose newest container is a worker's, and in the partition.
	Working []*Application
	Sums
	// Of a queue: its users who wait for something, and what they are charged.
	ActiveUsers   int64
	ActiveCharged scheduler.Resources
	activeWeight  int64 // in thousandths, so that sums come back to zero

	// largestAsk is at least as large as any container that they wait for.
	largestAsk scheduler.Resources
	// These are worked out when first needed, and kept for as long as they hold.
	lastServed *Application
	holders    map[scheduler.Dimension]Holders
}

// Sums are what each application adds to a Usage.
type Sums struct {
	Used scheduler.Resources
	// Charged is what counts against a queue's maximum and a user's limit. CapacityScheduler adds reservations.
	Charged scheduler.Resources
	AMs     scheduler.Resources // what counts against an AM limit

	// These count applications.
	WithAMCharged int64 // that count against an AM limit
	WithAM        int64 // whose AM has its container
	Running       int64 // that have any container
	Launchers     int64 // of those running
	Active        int64
	Waiting       int64 // for anything, if only to be activated
	EverActivated int64
	served        int64 // whose newest container is in the partition
}

func (s *Sums) add(o Sums, sign int64) {
	s.Used, s.Charged, s.AMs = s.Used.Plus(o.Used.Times(sign)), s.Charged.Plus(o.Charged.Times(sign)), s.AMs.Plus(o.AMs.Times(sign))
	s.WithAMCharged += sign * o.WithAMCharged
	s.WithAM += sign * o.WithAM
	s.Running += sign * o.Running
	s.Launchers += sign * o.Launchers
	s.Active += sign * o.Active
	s.Waiting += sign * o.Waiting
	s.EverActivated += sign * o.EverActivated
	s.served += sign * o.served
}

// A contribution is how an application stands in the sums.
type contribution struct {
	Sums
	listed, holding, working, reserving bool
	servedAt                            int64
	largestAsk                          scheduler.Resources
}

// accounts are kept up to date one application at a time, so that no judgement has to go over them all.
type accounts struct {
	all       Usage
	queues    map[string]*Usage
	users     map[[2]string]*Usage // by queue and user; the queue is empty for all of them
	reserving []*Application
	// holdingIn counts the applications that are Holding, by their own queue.
	holdingIn map[string]int64
	// These list, by parent, the queues that have applications and those that are served. They are worked out when first needed.
	activeChildren, servedChildren map[string][]string
}

func newAccounts() accounts {
	return accounts{queues: map[string]*Usage{}, users: map[[2]string]*Usage{}, holdingIn: map[string]int64{}}
}

var nobody = new(Usage)

func usageIn[K comparable](usages map[K]*Usage, key K) *Usage {
	if usage := usages[key]; usage != nil {
		return usage
	}
	return nobody
}

// All returns the usage of the whole cluster.
func (c *Cluster) All() *Usage { return &c.all }

// Queue returns the usage of a queue, with all that are under it.
func (c *Cluster) Queue(path string) *Usage { return usageIn(c.queues, path) }

// UserIn returns the usage of a user in a leaf queue.
func (c *Cluster) UserIn(path, user string) *Usage {
	if path == "" {
		return nobody
	}
	return usageIn(c.users, [2]string{path, user})
}

// User returns the usage of a user in all queues.
func (c *Cluster) User(user string) *Usage { return usageIn(c.users, [2]string{"", user}) }

// Reserving lists the applications that have reservations.
func (c *Cluster) Reserving() []*Application { return c.reserving }

// ActiveQueues lists the queues that have applications, with all that are above them.
func (c *Cluster) ActiveQueues() []string { return slices.Sorted(maps.Keys(c.queues)) }

// AMCharge is what an application counts against an AM limit. CapacityScheduler counts an AM from its activation,
// and its size is not logged until it is placed.
func (c *Cluster) AMCharge(app *Application) scheduler.Resources {
	if label, _ := c.AMLabel(app); label != c.Partition() {
		return scheduler.Resources{}
	}
	if app.AM != nil {
		return app.AM.Size.Resources
	}
	if c.Model.Kind == scheduler.Capacity && app.IsActive() {
		return c.Model.Minimum
	}
	return scheduler.Resources{}
}

// ChargedReservations is the part of an application's charge that is reserved, and not allocated.
func (c *Cluster) ChargedReservations(app *Application) scheduler.Resources {
	if c.Model.Kind == scheduler.Capacity && app.Reservations > 0 && c.asksHere(app) {
		return app.Reserved()
	}
	return scheduler.Resources{}
}

func (c *Cluster) contributionOf(app *Application) contribution {
	if app.gone {
		return contribution{}
	}
	am := c.AMCharge(app)
	part := contribution{listed: true, holding: app.held > 0 || am.MB > 0, reserving: app.Reservations > 0 && c.asksHere(app), Sums: Sums{
		Used: app.Used, Charged: app.Used.Plus(c.ChargedReservations(app)), AMs: am,
		WithAMCharged: one(am.MB > 0), WithAM: one(app.AM != nil), Running: one(app.held > 0), Launchers: one(app.held > 0 && app.IsLauncher()),
		Active: one(app.IsActive()), Waiting: one(len(app.Waits) > 0 || app.Reservations > 0), EverActivated: one(app.everActivated),
	}}
	if newest := c.NewestHere(app); newest != nil {
		part.served, part.servedAt, part.working = 1, newest.AllocatedAt, !newest.IsAM
	}
	for _, w := range app.Waits {
		part.largestAsk = part.largestAsk.AtLeast(w.Size.Resources)
	}
	return part
}

func one(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// count replaces an application's contribution to the sums.
func (c *Cluster) count(app *Application) {
	app.changed, app.ReservationSize = false, c.reservationSize(app)
	before, after := app.counted, c.contributionOf(app)
	if before == after {
		return
	}
	app.counted = after
	c.reserving = setListed(c.reserving, app, before.reserving, after.reserving)
	c.all.replace(app, before, after)
	replaceIn(c.users, [2]string{"", app.User}, app, before, after)
	if app.Queue == "" {
		return
	}

	queues := len(c.queues)
	for path := app.Queue; path != ""; path = scheduler.ParentOf(path) {
		replaceIn(c.queues, path, app, before, after)
	}
	if len(c.queues) != queues {
		c.fairShares, c.activeChildren = nil, nil
	}
	if before.served != after.served {
		c.servedChildren = nil
	}
	if c.holdingIn[app.Queue] += one(after.holding) - one(before.holding); c.holdingIn[app.Queue] == 0 {
		delete(c.holdingIn, app.Queue)
	}
	leaf, weight := c.queues[app.Queue], int64(math.Round(c.Config.WeightOf(app.Queue, app.User)*1000))
	leaf.countUser(c.UserIn(app.Queue, app.User), weight, -1)
	replaceIn(c.users, [2]string{app.Queue, app.User}, app, before, after)
	leaf.countUser(c.UserIn(app.Queue, app.User), weight, +1)
}

// isActiveUser reports whether a user's applications in a queue make that user one of those who share it: one is active,
// and one waits, which may be another. It follows UsersManager.activateApplication.
func (u *Usage) isActiveUser() bool { return u.Active > 0 && u.Waiting > 0 }

func (u *Usage) countUser(user *Usage, weight, sign int64) {
	if u != nil && user.isActiveUser() {
		u.activeWeight += sign * weight
		u.ActiveUsers, u.ActiveCharged = u.ActiveUsers+sign, u.ActiveCharged.Plus(user.Charged.Times(sign))
	}
}

func replaceIn[K comparable](usages map[K]*Usage, key K, app *Application, before, after contribution) {
	if usages[key] == nil {
		usages[key] = new(Usage)
	}
	usages[key].replace(app, before, after)
	if len(usages[key].Applications) == 0 {
		delete(usages, key)
	}
}

func (u *Usage) replace(app *Application, before, after contribution) {
	u.add(before.Sums, -1)
	u.add(after.Sums, +1)
	u.Applications = setListed(u.Applications, app, before.listed, after.listed)
	u.Holding = setListed(u.Holding, app, before.holding, after.holding)
	u.Working = setListed(u.Working, app, before.working, after.working)
	u.largestAsk = u.largestAsk.AtLeast(after.largestAsk)
	if before.Used != after.Used || before.AMs != after.AMs || before.holding != after.holding {
		clear(u.holders)
	}
	if app == u.lastServed && (after.served == 0 || after.servedAt < before.servedAt) {
		u.lastServed = nil
	} else if u.lastServed != nil {
		u.noteServed(app)
	}
}

// setListed adds an application to a list in the order of submission, or takes it off.
func setListed(list []*Application, app *Application, was, is bool) []*Application {
	if was == is {
		return list
	}
	i, _ := slices.BinarySearchFunc(list, app, byID)
	if is {
		return slices.Insert(list, i, app)
	}
	return slices.Delete(list, i, i+1)
}

// Newest returns the container that was allocated last of those that are held, or nil.
func (u *Usage) Newest() (newest *Container) {
	for _, app := range u.Holding {
		if c := app.Newest(); c != nil && (newest == nil || c.AllocatedAt >= newest.AllocatedAt) {
			newest = c
		}
	}
	return newest
}

// Ahead counts, up to a bound, the applications that run or that were submitted before one. That one need not be among them.
func (u *Usage) Ahead(app *Application, bound int64) int64 {
	ahead := u.WithAM
	for _, other := range u.Applications {
		if ahead >= bound || !other.IsAheadOf(app) && other.AM == nil && app.ID != "" {
			break
		}
		if other.AM == nil && other != app {
			ahead++
		}
	}
	return ahead
}

// IsAheadOf reports whether an application was submitted before another. One with no id is taken to be the newest.
func (a *Application) IsAheadOf(other *Application) bool {
	return a != other && (other.ID == "" || byID(a, other) < 0)
}
