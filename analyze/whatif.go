package analyze

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// byHand stands for the source of what the user gave on the command line. It is set, and quotes no line.
var byHand = []uint64{0}

// latest returns the cluster as the input leaves it. Its applications cost several queries, so they must be asked for.
func (d database) latest(ctx context.Context, known *survey, withApplications bool) (*scene, error) {
	logged, err := d.lastLogged(ctx, known, withApplications)
	if err != nil || len(known.replies) == 0 {
		return logged, err
	}
	v := known.viewAround(&known.replies[len(known.replies)-1])
	if logged.knowsNodes() && !logged.unseenNodes {
		if logged.version.major == 0 && v.info != nil {
			logged.version = parseVersion(v.info.Fields["version"])
		}
		return logged, nil
	}
	if err := d.fill(ctx, []view{v}); err != nil {
		return nil, err
	}
	return sceneOf(v, known.files.at(endOfInput), slices.DeleteFunc(logged.logged, func(line *fact) bool { return !isSetup(line) })), nil
}

func (d database) lastLogged(ctx context.Context, known *survey, withApplications bool) (*scene, error) {
	if len(known.Runs) == 0 {
		return new(history).sceneAt(endOfInput, known), nil
	}
	last, h := known.Runs[len(known.Runs)-1], new(history)
	var err error
	if withApplications {
		h, err = d.history(ctx, known, []probe{{&study{wait: &wait{Until: last.Last}}, last.Last}})
	} else {
		err = d.ask(ctx, &h.state, factColumns, "cluster_state", parameters{"moments": []int64{last.Last}, "run_starts": []int64{last.Started}})
		h.orderState()
	}
	if err != nil {
		return nil, err
	}
	return h.sceneAt(last.Last, known), nil
}

// under returns the scene as it would be with other files and, if one is given, another version of
// Hadoop. In a diagnosis the log outranks the files; here it only fills in what they do not set.
func (s *scene) under(f files, hadoop string) *scene {
	next := *s
	next.paths = nil
	next.logged = slices.DeleteFunc(slices.Clone(s.logged), func(line *fact) bool {
		return line.Type == "allocation_file" || line.Type == "element_ignored" && hadoop != "" ||
			(line.Type == "queue_config" || line.Type == "queue_path") && f.given[capacityXML]
	})
	f.byKey = maps.Collect(maps.All(f.byKey))
	for _, v := range []value{s.scheduler, s.calculatorClass, s.minMB, s.minVCores, s.maxMB, s.maxVCores} {
		if v.logged && f.byKey[v.key] == nil {
			f.byKey[v.key] = &settingRow{Ref: v.source.ref, Key: v.key, Value: v.text, File: v.file}
		}
	}
	if s.reported != nil && s.vcores && !s.countsVCores() && f.byKey[keyCalculator] == nil { // the replies show what no setting does
		f.byKey[keyCalculator] = &settingRow{Ref: byHand, Key: keyCalculator, Value: dominantCalculator, File: capacityXML}
	}
	next.settings = readSettings(f, []*fact{{Type: "rm_start", Fields: map[string]string{"version": cmp.Or(hadoop, s.version.text)}}})
	next.vcores = next.countsVCores()
	return &next
}

// idle returns the scene with the given nodes and nothing running on them.
func (s *scene) idle(nodes []*node) *scene {
	next := &scene{settings: s.settings, at: s.at, run: &run{Started: 1}, byID: map[string]*application{}, hosts: map[*container]*node{}}
	next.vcores = s.vcores
	next.logged = slices.DeleteFunc(slices.Clone(s.logged), func(line *fact) bool { return !isSetup(line) })
	for _, n := range nodes {
		next.nodes = append(next.nodes, &node{id: n.id, size: n.size, state: nodeRunning, registration: n.registration})
		next.cluster = next.cluster.plus(n.size)
	}
	return next
}

// suppose returns the inquiry of an application that does not exist, on a copy of the scene that it may fill.
func (s *scene) suppose(queue, user string) *inquiry {
	next := *s
	next.nodes, next.hosts = nil, map[*container]*node{}
	copies := map[*node]*node{}
	for _, n := range s.nodes {
		copies[n] = new(*n)
		next.nodes = append(next.nodes, copies[n])
	}
	for c, n := range s.hosts {
		next.hosts[c] = copies[n]
	}
	app := &application{id: "the new application", queue: queue, user: user}
	next.apps = append(slices.Clone(s.apps), app)
	return &inquiry{scene: &next, app: app}
}

// request makes a supposed application wait for containers, having been told the largest that it may ask for.
func (q *inquiry) request(kind string, size resources, count int64) {
	q.wait = &wait{Kind: kind, Pending: count, Since: q.at, Until: q.at, InRMLog: true, MemoryMB: &size.mb, VCores: &size.vcores}
	q.app.waits = []*wait{q.wait}
	q.resize(size)
	largest := q.largestContainer()
	q.words = []*fact{{Type: "register_response", MemoryMB: &largest.mb, VCores: &largest.vcores}}
}

// grant gives a supposed application some of what it waits for, spread over the nodes as heartbeats would.
func (q *inquiry) grant(count int64) {
	open := q.usableNodes()
	slices.SortStableFunc(open, func(a, b *node) int { return q.compare(b.free(), a.free()) })
	for count > 0 && len(open) > 0 {
		open = slices.DeleteFunc(open, func(n *node) bool { return !q.fits(q.ask, n.free()) })
		for _, n := range open[:min(int64(len(open)), count)] {
			c := &container{Application: q.app.id, Node: n.id, MemoryMB: new(q.ask.mb), VCores: new(q.ask.vcores), IsAM: q.forAM()}
			n.used, n.surelyUsed, q.hosts[c] = n.used.plus(q.ask), n.surelyUsed.plus(q.ask), n
			q.app.containers, q.app.used = append(q.app.containers, c), q.app.used.plus(q.ask)
			q.wait.Pending, q.wait.Granted, count = q.wait.Pending-1, q.wait.Granted+1, count-1
		}
	}
}

// largestContainer is the least of the scheduler's maximum, the queue's and the largest node, of those that are known.
func (q *inquiry) largestContainer() resources {
	largest, _ := q.largestNode()
	limits := [2]int64{unlimited, unlimited}
	for i, d := range q.dimensions() {
		if !d.maximum.unseen {
			limits[i] = d.maximum.int()
		}
		if own := q.queueMaximum(d); own.isSet() && own.int() > 0 && !q.version.before(2, 7) {
			limits[i] = min(limits[i], own.int())
		}
		if node := d.of(largest); node > 0 && (i == 0 || q.vcores || !q.version.before(2, 7)) {
			limits[i] = min(limits[i], node)
		}
	}
	if q.is(fifoScheduler) && q.version.before(2, 7) {
		limits[1] = 1
	}
	return resources{limits[0], limits[1]}
}
