package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// A Proposal is an application that someone means to run.
type Proposal struct {
	Cluster       string
	HadoopVersion string // if empty, the one that the input shows
	Queue, User   string
	Containers    int64
	Size          model.Size
	// AM is the size of its AM: nil for the smallest container, no memory for an AM outside the cluster.
	AM *model.Size
	// Nodes, if any are given, replace those in the input.
	Nodes []model.Size
	// Busy keeps what runs when the input ends. Otherwise the cluster is idle.
	Busy bool
}

// Plan works out how much of a proposal the scheduler would grant, by the rules that explain a wait.
// With a nil store it rests on the proposal's nodes alone. The plan's Input is the caller's to fill in.
func Plan(ctx context.Context, store Querier, proposal Proposal) (model.Plan, error) {
	db, known := database{}, new(survey)
	var err error
	if store != nil {
		if db, known, err = setUp(ctx, store, proposal.Cluster); err != nil {
			return model.Plan{}, err
		}
	}
	observed, err := db.latest(ctx, known, proposal.Busy)
	if err != nil {
		return model.Plan{}, err
	}
	var names model.Names
	if store != nil {
		if names, err = db.names(ctx, known.files); err != nil {
			return model.Plan{}, err
		}
	}
	p, err := newPlanner(proposal, observed, known.files.deployed())
	if err != nil {
		return model.Plan{Names: names}, err
	}
	plan := p.plan()
	whole := asIncidents([]*risk{{verdict: &p.notes}})
	var lines evidenceLines
	if store != nil {
		lines, err = db.evidence(ctx, whole)
	}
	written := whole[0].finding(proposal.Cluster, lines)
	plan.Arithmetic, plan.Evidence, plan.Assumed, plan.Fixes = written.Arithmetic, written.Evidence, written.Assumed, written.Fixes
	plan.Names, plan.Input.Warnings = names, distinct(slices.Concat(known.files.conflicts(), written.Mismatches))
	return plan, err
}

// A planner tries a proposal on a scene.
type planner struct {
	*scene
	proposal Proposal
	queue    string
	am       resources // zero if there is none
	notes    verdict
}

func (p *planner) assume(format string, args ...any) {
	p.notes.assumed = append(p.notes.assumed, p.say(format, args...))
}

func newPlanner(proposal Proposal, observed *scene, deployed deployment) (*planner, error) {
	f := deployed.files()
	if observed.reported != nil {
		f = observed.reported.withFairLimits(f)
		for path, queue := range observed.reported.queues {
			if row := (&settingRow{Ref: queue.Ref, Queue: path, Key: "queue", File: fairXML}); observed.is(fairScheduler) && f.byKey[row.id()] == nil {
				f.byKey[row.id()] = row
			}
		}
	}
	p := &planner{proposal: proposal, scene: observed.under(f, proposal.HadoopVersion)}
	if err := p.chooseNodes(); err != nil {
		return nil, err
	}
	if p.scheduler.unseen && !p.given[capacityXML] && !p.given[fairXML] {
		// FairScheduler with no allocation file is the scheduler that adds no limit of its own.
		f := p.files
		f.byKey[keyScheduler] = &settingRow{Key: keyScheduler, Value: fairScheduler}
		p.scene = p.under(f, p.version.text)
		p.assume("the scheduler counts vcores as well as memory, and no queue or user has a limit: no configuration was given")
	} else {
		p.notes.use(p.scheduler, p.calculatorInUse())
	}
	if observed.run != nil && len(deployed) > 0 {
		p.assume("the files are in force, also where the RM logged otherwise")
	}
	if largest, _ := p.largestNode(); p.maxMB.unseen {
		p.maxMB.text, p.maxVCores.text = itoa(largest.mb), itoa(largest.vcores)
		p.assume("the largest container is the largest node; Hadoop's own default is 8,192 MB and 4 vcores")
	} else {
		p.notes.use(p.maxMB, p.maxVCores)
	}
	p.notes.use(p.minMB, p.stepMB)
	p.am = p.minimum()
	if proposal.AM != nil {
		p.am = resources{proposal.AM.MemoryMB, proposal.AM.VCores}
	}
	if p.am.mb == 0 && proposal.AM != nil {
		p.assume("the AM runs outside the cluster, and takes nothing")
	} else {
		p.am = p.am.atLeast(resources{1, 1})
		p.assume("one AM of %v is placed first, and counts against every limit (--am-memory changes it)", p.normalize(p.am))
	}
	return p, p.chooseQueue()
}

func (p *planner) chooseNodes() error {
	var nodes []*node
	for i, size := range p.proposal.Nodes {
		nodes = append(nodes, &node{id: fmt.Sprint("node", i+1), size: resources{size.MemoryMB, size.VCores}, registration: &fact{Ref: byHand}})
	}
	switch {
	case p.proposal.Busy && (len(nodes) > 0 || p.run == nil):
		return errors.New("--busy needs the RM's log, and cannot be combined with --nodes")
	case len(nodes) > 0:
		p.assume("nothing else runs on the nodes")
	case !p.knowsNodes() || p.unseenNodes:
		return errors.New("the input does not show every usable node; add the RM's log from its last start or its /ws/v1/cluster/nodes, or give --nodes, such as 6x200GiB/64")
	case p.proposal.Busy:
		p.assume("what runs when the input ends keeps what it has, and gets no more; nothing is preempted")
		if p.is(capacityScheduler) {
			p.assume("the limits on AMs and on running applications let the application in")
		}
		if !p.complete() {
			p.assume("the log shows all that is in use, though it lacks the RM's start or some sizes")
		}
		return nil
	default:
		nodes = p.usableNodes()
		if p.run.Started == 0 && p.reported == nil {
			p.assume("the nodes that the log mentions are all there are; the RM's start is not in it")
		}
		if left := len(p.nodes) - len(nodes); left > 0 {
			p.assume("%s that %s labelled or not running cannot be used", words.Plural(left, "node"), isAre(int64(left)))
		}
		p.assume("nothing else runs on the nodes (--busy counts what does when the input ends)")
	}
	p.scene = p.idle(nodes)
	return nil
}

// chooseQueue refuses a name that the configuration does not have: a slip would otherwise escape every limit.
func (p *planner) chooseQueue() error {
	all, leaves := p.queueTree()
	asked := p.proposal.Queue
	p.queue = p.queuePath(cmp.Or(asked, "default"))
	switch {
	case p.is(fifoScheduler):
	case len(all) == 1 && (!p.is(fairScheduler) || !p.given[fairXML]):
		if !p.scheduler.isSet() && p.is(fairScheduler) && !p.given[yarnSite] {
			return nil // already said
		}
		p.assume("the queue has no limits: no %s declares any queue", p.suppose("", "").queueFile())
	case slices.Contains(leaves, p.queue):
		if asked == "" {
			p.assume("the queue is %s (--queue changes it)", p.queue)
		}
	case asked == "" && len(leaves) == 1:
		p.queue = leaves[0]
		p.assume("the queue is %s, the only one declared (--queue changes it)", p.queue)
	case p.is(fairScheduler) && !slices.Contains(all, p.queue) && (asked == "" || asked == "default" || len(all) == 1 || strings.HasPrefix(asked, "root.")):
		p.assume("the queue is %s, which is not declared and so has the file's defaults (--queue changes it)", p.queue)
	default:
		return fmt.Errorf("%s is not a queue that takes applications; give --queue one of %s", p.queue, strings.Join(leaves, ", "))
	}
	return nil
}
