package analyze

import (
	"maps"
	"slices"

	"yarnscope/internal/model"
)

const causeUnexplained = "unexplained"

// A gate is one limit that an ask must pass. Each has a file here and a page in docs/causes.
type gate struct {
	cause string
	judge func(*inquiry, *verdict)
	// starves and warns list what it explains besides waits, as starvation and as a risk:
	// other kinds of study, and the reasons of diagnostics.
	starves, warns []string
	// onNodes marks the gates that are alternative accounts of one shortage, of room on the nodes.
	onNodes bool
}

// gates are in the order in which an ask meets them.
var gates = []gate{
	{cause: "am-not-registering", judge: amNotRegistering, starves: []string{kindRegistration, "scheduler_unreachable"}},
	{cause: "no-usable-nodes", judge: noUsableNodes, warns: []string{kindLogEnd, "disks_bad", "node_unhealthy"}},
	{cause: "max-allocation", judge: maxAllocation, starves: []string{"above_maximum"}, warns: []string{kindReply}},
	{cause: "vcores-ignored", judge: vcoresIgnored, warns: []string{kindVCores}},
	{cause: "mixed-size-priority", judge: mixedSizePriority, warns: []string{kindClash}},
	{cause: "partition-mismatch", judge: partitionMismatch, starves: []string{"label_refused"}},
	{cause: "self-deadlock", judge: selfDeadlock},
	{cause: "max-running-apps", judge: maxRunningApps, starves: []string{"too_many_apps"}},
	{cause: "am-limit", judge: amLimit},
	{cause: "queue-max", judge: queueMax, starves: []string{"queue_zero"}},
	{cause: "user-limit", judge: userLimit},
	{cause: "preemption-churn", judge: preemptionChurn, starves: []string{kindChurn}},
	{cause: "placement-constraint", judge: placementConstraint, starves: []string{"all_blacklisted"}, onNodes: true},
	{cause: "reservation-blocking", judge: reservationBlocking, onNodes: true},
	{cause: "preemption-inactive", judge: preemptionInactive, onNodes: true},
	{cause: "node-fragmentation", judge: nodeFragmentation, onNodes: true},
	{cause: "cluster-full", judge: clusterFull, onNodes: true},
}

// Causes lists the causes that findings can have, in the order in which the scheduler meets them, then the look-alikes.
func Causes() []string {
	var causes []string
	for _, g := range gates {
		causes = append(causes, g.cause)
	}
	return append(causes, causeUnexplained, launchFailure, containerKilled, submissionRejected, rmUnreachable)
}

// refusalReasons lists the diagnostics that are studied in their own right.
func refusalReasons() []string {
	reasons := slices.AppendSeq(slices.Clone(symptoms), maps.Keys(lookalikes))
	for _, g := range gates {
		reasons = slices.Concat(reasons, g.starves, g.warns) // the kinds of study among them match no diagnostic
	}
	return reasons
}

// An answer is the explanation of one wait at one moment.
type answer struct {
	*verdict
	kind, cause string
	queue, user string
	runStart    int64
	idle        *model.Size
	sketch      *sketch
	vagueness   int // of a look-alike
	ruledOut    []model.Reason
	alsoBinding []model.Reason
}

type judged struct {
	*gate
	*verdict
}

func (q *inquiry) judge(g *gate) judged {
	v := &verdict{confidence: model.Derived, room: unlimited}
	g.judge(q, v)
	return judged{g, v}
}

