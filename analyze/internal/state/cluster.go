// Package state is the cluster at one moment: its nodes, its applications and what each queue and user holds.
// The RM's log moves it forward event by event; REST responses and proposals fill it directly.
package state

import (
	"cmp"
	"slices"

	"yarnscope/analyze/internal/config"
	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/scheduler"
)

// Coverage says what the input shows of a cluster. What it does not show is unknown, not zero.
type Coverage struct {
	// RM is false if there is neither an RM's log nor a response about nodes or queues.
	RM bool
	// AllNodes means that the input lists every node: the log has the RM's start, or a response is whole.
	AllNodes bool
	// UnseenNodes means that the RM's total includes nodes that the input does not describe.
	UnseenNodes bool
	// NodeSizes means that there are usable nodes, and the size of each is known.
	NodeSizes bool
	// OtherDimensions means that those sizes hold the dimensions beyond memory and vcores.
	OtherDimensions bool
	// AllUse means that everything in use is accounted for. If not, use is a lower bound:
	// enough to show that a limit binds, and not to rule one out.
	AllUse bool
	// Total means that the RM gave the size of the cluster.
	Total bool
}

// KnowsEveryNode reports whether what fits on the nodes can be worked out.
func (c Coverage) KnowsEveryNode() bool { return c.NodeSizes && !c.UnseenNodes }

// A Cluster is the state at one moment, with the use and the limits of one partition. Only this package changes it.
type Cluster struct {
	At       int64
	Config   *config.Config
	Model    *scheduler.Model
	Coverage Coverage
	// Reported is what the scheduler says of its own limits. It is nil unless the state is from responses.
	Reported *Reported

	// Nodes are by id. The Usable ones run, in this partition.
	Nodes, Usable []*Node
	// LargestNode has the most that any usable node offers in each dimension, and Largest is the one with most memory.
	LargestNode scheduler.Resources
	Largest     *Node

	// Overheard are the last diagnostics of each kind that the RM logged without naming an application, oldest first.
	Overheard []*event.Event

	// partitions are the same cluster, each with the sums of its own, by label. One is made when first needed.
	partitions map[string]*Cluster

	nodes map[string]*Node
	// draining nodes are being decommissioned. usableSize is that of the Usable ones.
	draining     []*Node
	usableSize   scheduler.Resources
	byHost       map[string][]*Node
	applications map[string]*Application
	serial       int // of the last application that was added
	accounts
	// unplaced counts, by size, the containers whose node is not known. unsized counts those whose size is not.
	unplaced map[scheduler.Resources]int
	unsized  int
	logged   loggedUse

	// What has changed since the cluster was last settled.
	changed      []*Application
	nodesChanged bool
	cache        cache
	fairShares   *scheduler.FairShares
}

// A cache holds what is worked out when first needed, until anything changes.
type cache struct {
	room      *room
	borrowers map[scheduler.Dimension]*Borrower
	lines     map[string]*Line
}

// remember returns what a map has for a key, and works that out the first time.
func remember[Key comparable, Value any](kept *map[Key]Value, key Key, workOut func() Value) Value {
	value, known := (*kept)[key]
	if !known {
		value = workOut()
		if *kept == nil {
			*kept = map[Key]Value{}
		}
		(*kept)[key] = value
	}
	return value
}

// New returns a cluster of which only the settings are known.
func New(settings *config.Config) *Cluster {
	c := &Cluster{Config: settings, nodes: map[string]*Node{}, applications: map[string]*Application{}, nodesChanged: true}
	c.partitions = map[string]*Cluster{settings.Partition: c}
	c.settle()
	return c
}

// Total is the size of the partition, or zero if that is not known.
func (c *Cluster) Total() scheduler.Resources { return c.Model.Calculator.Total }

// Calculator compares resources as the scheduler does.
func (c *Cluster) Calculator() scheduler.Calculator { return c.Model.Calculator }

// Application returns the one in the scheduler with an id, or nil.
func (c *Cluster) Application(id string) *Application { return c.applications[id] }

func (c *Cluster) configure(settings *config.Config) {
	c.Config, c.nodesChanged = settings.In(c.Partition()), true
}

// settle brings the sums up to date with what has changed.
func (c *Cluster) settle() {
	c.cache = cache{}
	if c.nodesChanged {
		c.recount(c.settleNodes())
	}
	// The RM shrinks a draining node to what is in use on it. It follows AbstractYarnScheduler.nodeUpdate.
	if total := c.usableSize.Plus(c.drainingUse()); len(c.draining) > 0 && total != c.Total() {
		c.Model, c.fairShares = c.Config.Model(total), nil
	}
	for _, app := range c.changed {
		c.count(app)
	}
	c.changed, c.nodesChanged = c.changed[:0], false
}

// recount works out everything anew, as settings and nodes decide where containers count.
func (c *Cluster) recount(total scheduler.Resources) {
	c.Model, c.fairShares, c.usableSize = c.Config.Model(total), nil, total
	apps := slices.Concat(c.all.Applications, c.changed)
	c.accounts, c.unplaced, c.unsized, c.changed = newAccounts(), map[scheduler.Resources]int{}, 0, nil
	slices.SortFunc(apps, byID)
	for _, app := range slices.Compact(apps) {
		app.counted, app.Used, app.changed = contribution{}, scheduler.Resources{}, false
		if app.gone {
			continue
		}
		c.resolveQueue(app)
		c.touch(app)
		for container := range app.Containers() {
			c.place(app, container, +1)
		}
	}
}

// byID orders applications as they were submitted. The number in an id grows longer after 9999.
func byID(a, b *Application) int {
	if a.proposed != b.proposed { // it comes after all that exist
		return cmp.Compare(a.serial, b.serial)
	}
	return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID), cmp.Compare(a.serial, b.serial))
}
