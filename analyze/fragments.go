package analyze

import (
	"slices"
	"time"

	"yarnscope/internal/model"
)

// symptoms are the diagnostics that show an application short of containers, and not how many or since when.
// Each stands in for a wait where neither the RM's log nor the AM's asks are in the input.
var symptoms = []string{"slots_timed_out", "no_room", "no_progress", "maps_blocked", "reducer_preempted", "grant_returned"}

// asWait turns the study of a symptom into that of the wait which it shows.
func (q *inquiry) asWait() *inquiry {
	q.wait.Kind, q.wait.Outcome = kindContainers, outcomeOpen
	if q.wait.Ask == "AM" {
		q.wait.Kind = kindAM
	}
	q.scene = &scene{at: q.at, settings: readSettings(q.files, nil)} // no RM log knows the application
	q.vcores = q.countsVCores()
	q.resize(q.asked)
	return q
}

// crossRead lets the pieces of a paste explain each other, and drops those that then add nothing.
// Pieces often name no application, and are taken to be about the same one as the rest.
func crossRead(studies []*study, minWait time.Duration) []*study {
	var troubledNode *study
	accounts := map[string][]*study{} // by application, or by "" for all
	for _, s := range studies {
		switch a := s.best; {
		case a.kind == model.KindRisk && a.cause == "no-usable-nodes" && !s.wait.InRMLog:
			troubledNode = s
		case a.kind != model.KindRisk && a.cause != causeUnexplained:
			accounts[s.wait.Subject] = append(accounts[s.wait.Subject], s)
			if !s.wait.InRMLog {
				accounts[""] = append(accounts[""], s)
			}
		}
	}
	return slices.DeleteFunc(studies, func(s *study) bool {
		others := accounts[s.wait.Subject]
		if s.wait.Application == "" {
			others = accounts[""]
		}
		switch {
		case s.best.kind == model.KindLookalike:
			return slices.ContainsFunc(others, func(other *study) bool { return other.outranks(s) })
		case s.best.cause != causeUnexplained || s.wait.InRMLog:
			return false
		case slices.ContainsFunc(others, func(other *study) bool { return other.accountsFor(s.wait, minWait) }):
			return true
		case troubledNode != nil:
			s.best.blameNode(troubledNode.best)
		}
		return false
	})
}

// outranks reports whether a study says more exactly what a look-alike says.
func (s *study) outranks(lookalike *study) bool {
	if s.best.kind == model.KindStarved {
		return s.wait.Kind == kindRefusal && lookalike.best.vagueness > 0
	}
	return s.best.vagueness < lookalike.best.vagueness
}

// accountsFor reports whether a study leaves nothing to say about a wait that has no explanation of its own.
// A fragment that shows one cause is cut off with its other asks open too. But one container that
// was killed does not explain why an AM's asks then went unmet for long.
func (s *study) accountsFor(w *wait, minWait time.Duration) bool {
	switch {
	case s.best.kind == model.KindStarved:
		return true
	case s.best.cause == rmUnreachable:
		return false
	default:
		return w.Kind == kindAM || w.Framework == "spark-driver" || w.Until-w.Since < minWait.Milliseconds()
	}
}

// blameNode explains a wait by a node's trouble, which is all that the input offers.
func (a *answer) blameNode(trouble *answer) {
	v := *trouble.verdict
	v.confidence, v.evidence = model.Derived, slices.Concat(a.evidence, v.evidence)
	v.suspect("the other nodes are not in the input; they are taken to be in the same state")
	v.summary = "A node is unhealthy, and an application waits: most likely no node is usable"
	a.cause, a.verdict = trouble.cause, &v
}
