package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"yarnscope/internal/model"
)

// maxSteps bounds the grants, and the waits, that a picture draws over time.
const maxSteps = 24

// A sketch is the few figures that an answer keeps of its scene, which is too large to keep
// until it is known which answers are shown.
type sketch struct {
	model.Picture
	isWait  bool
	pending int64
	askedAt int64   // when the last of the containers was asked for, or zero
	grants  []grant // those before the wait, if the scene has them all
}

// A grant is the moment at which the count of containers granted reached a figure.
type grant struct{ at, count int64 }

// sketchRefusal notes the limit that something other than a wait ran into, if it has figures.
func (q *inquiry) sketchRefusal(v *verdict) *sketch {
	if len(v.limits) == 0 {
		return nil
	}
	return &sketch{Picture: model.Picture{Noun: q.noun(), Sized: true, Limits: v.limits}}
}

// sketchWait notes what the gates measured, of which the one at index binding is the cause.
func (q *inquiry) sketchWait(all []judged, binding int) *sketch {
	s := &sketch{isWait: true, pending: q.wait.Pending, Picture: model.Picture{
		Application: q.app.id, Noun: q.noun(), Ask: model.Size{MemoryMB: q.ask.mb, VCores: q.ask.vcores},
		Sized: q.sized && q.sizeGuess == "", Partial: q.run != nil && !q.complete(),
	}}
	if q.at < endOfInput {
		s.At = timeOf(q.at)
	}
	if q.sizeGuess != "" {
		s.Ask = model.Size{MemoryMB: q.minimum().mb, VCores: q.minimum().vcores}
	}
	s.Limits, s.LimitNotes = q.sketchLimits(all, binding)
	s.Nodes, s.NodeNotes = q.sketchNodes(resources{s.Ask.MemoryMB, s.Ask.VCores})
	if i := slices.IndexFunc(q.words, func(f *fact) bool { return slices.Equal(f.Ref, q.wait.Ref) }); i >= 0 {
		s.askedAt = q.words[i].At
	}
	s.grants = q.grantsBefore()
	return s
}

func (q *inquiry) sketchLimits(all []judged, binding int) (limits []model.Limit, notes []string) {
	for i, j := range all {
		if j.status == unknown && slices.Contains([]string{"am-limit", "queue-max", "user-limit"}, j.cause) {
			notes = append(notes, sentence(j.cause+" is not drawn: "+j.because))
		}
		if i != binding && (j.status < passes || j.confidence == model.Suspected) {
			continue
		}
		for _, limit := range j.limits {
			limit.Binds = limit.Binds && i == binding
			limits = append(limits, limit)
		}
	}
	measured := slices.ContainsFunc(limits, func(l model.Limit) bool { return l.Kind == model.LimitGuarantee || l.Kind == model.LimitFairShare })
	if label, _ := q.partition(); !measured && label == "" && q.knowsShares() {
		limits = slices.Insert(limits, 0, q.share(q.app.queue, false)...)
	}
	return limits, notes
}

// knowsShares reports whether a queue's share would rest on the input, and not on defaults.
func (q *inquiry) knowsShares() bool {
	return q.run != nil && q.cluster.mb > 0 && q.app.queue != "" &&
		(q.is(capacityScheduler) || q.is(fairScheduler) && q.given[fairXML] && q.complete())
}

// share is a queue's use against what it is entitled to, or nothing if that is not known.
func (q *inquiry) share(path string, inVCores bool) []model.Limit {
	share, known := q.shareOf(path)
	if !known {
		return nil
	}
	kind := model.LimitGuarantee
	if q.is(fairScheduler) {
		kind = model.LimitFairShare
	}
	return []model.Limit{limitIn(inVCores, kind, path, usedBy(q.inQueue(path)), resources{}, share)}
}

// limit measures use and an ask against a bound, in the dimension in which they take more of it.
func (c calculator) limit(kind, of string, used, ask, bound resources) model.Limit {
	sum := used.plus(ask)
	inVCores := c.vcores && bound.vcores < unlimited &&
		float64(sum.vcores)/max(float64(bound.vcores), 0.5) > float64(sum.mb)/max(float64(bound.mb), 0.5)
	return limitIn(inVCores, kind, of, used, ask, bound)
}

// userShare measures a user's use as the scheduler does: by the dominant resource, and without the ask.
func (q *inquiry) userShare(used, bound resources) model.Limit {
	larger := q.larger(used, bound)
	inVCores := q.vcores && q.cluster.mb > 0 && q.compare(resources{0, larger.vcores}, resources{larger.mb, 0}) > 0
	return limitIn(inVCores, model.LimitUser, cmp.Or(q.app.user, "the user"), used, resources{}, bound)
}

