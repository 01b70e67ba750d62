package config

import (
	"maps"
	"slices"
	"strings"

	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/scheduler"
)

// noLimit is Java's Integer.MAX_VALUE, the default of the limits on running applications.
const noLimit = "2147483647"

// A Queue is the settings of one queue, under the scheduler in use.
type Queue struct {
	Path string
	// Guarantee is its capacity or minResources, and Maximum its maximum-capacity or maxResources.
	Guarantee, Maximum Setting
	AMShare            Setting
	RunningApps        Setting
	// Policy is its schedulingPolicy or ordering-policy.
	Policy Setting

	// Of CapacityScheduler. Dump is the line or the response in which the RM gave its settings, or nil.
	UserPercent, UserFactor Setting
	Dump                    *event.Event

	spec       scheduler.QueueSpec
	starvation *FairStarvation // worked out when first needed
}

// Queue returns the settings of the queue at a path, which need not be declared.
func (c *Config) Queue(path string) *Queue {
	q := c.queues[path]
	if q == nil {
		if c.Rules.Kind == scheduler.Fair {
			q = c.fairQueue(path)
		} else {
			q = c.CapacityQueue(path)
		}
		for _, b := range c.Bounds() {
			if _, largest := c.LargestContainer(q, b); largest < scheduler.Unlimited {
				q.spec.LargestContainer = q.spec.LargestContainer.With(b.Dimension, largest)
			}
		}
		c.queues[path] = q
	}
	return q
}

// LargestContainer returns the setting that gives a queue a largest container, and its figure in one dimension.
// That is Unlimited if there is none. It is inherited, by CapacityScheduler from 3.3.
func (c *Config) LargestContainer(q *Queue, b Bounds) (Setting, int64) {
	setting, figure := c.OwnLargestContainer(q.Path, b)
	if parent := scheduler.ParentOf(q.Path); !setting.IsSet() && parent != "" && (c.Rules.Kind == scheduler.Fair || c.Rules.LargestContainerInherited) {
		if inherited, ofParent := c.LargestContainer(c.Queue(parent), b); inherited.IsSet() || c.Rules.Kind == scheduler.Fair {
			setting, figure = inherited, ofParent
		}
	}
	if logged, known := q.Dump.Bound("maximumAllocation"); known && logged.Get(b.Dimension) < b.Maximum.Int() && !c.isLargestContainerProposed() {
		if logged.Get(b.Dimension) != figure { // a setting that agrees is the one to change
			setting = c.QueueSetting(q.Path, b.QueueKey, "").AsLogged(Whole(logged.Get(b.Dimension)), q.Dump.CiteField("maximumAllocation"))
		}
		figure = logged.Get(b.Dimension)
	}
	return setting, figure
}

// OwnLargestContainer is what the files give the queue itself. CapacityScheduler's maximum-allocation outranks its keys for one dimension.
func (c *Config) OwnLargestContainer(path string, b Bounds) (Setting, int64) {
	all := c.QueueSetting(path, "maximum-allocation", "")
	if c.Rules.Kind == scheduler.Fair {
		all = c.FairElement(path, "maxContainerAllocation", "")
	}
	if all.IsSet() || c.Rules.Kind == scheduler.Fair {
		return all, FigureIn(all, b.Dimension)
	}
	one := c.QueueSetting(path, b.QueueKey, "")
	if !one.IsNumber() || one.Int() <= 0 {
		return one, scheduler.Unlimited
	}
	return one, one.Int()
}

// UserRunningApps returns the limit on the applications that a user may run at once, in all queues.
func (c *Config) UserRunningApps(user string) Setting {
	setting, known := c.userLimits[user]
	if known {
		return setting
	}
	if c.Rules.Kind == scheduler.Fair {
		setting = c.FairSetting("", "user."+user+".maxRunningApps", "userMaxAppsDefault", noLimit)
	} else {
		setting = firstSet(c.QueueSetting("user."+user, "max-parallel-apps", noLimit), c.QueueSetting("user", "max-parallel-apps", noLimit))
	}
	c.userLimits[user] = setting
	return setting
}

