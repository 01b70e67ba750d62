package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"yarnscope/internal/model"
)

// An incident is the waits that one limit held at one time.
type incident struct {
	studies []*study // by start
	longest *study   // the one whose explanation is shown
	until   int64
	open    bool
}

// gather groups studies into incidents. A gap shorter than the least wait worth reporting does not divide one.
func gather(studies []*study, gap time.Duration) []*incident {
	studies = crossRead(studies, gap)
	slices.SortStableFunc(studies, func(a, b *study) int { return cmp.Compare(a.wait.Since, b.wait.Since) })
	starved := map[[2]string]bool{}
	for _, s := range studies {
		if s.best.kind == model.KindStarved {
			starved[[2]string{s.best.cause, s.wait.Subject}] = true
			starved[[2]string{s.best.cause, s.best.scope + itoa(s.best.runStart)}] = true
		}
	}
	var incidents []*incident
	latest := map[string]*incident{}
	for _, s := range studies {
		a, w := s.best, s.wait
		if a.kind == model.KindRisk && (starved[[2]string{a.cause, w.Subject}] || starved[[2]string{a.cause, a.scope + itoa(a.runStart)}]) {
			continue // it has already come true
		}
		key := fmt.Sprintln(a.kind, a.cause, a.scope, a.runStart)
		current := latest[key]
		if current == nil || !a.standing && !current.open && w.Since > current.until+gap.Milliseconds() {
			current = &incident{longest: s}
			latest[key], incidents = current, append(incidents, current)
		}
		current.studies = append(current.studies, s)
		current.until, current.open = max(current.until, w.Until), current.open || w.Outcome == outcomeOpen
		if w.Until-w.Since > current.longest.wait.Until-current.longest.wait.Since {
			current.longest = s
		}
	}
	return incidents
}

func (i *incident) finding(cluster string, lines evidenceLines) model.Finding {
	a, first := i.longest.best, i.studies[0].wait
	f := model.Finding{
		// The first wait names the incident: later ones join it, and it does not change while it lasts.
		ID:      fmt.Sprintf("%08x", xxhash.Sum64String(fmt.Sprintln(cluster, a.kind, a.cause, first.Subject, first.Ask, first.Since))>>32),
		Cluster: cluster, Kind: a.kind, Cause: a.cause, Confidence: a.confidence,
		Queue: a.queue, User: a.user, Since: timeOf(first.Since),
		WaitedSeconds: i.longest.wait.Until/1000 - i.longest.wait.Since/1000,
		Summary:       sentence(a.summary),
		Arithmetic:    distinct(a.arithmetic), Evidence: lines.quote(a.evidence), Holders: distinct(a.holders),
		RuledOut: distinct(a.ruledOut), AlsoBinding: distinct(a.alsoBinding), Assumed: distinct(a.assumed),
		Mismatches: distinct(a.mismatches), Next: distinct(a.next), Fixes: []model.Fix{}, Waits: []model.Wait{}, Idle: a.idle,
		Picture: i.picture(),
	}
	if !i.open {
		f.Until = timeOf(i.until)
	}
	for _, s := range i.studies {
		if a.kind != model.KindRisk || len(s.wait.Ref) > 0 || s.wait.Since > 0 {
			f.Waits = append(f.Waits, s.asWaited())
		}
		if s.wait.Application != "" {
			f.Applications = append(f.Applications, s.wait.Application)
		}
		if s.best.queue != a.queue {
			f.Queue = ""
		}
		if s.best.user != a.user {
			f.User = ""
		}
	}
	f.Applications = distinct(f.Applications)
	slices.Sort(f.Applications)
	for n, option := range a.options {
		for _, fix := range option {
			fix.Option = n + 1
			f.Fixes = append(f.Fixes, fix)
		}
	}
	return f
}

func (s *study) asWaited() model.Wait {
	w := model.Wait{
		Application: s.wait.Application, Ask: cmp.Or(s.wait.Ask, s.wait.Kind), Queue: s.best.queue, User: s.best.user,
		Since: timeOf(s.wait.Since), WaitedSeconds: s.wait.Until/1000 - s.wait.Since/1000,
	}
	if s.wait.Outcome != outcomeOpen {
		w.Until = timeOf(s.wait.Until)
	}
	return w
}

func timeOf(ms int64) *time.Time {
	if ms == 0 {
		return nil
	}
	return wholeSeconds(new(time.UnixMilli(ms)))
}

// distinct keeps the first of equal items, and is never nil.
func distinct[T comparable](items []T) []T {
	kept, seen := []T{}, map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			kept, seen[item] = append(kept, item), true
		}
	}
	return kept
}
