package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// A ceiling is the maximum of one queue on the way from a leaf to the root.
type ceiling struct {
	path        string
	limit, used resources
	room        int64
	setting     value
	derivation  string
}

// queueMax binds when the ask would take its queue, or one above it, past its maximum.
// A maximum that is the whole cluster is no limit of its own: that is cluster-full.
func queueMax(q *inquiry, v *verdict) {
	if q.is(fifoScheduler) || q.queueShortOfOther(v) {
		return
	}
	told := cmp.Or(q.told("queue_max", "queue_zero"),
		q.overheard(func(f *fact) bool { return f.State == "queue_max" && f.Queue != "" && within(q.app.queue, f.Queue) }))
	ceilings, known := q.capacityCeilings(v)
	if q.is(fairScheduler) {
		ceilings, known = q.fairCeilings(v)
	}
	tight := slices.DeleteFunc(slices.Clone(ceilings), func(c ceiling) bool { return c.room >= q.pending() })
	if len(tight) == 0 || q.run == nil {
		switch {
		case told != nil:
			q.statedCeiling(v, told)
		case !known:
			v.cannotTell("the queue's maximum is not in the input", collectFile(q.queueFile()), collectQueues)
		case len(ceilings) == 0:
			v.pass(unlimited, q.app.queue+" may use the whole cluster")
			if q.run != nil && q.cluster.mb > 0 {
				q.measureCeilings(v, []ceiling{{path: q.app.queue, limit: q.cluster, used: usedBy(q.inQueue(q.app.queue))}}, "")
			}
		default:
			nearest := slices.MinFunc(ceilings, func(a, b ceiling) int { return cmp.Compare(a.room, b.room) })
			q.measureCeilings(v, ceilings, "")
			q.passIfSure(v, nearest.room, q.say("%s uses %v of its maximum %v", nearest.path, nearest.used, nearest.limit))
		}
		return
	}

	c := slices.MinFunc(tight, func(a, b ceiling) int { return cmp.Compare(a.room, b.room) })
	q.offerHigherCeilings(v, tight)
	if c.room > 0 && told == nil {
		q.measureCeilings(v, ceilings, "")
		v.pass(c.room, q.say("%s has room for only %s under its maximum of %v", c.path, words.Plural(c.room, q.noun()), c.limit))
		return
	}
	q.measureCeilings(v, ceilings, c.path)
	q.showAsk(v)
	v.rely(c.setting)
	v.citeGrant(lastGrant(q.inQueue(c.path)))
	v.show(c.derivation, q.say("in use %v + %v = %v, above the maximum", c.used, q.ask, c.used.plus(q.ask)))
	v.hold(q.inQueue(c.path), everything)
	if told != nil {
		v.stated(told)
	}
	v.scope = c.path
	v.bind(q.say("%s is at its maximum of %v", c.path, c.limit),
		q.say("%s may hold at most %v and has %v, so %s", c.path, c.limit, c.used, q.shortfall()))
}

// measureCeilings records maxima for the picture. The ask is drawn on the one that binds.
func (q *inquiry) measureCeilings(v *verdict, ceilings []ceiling, binding string) {
	for _, c := range ceilings {
		if c.path == binding {
			v.blame(q.limit(model.LimitMaximum, c.path, c.used, q.ask, c.limit))
		} else if q.run != nil {
			v.measure(q.limit(model.LimitMaximum, c.path, c.used, resources{}, c.limit))
		}
	}
}

func (q *inquiry) queueFile() string {
	if q.is(fairScheduler) {
		return fairXML
	}
	return capacityXML
}

func (q *inquiry) capacityCeilings(v *verdict) (ceilings []ceiling, known bool) {
	if !q.is(capacityScheduler) || q.app.queue == "" || q.cluster.mb == 0 {
		return nil, false
	}
	for _, path := range lineage(q.app.queue) {
		queue := q.capacityQueue(path)
		v.use(queue.maximum.onlyMismatch())
		known = known || path == q.app.queue && !queue.maximum.unseen
		if queue.ceilingAt >= 1 && q.fits(q.cluster.down(q.minimum()), queue.ceiling) {
			continue
		}
		used := q.charged(q.inQueue(path))
		ceilings = append(ceilings, ceiling{
			path: path, limit: queue.ceiling, used: used, room: q.count(q.ask, queue.ceiling.minus(used)), setting: queue.maximum,
			derivation: q.say("maximum of %s = %s of %v = %v", path, percent(queue.ceilingAt), q.cluster, queue.ceiling),
		})
	}
	slices.Reverse(ceilings) // a child that only inherits its parent's maximum comes second
	return ceilings, known
}

