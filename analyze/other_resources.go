package analyze

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// A supply is what the nodes have of one resource type beyond memory and vcores, such as GPUs,
// set against an ask for it. The gates turn to these where memory and vcores would let the ask pass.
type supply struct {
	name                 string
	each                 int64 // that one container asks for
	total, free, largest int64
	slots                int64 // containers that fit on single nodes, in every dimension
	ask                  *fact
	roomiest             *node
}

// askedOthers returns the line that gives the ask's other resource types, or nil if it has none.
func (q *inquiry) askedOthers() *fact {
	for _, f := range slices.Backward(slices.Concat(q.words, q.notices)) {
		if f.Fields["size_other"] != "" && f.Type != "grant" && f.Type != "register_response" && f.size().mb == q.asked.mb {
			return f
		}
	}
	return nil
}

func (f *fact) other(field, name string) int64 {
	if f == nil {
		return 0
	}
	return model.OtherResources(f.Fields[field])[name]
}

func (a *application) holdsOther(name string) (held int64) {
	for _, c := range a.containers {
		held += model.OtherResources(c.Other)[name]
	}
	return held
}

// supplies lists the ask's other resource types, if the scheduler counts them and the nodes are known.
func (q *inquiry) supplies() (supplies []supply) {
	ask := q.askedOthers()
	if ask == nil || !q.vcores || !q.knowsNodes() || q.unseenNodes ||
		slices.ContainsFunc(q.usableNodes(), func(n *node) bool { return n.registration == nil }) {
		return nil
	}
	wanted := model.OtherResources(ask.Fields["size_other"])
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		s := supply{name: name, each: wanted[name], ask: ask}
		used := map[*node]int64{}
		for c, n := range q.hosts {
			used[n] += model.OtherResources(c.Other)[name]
		}
		for _, n := range q.usableNodes() {
			size := n.registration.other("size_other", name)
			free := max(size-used[n]-n.registration.other("used_other", name), 0) // a reply gives the node's use itself
			if size >= s.largest {
				s.largest, s.roomiest = size, n
			}
			s.total, s.free = s.total+size, s.free+free
			s.slots += min(free/s.each, q.count(q.ask, n.free()))
		}
		supplies = append(supplies, s)
	}
	return supplies
}

// aboveLargestOther binds max-allocation if YARN refused the ask for another resource type, or no node has that much of it.
func (q *inquiry) aboveLargestOther(v *verdict, refusal *fact) bool {
	supplies := q.supplies()
	if refusal != nil {
		supplies = nil
		asked := model.OtherResources(refusal.Fields["size_other"])
		for _, name := range slices.Sorted(maps.Keys(asked)) {
			supplies = append(supplies, supply{name: name, each: asked[name], largest: refusal.other("limit", name), ask: refusal})
		}
	}
	i := slices.IndexFunc(supplies, func(s supply) bool { return s.each > s.largest })
	if i < 0 {
		return false
	}
	s := supplies[i]
	v.standing, v.scope = true, s.name
	if v.cite(s.ask.cited()); refusal != nil {
		v.stated(refusal)
	} else {
		v.cite(s.roomiest.registration.cited())
	}
	v.show(fmt.Sprintf("asked %d of %s > largest container %d", s.each, s.name, s.largest))
	if configured := refusal.other("configured", s.name); configured > 0 && configured < s.each {
		v.offer(change(value{file: yarnSite, key: "yarn.resource-types." + s.name + ".maximum-allocation", text: itoa(configured)}, itoa(s.each), "the scheduler then accepts the ask"))
	} else {
		v.offer(s.more(fmt.Sprintf("at least %d on one node", s.each)))
	}
	if s.largest > 0 {
		v.offer(advice("the "+s.name+" of each "+q.noun(), itoa(s.largest), applyResubmit, "the ask is then within the largest container"))
	}
	v.bind("the ask is above the largest container",
		fmt.Sprintf("Each %s asks for %d of %s, and the largest container has %d, so it can never be granted", q.noun(), s.each, s.name, s.largest))
	return true
}