// explain walks the gates. It returns nil for a study that turns out to show nothing.
func explain(q *inquiry) *answer {
	a := &answer{kind: model.KindStarved, queue: q.app.queue, user: q.app.user}
	if q.run != nil {
		a.runStart = q.run.Started
	}
	topic := q.wait.Kind
	if topic == kindRefusal {
		topic = q.notices[0].State
	}
	if l, found := lookalikes[topic]; found {
		return l.answer(q, a)
	}
	if slices.Contains(symptoms, topic) {
		return explainWait(q.asWait(), a)
	}
	if q.wait.isDemand() {
		return explainWait(q, a)
	}
	g := &gates[slices.IndexFunc(gates, func(g gate) bool { return slices.Contains(g.starves, topic) || slices.Contains(g.warns, topic) })]
	if slices.Contains(g.warns, topic) {
		a.kind = model.KindRisk
	}
	j := q.judge(g)
	if j.status != binds {
		return nil
	}
	a.cause, a.verdict, a.sketch = j.cause, j.verdict, q.sketchRefusal(j.verdict)
	a.cite(citation{ref: q.wait.Ref})
	a.use(q.scheduler.onlyMismatch())
	return a
}

// isDemand reports whether the wait is for a container, rather than a moment that is studied like one.
func (w *wait) isDemand() bool { return w.Kind == kindAM || w.Kind == kindContainers }

func explainWait(q *inquiry, a *answer) *answer {
	if q.wait.Outcome != outcomeOpen && q.toldPlaced() != nil {
		return nil // the AM had its container, and was slow to start
	}
	all, first := walk(q)
	if first < 0 && (q.guessAMSize() || q.guessFromDefaults()) {
		if again, bound := walk(q); bound >= 0 {
			all, first = again, bound
		}
	}
	if first < 0 {
		a.cause, a.verdict = causeUnexplained, unexplained(q, all)
	} else {
		a.cause, a.verdict = all[first].cause, all[first].verdict
	}
	if p, ok := q.pack(new(verdict)); ok && q.complete() {
		a.idle = &model.Size{MemoryMB: max(p.free.mb, 0), VCores: max(p.free.vcores, 0)}
	}
	if a.kind != "" { // a plan's trials have no kind, and no picture
		a.sketch = q.sketchWait(all, first)
	}
	a.evidence = append([]citation{{ref: q.wait.Ref}}, a.evidence...)
	a.use(q.scheduler.onlyMismatch())
	nodesDealtWith := first >= 0 && all[first].onNodes
	for i, j := range all {
		a.mismatches = append(a.mismatches, j.mismatches...)
		switch {
		case i == first || j.status < passes:
		case first >= 0 && !all[first].final && j.room < q.pending() && len(j.options) > 0 && (!j.onNodes || !nodesDealtWith) && j.confidence != model.Suspected:
			a.alsoBinding = append(a.alsoBinding, model.Reason{Cause: j.cause, Because: j.because})
			a.alsoFix(j.options[0])
			nodesDealtWith = nodesDealtWith || j.onNodes
		case j.status == passes && j.room >= 1:
			a.ruledOut = append(a.ruledOut, model.Reason{Cause: j.cause, Because: j.because})
		}
	}
	return a
}

// walk judges every gate, and returns the index of the one that binds, or -1.
// That is the first, except that proof further on outranks a suspicion.
func walk(q *inquiry) (all []judged, binding int) {
	binding = -1
	for i := range gates {
		j := q.judge(&gates[i])
		all = append(all, j)
		if j.status == binds && (binding < 0 ||
			all[binding].confidence == model.Suspected && j.confidence != model.Suspected && (!j.onNodes || !all[binding].onNodes)) {
			binding = i
		}
		if j.final {
			break
		}
	}
	return all, binding
}

// alsoFix adds to every option the fixes for another limit that would then bind,
// unless the option already changes the same thing.
func (a *answer) alsoFix(fixes []model.Fix) {
	for i, option := range a.options {
		for _, fix := range fixes {
			if !slices.ContainsFunc(option, func(f model.Fix) bool { return f.Property == fix.Property && f.Queue == fix.Queue }) {
				a.options[i] = append(a.options[i], fix)
			}
		}
	}
}

// admitted returns how many of the pending containers pass every gate, and the gate with the least
// room. That is the zero value if all do.
func (q *inquiry) admitted() (granted int64, tightest judged) {
	granted = q.pending()
	all, _ := walk(q)
	for _, j := range all {
		if j.room < granted {
			granted, tightest = j.room, j
		}
	}
	return granted, tightest
}