// PathOf turns a queue's logged name into its path. CapacityScheduler often logs only the last part.
// The path is empty, as for a queue that is not known, if several leaves have that name.
func (c *Config) PathOf(name string) string {
	if name == "" || scheduler.Within(name, scheduler.Root) || c.Rules.Kind != scheduler.Capacity {
		return scheduler.FullPath(name)
	}
	paths := slices.DeleteFunc(slices.Clone(c.named(scheduler.LeafName(name))), func(path string) bool {
		return !strings.HasSuffix(path, "."+name)
	})
	if len(paths) > 1 { // an application runs in a leaf
		paths = slices.DeleteFunc(paths, func(path string) bool { return c.QueueSetting(path, "queues", "").IsSet() })
		if len(paths) != 1 {
			return ""
		}
	}
	if len(paths) == 1 {
		return paths[0]
	}
	return scheduler.FullPath(name)
}

// named returns the paths that end in a name: those that the RM logged, else those that the files declare, else those that they mention.
func (c *Config) named(leaf string) []string {
	if c.byLeafName != nil {
		return c.byLeafName[leaf]
	}
	logged, declared, mentioned := maps.Clone(c.Setup.paths), map[string]bool{}, map[string]bool{}
	for name := range c.Setup.dumps {
		if scheduler.Within(name, scheduler.Root) {
			logged[name] = true
		}
	}
	for _, row := range c.byID {
		if row.Home != CapacityXML || row.Queue == "" {
			continue
		}
		mentioned[row.Queue] = true
		if row.Key == CapacityPrefix+row.Queue+".queues" {
			for _, child := range SplitList(row.Value) {
				declared[row.Queue+"."+child] = true
			}
		}
	}
	c.byLeafName = map[string][]string{}
	for _, paths := range []map[string]bool{mentioned, declared, logged} {
		found := map[string][]string{}
		for path := range paths {
			found[scheduler.LeafName(path)] = append(found[scheduler.LeafName(path)], path)
		}
		maps.Copy(c.byLeafName, found)
	}
	return c.byLeafName[leaf]
}

// Children lists the queues that the files, or the RM, put directly under one.
func (c *Config) Children(parent string) []string {
	if c.children == nil {
		c.children = map[string][]string{}
		for _, path := range c.pathsWithoutLists() {
			c.children[scheduler.ParentOf(path)] = append(c.children[scheduler.ParentOf(path)], path)
		}
	}
	paths := slices.Clone(c.children[parent])
	if c.Rules.Kind != scheduler.Fair {
		for _, name := range c.QueueSetting(parent, "queues", "").List() {
			paths = append(paths, parent+"."+name)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// pathsWithoutLists returns the queues that are declared one by one, and not in a list of their parent's.
func (c *Config) pathsWithoutLists() []string {
	if c.Rules.Kind != scheduler.Fair {
		return slices.Collect(maps.Keys(c.dumpsByPath()))
	}
	paths := slices.Collect(maps.Keys(c.Setup.fairQueues))
	for _, row := range c.byID {
		if row.Home == FairXML && row.Key == "queue" {
			paths = append(paths, row.Queue)
		}
	}
	return paths
}

// Tree lists the declared queues, each before those under it, and then those of them that take applications.
func (c *Config) Tree() (all, leaves []string) {
	var visit func(string)
	visit = func(path string) {
		all = append(all, path)
		children := c.Children(path)
		if len(children) == 0 && path != scheduler.Root && !c.CreatesQueues(path) {
			leaves = append(leaves, path)
		}
		for _, child := range children {
			visit(child)
		}
	}
	visit(scheduler.Root)
	return all, leaves
}

// CreatesQueues reports whether a queue is a parent whose children come into being as they are used.
func (c *Config) CreatesQueues(path string) bool {
	if c.Rules.Kind == scheduler.Fair {
		return c.FairElement(path, "queue", "").Text == "parent"
	}
	return c.ownSetting(path, "auto-create-child-queue.enabled", "").IsTrue() || c.ownSetting(path, flexiblePrefix+"enabled", "").IsTrue()
}