func (s supply) more(to string) model.Fix {
	return advice("the "+s.name+" that the nodes offer", to, applyRestartNM,
		"set in node-resources.xml, or found by yarn.nodemanager.resource-plugins, if the hardware has it")
}

// shortOfOther binds if the nodes have room in memory and vcores, and another resource type keeps the ask off them.
// The caller says which is its case: that there is enough of that type in total, or that there is not.
func (q *inquiry) shortOfOther(v *verdict, enoughInTotal bool) (short bool) {
	supplies := q.supplies()
	i := slices.IndexFunc(supplies, func(s supply) bool { return s.slots == 0 })
	if i < 0 || q.slots(q.ask) == 0 {
		return false
	}
	s := supplies[i]
	if s.free >= s.each != enoughInTotal {
		return true
	}
	if enoughInTotal && len(q.unplaced) > 0 {
		v.suspect("the nodes of some containers were not logged; they are taken to be spread evenly")
	}
	q.showAsk(v)
	v.scope = s.name
	v.cite(s.ask.cited(), s.roomiest.registration.cited())
	v.show(fmt.Sprintf("%s: %d - %d in use = %d free, and one %s needs %d", s.name, s.total, s.total-s.free, s.free, q.noun(), s.each))
	v.hold(q.where(func(a *application) bool { return a.holdsOther(s.name) > 0 }), everything)
	v.offer(s.more(fmt.Sprintf("room for %s more, of %d each", words.Plural(q.pending(), q.noun()), s.each)))
	v.offer(stopHolders)
	if enoughInTotal {
		v.bind("no node has enough "+s.name, fmt.Sprintf("%d of %s %s free in total, but no one node has %d and room for the rest of the ask, so %s",
			s.free, s.name, isAre(s.free), s.each, q.shortfall()))
	} else {
		v.bind("too little "+s.name+" is free", fmt.Sprintf("The cluster has %d of %s free and one %s needs %d, so %s", s.free, s.name, q.noun(), s.each, q.shortfall()))
	}
	return true
}

// queueShortOfOther binds queue-max if the queue, or one above it, is at its maximum of another resource type.
func (q *inquiry) queueShortOfOther(v *verdict) bool {
	for _, s := range q.supplies() {
		for _, path := range lineage(q.app.queue) {
			limit, setting := q.otherMaximum(path, s)
			used := int64(0)
			for _, app := range q.inQueue(path) {
				used += app.holdsOther(s.name)
			}
			if limit >= s.total || used+s.each <= limit {
				continue
			}
			v.rely(setting)
			v.cite(s.ask.cited())
			v.show(fmt.Sprintf("maximum of %s = %s = %d of %s", path, setting.text, limit, s.name), fmt.Sprintf("in use %d + %d = %d, above the maximum", used, s.each, used+s.each))
			v.hold(q.inQueue(path), everything)
			v.offer(change(setting, fmt.Sprintf("a value that allows %d of %s", used+s.each*q.pending(), s.name), path+" then has room for what waits"))
			v.scope = path
			v.bind(path+" is at its maximum of "+s.name, fmt.Sprintf("%s may hold at most %d of %s and has %d, so %s", path, limit, s.name, used, q.shortfall()))
			return true
		}
	}
	return false
}

// otherMaximum is the amount that a queue's maximum names for a type, else under CapacityScheduler its share of all there is.
func (q *inquiry) otherMaximum(path string, s supply) (int64, value) {
	queue := q.capacityQueue(path)
	setting, limit := queue.maximum, int64(float64(s.total)*float64(queue.ceilingAt))
	if q.is(fairScheduler) {
		setting = q.fairSetting(path, "maxResources", "queueMaxResourcesDefault", "")
	}
	if !isNumber(setting.text) || !setting.isSet() {
		limit = s.total
	}
	if named := regexp.MustCompile(regexp.QuoteMeta(s.name) + `\s*=\s*(\d+)\s*(?:[,\]]|$)`).FindStringSubmatch(setting.text); named != nil {
		limit = value{text: named[1]}.int()
	}
	return limit, setting
}
