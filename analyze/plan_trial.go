package analyze

import (
	"cmp"
	"fmt"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

const unnamedUser = "the user"

// A trial is what comes of one size.
type trial struct {
	*inquiry // waiting for the containers, or for the AM if that is not placed
	granted  int64
	tightest judged
}

func (p *planner) try(size resources) trial {
	q := p.suppose(p.queue, cmp.Or(p.proposal.User, unnamedUser))
	if p.am.mb > 0 {
		q.request(kindAM, p.am, 1)
		if placed, tightest := q.admitted(); placed == 0 {
			return trial{q, 0, tightest}
		}
		q.grant(1)
	}
	q.request(kindContainers, size, p.proposal.Containers)
	granted, tightest := q.admitted()
	return trial{q, granted, tightest}
}

func (p *planner) plan() model.Plan {
	asked, wanted := resources{p.proposal.Size.MemoryMB, p.proposal.Size.VCores}, p.proposal.Containers
	t, size := p.try(asked), p.normalize(asked)
	plan := model.Plan{
		Containers: wanted, Granted: t.granted, Queue: p.queue, User: p.proposal.User,
		Asked: p.proposal.Size, Container: model.Size{MemoryMB: size.mb, VCores: size.vcores},
	}
	p.showRounding(asked, size)
	p.showSlots(t, size)
	if fit, found := p.largestFit(asked); found {
		plan.LargestFit = &model.Size{MemoryMB: fit.mb, VCores: fit.vcores}
	}
	if t.granted == wanted {
		plan.Summary = p.say("%s of %v would be granted in full.", words.Plural(wanted, "container"), size)
		return plan
	}
	// What binds is judged as in a diagnosis: once the application holds all that it can get.
	t.grant(t.granted)
	limit := t.tightest
	if all, binding := walk(t.inquiry); binding >= 0 {
		limit = all[binding]
	}
	plan.Limit, plan.Summary = new(limit.cause), sentence(cmp.Or(limit.summary, limit.because))
	if rest, unnamed := strings.CutPrefix(plan.Summary, unnamedUser+" already holds"); unnamed {
		plan.Summary = "The user then holds" + rest
	}
	for _, line := range limit.arithmetic {
		if !strings.HasPrefix(line, "one container: ") {
			p.notes.show(line)
		}
	}
	p.notes.cite(limit.evidence...)
	p.notes.assumed = append(p.notes.assumed, limit.assumed...)
	p.notes.options = limit.options
	if !t.forAM() && limit.cause != "max-allocation" {
		p.coverOtherLimits(t, limit)
	}
	return plan
}

// coverOtherLimits adds to the fixes those for the limits that would bind next.
func (p *planner) coverOtherLimits(t trial, limit judged) {
	a := explainWait(t.inquiry, &answer{})
	if a.cause != limit.cause {
		return
	}
	p.notes.options = a.options
	for _, next := range a.alsoBinding {
		p.notes.show(fmt.Sprintf("%s would bind next, so the fixes cover it too: %s", next.Cause, next.Because))
	}
}

func (p *planner) showRounding(asked, size resources) {
	line := p.say("one container: %v, which needs no rounding", size)
	if asked.mb != size.mb || p.vcores && asked.vcores != size.vcores {
		line = p.say("one container: %v asked, rounded up to %v (at least %v, in steps of %v)", asked, size, memory(p.minMB.int()), memory(p.stepMB.int()))
	}
	p.notes.show(line)
	if !p.vcores && asked.vcores > 1 {
		p.notes.show(fmt.Sprintf("the scheduler counts memory only: each container is granted 1 vcore, not %d", asked.vcores))
	}
}

// showSlots lists how many containers the nodes hold, before any limit of a queue or user.
func (p *planner) showSlots(t trial, size resources) {
	const most = 6
	if t.forAM() {
		return
	}
	type group struct {
		size  resources
		holds int64
	}
	var groups []group
	counts := map[group]int64{}
	for _, n := range t.usableNodes() {
		g := group{n.size, p.count(size, n.free())}
		if counts[g]++; counts[g] == 1 {
			groups = append(groups, g)
		}
	}
	for _, g := range groups[:min(len(groups), most)] {
		p.notes.show(p.say("%s of %v with room for %s each = %s", words.Plural(counts[g], "node"), g.size, words.Grouped(g.holds), words.Grouped(counts[g]*g.holds)))
	}
	if len(groups) > most {
		p.notes.show(fmt.Sprintf("and %d more kinds of node", len(groups)-most))
	}
	if len(groups) > 1 {
		p.notes.show("room on all nodes = " + words.Grouped(t.slots(size)))
	}
}

// largestFit finds the largest size at which all are granted. It keeps the vcores if any amount of memory will do with them.
func (p *planner) largestFit(asked resources) (resources, bool) {
	largest, _ := p.largestNode()
	step := p.step().atLeast(resources{1, 1})
	allFit := func(size resources) bool { return p.try(size).granted == p.proposal.Containers }
	// most is the largest number from 1 to limit that passes a test which all smaller ones do too, or 0.
	most := func(limit int64, passes func(int64) bool) int64 {
		return leastThat(func(n int64) bool { return n >= limit || !passes(n+1) })
	}
	vcores := most(asked.vcores, func(n int64) bool { return allFit(resources{1, n}) })
	if vcores == 0 {
		return resources{}, false
	}
	ceiling := min(largest.mb, p.maxMB.int()) // a maximum need not be a whole step
	steps := most((ceiling+step.mb-1)/step.mb, func(n int64) bool { return allFit(resources{min(n*step.mb, ceiling), vcores}) })
	return resources{p.normalize(resources{min(steps*step.mb, ceiling), vcores}).mb, vcores}, true
}
