package analyze

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"yarnscope/internal/model"
)

const capacityPrefix = "yarn.scheduler.capacity."

// A capacityQueue is a CapacityScheduler queue with its settings resolved against the cluster.
type capacityQueue struct {
	path string
	// known is false if neither the log nor a file gives the queue's capacity.
	known               bool
	fraction, ceilingAt float32 // of the cluster
	guarantee, ceiling  resources

	capacity, maximum   value
	userPercent, factor value
	amShare             value
	dump                *fact
}

func (s *scene) capacityQueue(path string) *capacityQueue {
	c := &capacityQueue{path: path, known: path == "root", fraction: 1, ceilingAt: 1}
	for _, f := range s.logged {
		if f.Type == "queue_config" && s.queuePath(f.Queue) == path {
			c.dump = f
		}
	}
	c.capacity = c.setting(s, "capacity", "", "capacity", 100)
	c.maximum = c.setting(s, "maximum-capacity", "100", "maxCapacity", 100)
	c.userPercent = c.setting(s, "minimum-user-limit-percent", "100", "userLimit", 1)
	c.factor = c.setting(s, "user-limit-factor", "1", "userLimitFactor", 1)
	c.amShare = c.setting(s, "maximum-am-resource-percent", "0.1", "maxAMResourcePerQueuePercent", 1)
	if path != "root" && path != "" {
		c.resolve(s, s.capacityQueue(parentOf(path)))
	}
	c.guarantee = s.cluster.scaled(c.fraction)
	c.ceiling = s.cluster.scaled(c.ceilingAt).down(s.minimum())
	if amount, ok := absoluteAmount(c.capacity.text); ok {
		c.guarantee = amount.atMost(s.cluster)
	}
	if amount, ok := absoluteAmount(c.maximum.text); ok {
		c.ceiling = amount.atMost(s.cluster)
	}
	if !s.version.from(3, 1) {
		c.guarantee = s.cluster.scaledUp(c.fraction, s.minimum())
	}
	if most, _ := s.reported.queue(path).amount("effectiveMax"); most.mb > 0 {
		c.ceiling = most
		c.guarantee, _ = s.reported.queue(path).amount("effectiveMin")
	}
	return c
}

// setting reads one of a queue's settings from its dump, whose figure is multiplied by scale, else from the files.
func (c *capacityQueue) setting(s *scene, name, fallback, dumped string, scale float64) value {
	key := capacityPrefix + c.path + "." + name
	v := s.lookUp(capacityXML, key, "")
	if !v.isSet() {
		v = s.lookUp(capacityXML, capacityPrefix+name, fallback) // some have a cluster-wide value
		v.key = key
	}
	reported := c.dump != nil && c.dump.Origin == model.OriginREST
	if reported && !v.isSet() {
		if amount := c.dump.Fields[map[string]string{"capacity": "configuredMin", "maxCapacity": "configuredMax"}[dumped]]; amount != "" {
			return v.asLogged(amount, c.dump.cited())
		}
	}
	if c.dump == nil || !isNumber(c.dump.Fields[dumped]) {
		return v
	}
	// A dump is written before any node has registered, so it has no figure for weights and amounts.
	if v.isSet() && !isNumber(v.text) || v.float() == -1 && name == "maximum-capacity" {
		return v
	}
	figure := value{text: c.dump.Fields[dumped]}.float() * scale
	if figure == 0 && scale == 100 && !reported {
		return v
	}
	return v.asLogged(decimal(figure), citation{ref: c.dump.Ref, needle: dumped + " ="})
}

// resolve works out the queue's fractions of the cluster from its parent's.
func (c *capacityQueue) resolve(s *scene, parent *capacityQueue) {
	c.known, c.ceilingAt = parent.known, parent.ceilingAt
	if amount, ok := absoluteAmount(c.maximum.text); ok {
		c.ceilingAt = min(float32(amount.mb)/float32(max(s.cluster.mb, 1)), parent.ceilingAt)
	} else if isNumber(c.maximum.text) && c.maximum.float() >= 0 {
		c.ceilingAt *= float32(c.maximum.float()) / 100
	}
	weight, weighted := c.weight()
	amount, absolute := absoluteAmount(c.capacity.text)
	switch {
	case absolute:
		c.known, c.fraction = true, float32(amount.mb)/float32(max(s.cluster.mb, 1))
	case weighted:
		c.fraction = parent.fraction * float32(weight/s.siblingWeights(c.path))
	case isNumber(c.capacity.text):
		c.fraction = parent.fraction * (float32(c.capacity.float()) / 100)
	case c.path == "root.default" && c.capacity.unseen:
		c.capacity.text = "100" // as Hadoop ships it
	default:
		c.known = false
	}
	// A leaf's dump gives its fractions of the cluster even where its parents cannot be traced.
	if c.dump != nil && (c.capacity.logged || c.dump.Origin == model.OriginREST) {
		if logged := (value{text: c.dump.Fields["absoluteCapacity"]}).float(); logged > 0 {
			c.known, c.fraction = true, float32(logged)
			c.ceilingAt = cmp.Or(float32(value{text: c.dump.Fields["absoluteMaxCapacity"]}.float()), c.ceilingAt)
		}
	}
}