func limitIn(inVCores bool, kind, of string, used, ask, bound resources) model.Limit {
	return model.Limit{Kind: kind, Of: of, InVCores: inVCores, Used: used.in(inVCores), Ask: ask.in(inVCores), Bound: bound.in(inVCores)}
}

// grantsBefore returns when the containers of this size were granted, or nothing if some are no longer held.
func (q *inquiry) grantsBefore() (grants []grant) {
	if q.reported != nil || !q.sized || q.forAM() {
		return nil
	}
	var times []int64
	for _, c := range q.app.containers {
		if size := c.size(); !c.IsAM && q.fits(size, q.ask) && q.fits(q.ask, size) {
			times = append(times, c.First)
		}
	}
	if int64(len(times)) != q.wait.Granted {
		return nil
	}
	slices.Sort(times)
	for i, at := range times {
		if i == 0 || i == len(times)-1 || (i+1)%(len(times)/maxSteps+1) == 0 {
			grants = append(grants, grant{at, int64(i + 1)})
		}
	}
	return grants
}

// picture draws the answer that the incident shows.
func (i *incident) picture() *model.Picture {
	s := i.longest.best.sketch
	if s == nil {
		return nil
	}
	p := s.Picture
	if s.isWait {
		p.Demand, p.DemandNotes = i.demand(s)
	}
	return &p
}

// demand lays out the incident's waits for the size that is shown, after the grants that led up to them.
func (i *incident) demand(s *sketch) (steps []model.Demand, notes []string) {
	shown := i.longest.wait
	counted := shown.Kind == kindAM || i.longest.inLogs() && i.longest.claimant == nil
	switch {
	case shown.Since == 0 || shown.Until <= shown.Since:
		return nil, []string{"The input shows the wait at one moment, and not how it went."}
	case shown.Kind != kindAM && s.pending == 0:
		return nil, []string{"The input does not show how many containers were asked for."}
	case !counted:
		step := stretch(shown.Since, shown.Until, nil, &s.pending)
		step.Shown = true
		return []model.Demand{step}, []string{"The RM's replies show what is pending, and not how many of this size were granted."}
	}
	waits := i.waitsLike(shown)
	if len(waits) > maxSteps {
		notes = append(notes, fmt.Sprintf("Of its %d waits for this size, the %d around the longest are drawn.", len(waits), maxSteps))
		first := min(max(slices.Index(waits, shown)-maxSteps/2, 0), len(waits)-maxSteps)
		waits = waits[first : first+maxSteps]
	}
	if waits[0] == shown {
		steps = s.leadUp(shown)
	}
	for _, w := range waits {
		step := stretch(w.Since, w.Until, new(w.Granted), new(max(w.Pending, 1)))
		step.Shown = w == shown
		steps = append(steps, step)
	}
	if shown.Outcome != outcomeOpen {
		notes = append(notes, map[string]string{"granted": "A grant ended the wait.", "withdrawn": "The wait ended when the ask was withdrawn.",
			"ended": "The wait ended with the application or the RM."}[shown.Outcome])
	}
	return steps, slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

func (i *incident) waitsLike(shown *wait) (waits []*wait) {
	for _, s := range i.studies {
		if w := s.wait; w == shown || s.inLogs() && w.Subject == shown.Subject && w.Attempt == shown.Attempt && w.Kind == shown.Kind &&
			w.Ask == shown.Ask && amountOf(w.MemoryMB, w.VCores) == amountOf(shown.MemoryMB, shown.VCores) && w.Since > 0 && w.Until > w.Since {
			waits = append(waits, w)
		}
	}
	return waits
}

// leadUp is the time before a wait. What was pending is known from the last ask on.
func (s *sketch) leadUp(w *wait) (steps []model.Demand) {
	grants := s.grants
	if len(grants) > 0 && s.askedAt > 0 && s.askedAt < grants[0].at {
		grants = slices.Insert(slices.Clone(grants), 0, grant{s.askedAt, 0})
	}
	for n, g := range grants {
		until := w.Since
		if n+1 < len(grants) {
			until = min(until, grants[n+1].at)
		}
		if g.at >= until {
			continue
		}
		step := stretch(g.at, until, new(g.count), nil)
		if s.askedAt > 0 && s.askedAt <= g.at {
			step.Pending = new(w.Granted + w.Pending - g.count)
		}
		steps = append(steps, step)
	}
	return steps
}

func stretch(from, to int64, granted, pending *int64) model.Demand {
	return model.Demand{From: time.UnixMilli(from).UTC(), To: time.UnixMilli(to).UTC(), Granted: granted, Pending: pending}
}