func (q *inquiry) fairCeilings(v *verdict) (ceilings []ceiling, known bool) {
	for _, path := range slices.Backward(lineage(q.app.queue)) {
		limit, setting := q.fairMaximum(path)
		v.use(setting.onlyMismatch())
		known = !setting.unseen
		if !setting.isSet() || q.cluster.mb > 0 && q.fits(q.cluster, limit) {
			continue
		}
		apps := q.inQueue(path)
		c := ceiling{path: path, limit: limit, used: usedBy(apps), setting: setting}
		c.derivation = q.say("maximum of %s = %s = %v", path, setting.text, limit)
		c.room = q.count(q.ask, limit.minus(c.used))
		if !q.hasFairOf2(8) && q.fits(c.used, limit) {
			c.room++ // only what is already in use was tested, so one container may go over
		}
		if q.grantedPast(apps, limit) {
			v.mismatches = append(v.mismatches, q.say("%s limits %s to %v, but the RM granted it %v; the file is not what the RM ran", fairXML, path, limit, c.used))
			return nil, false
		}
		ceilings = append(ceilings, c)
	}
	return ceilings, known
}

// grantedPast reports whether the last grant to some applications was one that a limit would have
// refused, with no reload of the allocation file since.
func (q *inquiry) grantedPast(apps []*application, limit resources) bool {
	last, reload := lastGrant(apps), lastOf(q.logged, "allocation_file", "loaded")
	return last != nil && !q.fits(usedBy(apps).minus(last.size()), limit) && (reload == nil || reload.At < last.First)
}

// offerHigherCeilings raises, in one option, each maximum that is too low for all that is pending.
func (q *inquiry) offerHigherCeilings(v *verdict, tight []ceiling) {
	var fixes []model.Fix
	raised := map[string]float64{} // each queue's new fraction of the cluster
	for _, c := range tight {
		needed := c.used.plus(q.wanted())
		effect := fmt.Sprintf("%s then has room for %s more", c.path, words.Plural(q.pending(), q.noun()))
		if q.is(fairScheduler) {
			// The queue gets a maximum of its own, even if the file's default is what held it.
			setting := c.setting
			setting.key = c.path + "/maxResources"
			fixes = append(fixes, change(setting, fairText(c.limit.atMost(q.cluster).atLeast(needed)), effect))
			continue
		}
		if amount, absolute := absoluteAmount(c.setting.text); absolute {
			to := amount.atMost(q.cluster).atLeast(needed.up(q.minimum()))
			fixes = append(fixes, change(c.setting, fmt.Sprintf("[memory=%d,vcores=%d]", to.mb, to.vcores), effect))
			continue
		}
		parent := cmp.Or(raised[parentOf(c.path)], float64(q.capacityQueue(parentOf(c.path)).ceilingAt))
		// The margin survives 32-bit floats: the product is rounded down to a whole allocation.
		to := min(math.Ceil(q.ratio(needed.up(q.minimum()), q.cluster)/parent*100+1e-3), 100)
		raised[c.path] = parent * max(to, c.setting.float()) / 100
		if to > c.setting.float() && c.setting.float() >= 0 {
			fixes = append(fixes, change(c.setting, decimal(to), effect))
		}
	}
	v.offer(fixes...)
}

// statedCeiling reports a maximum that YARN named, where the input does not let it be worked out.
func (q *inquiry) statedCeiling(v *verdict, told *fact) {
	both := calculator{vcores: true}
	queue := cmp.Or(fullPath(told.Queue), q.app.queue)
	setting, to := q.fairElement(queue, "maxResources", ""), "more than the queue's use plus the ask"
	if limit, ok := told.amount("limit"); ok {
		v.show(both.say("maximum of %s = %v", cmp.Or(queue, "the queue"), limit))
		setting.text, setting.unseen = fairText(limit), false
		if told.State == "queue_zero" {
			v.show("a maximum of zero means none at all, not unlimited")
			to = fairText(limit.atLeast(q.cluster).atLeast(told.size()).atLeast(q.minimum()))
		}
	}
	if told.MemoryMB != nil {
		v.show(both.say("the ask for %v does not fit under it", told.size()))
	}
	v.stated(told)
	v.scope, v.standing = queue, told.State == "queue_zero"
	v.offer(change(setting, to, "the ask then fits under the queue's maximum"))
	v.bind("the queue is at its maximum", fmt.Sprintf("The ask does not fit under the maximum of %s, so %s", cmp.Or(queue, "its queue"), q.shortfall()))
}