func (c *capacityQueue) weight() (float64, bool) {
	text, weighted := strings.CutSuffix(c.capacity.text, "w")
	if c.dump != nil && (value{text: c.dump.Fields["weight"]}).float() > 0 {
		text, weighted = c.dump.Fields["weight"], true
	}
	return value{text: text}.float(), weighted && isNumber(text)
}

func (s *scene) siblingWeights(path string) float64 {
	weights := map[string]float64{}
	for _, row := range s.byKey {
		if row.Key == capacityPrefix+row.Queue+".capacity" && parentOf(row.Queue) == parentOf(path) {
			weights[row.Queue] = value{text: strings.TrimSuffix(row.Value, "w")}.float()
		}
	}
	for _, f := range s.logged {
		if weight := (value{text: f.Fields["weight"]}).float(); f.Type == "queue_config" && weight > 0 && parentOf(f.Queue) == parentOf(path) {
			weights[f.Queue] = weight
		}
	}
	sum := 0.0
	for _, weight := range weights {
		sum += weight
	}
	return max(sum, 1e-9)
}

// absoluteAmount reads "[memory=10240,vcores=12]". A dimension that is left out is not limited.
func absoluteAmount(text string) (resources, bool) {
	inner, ok := strings.CutPrefix(text, "[")
	if !ok {
		return resources{}, false
	}
	amount := resources{unlimited, unlimited}
	for part := range strings.SplitSeq(strings.TrimSuffix(inner, "]"), ",") {
		name, figure, _ := strings.Cut(part, "=")
		figure = strings.TrimSpace(figure)
		digits := strings.TrimRight(figure, "MGTi")
		number, err := strconv.ParseInt(digits, 10, 64)
		scale, known := map[string]int64{"": 1, "Mi": 1, "Gi": 1 << 10, "Ti": 1 << 20}[figure[len(digits):]]
		if err != nil || !known {
			return resources{}, false
		}
		switch strings.TrimSpace(name) {
		case "memory", "memory-mb":
			amount.mb = number * scale
		case "vcores":
			amount.vcores = number
		}
	}
	return amount, true
}

// charged is what some applications count against queue and user limits: their containers and
// reservations. The waiting application can trade its own reservations for room, so those are left out.
func (q *inquiry) charged(apps []*application) resources {
	used := usedBy(apps)
	for _, app := range apps {
		if app != q.app && q.is(capacityScheduler) {
			used = used.plus(app.reservation.times(int64(app.reserved)))
		}
	}
	return used
}

// activeUsers returns the users of a queue who are known to be waiting, this one among them.
func (q *inquiry) activeUsers() []string {
	users := []string{q.app.user}
	for _, app := range q.inQueue(q.app.queue) {
		if (len(app.waits) > 0 || app.reserved > 0) && app.isActive() && !slices.Contains(users, app.user) {
			users = append(users, app.user)
		}
	}
	return users
}

// isActive reports whether CapacityScheduler has let the application past the AM limits.
func (a *application) isActive() bool {
	return len(a.containers) > 0 || lastOf(a.attemptSteps(), "app_activated") != nil
}

// describe says where a queue's guarantee comes from.
func (c *capacityQueue) describe(s *scene) string {
	if rounded := c.guarantee.up(s.minimum()); rounded.mb != c.guarantee.mb && c.guarantee.mb > 10*s.minMB.int() {
		return s.say("guarantee of %s = %s of %v, about %v", c.path, percent(c.fraction), s.cluster, rounded)
	}
	return s.say("guarantee of %s = %s of %v = %v", c.path, percent(c.fraction), s.cluster, c.guarantee)
}
