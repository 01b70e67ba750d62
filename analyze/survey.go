package analyze

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
)

// A survey is the first look at a store: what needs explaining, and what holds for all of it.
type survey struct {
	model.Overview
	waits   []wait
	signs   []wait
	notices []fact
	clashes []fact
	files   fileHistory

	replies      []reply
	sightings    []sighting
	queueStudies []*study

	counts []struct {
		Applications uint64     `ch:"applications"`
		Containers   uint64     `ch:"containers"`
		Nodes        uint64     `ch:"nodes"`
		Settings     uint64     `ch:"settings"`
		Events       uint64     `ch:"events"`
		Files        uint64     `ch:"files"`
		First        *time.Time `ch:"first_at"`
		Last         *time.Time `ch:"last_at"`
	}
	totals []struct {
		Waits   uint64 `ch:"waits"`
		Longest int64  `ch:"longest_seconds"`
	}
	withDemand []struct {
		Count uint64 `ch:"count"`
	}
}

func (d database) survey(parent context.Context, minWait time.Duration) (*survey, error) {
	s := &survey{Overview: d.Overview}
	group, ctx := errgroup.WithContext(parent)
	// A query is asked if the store has any of the types that it needs, or if it names none.
	ask := func(into any, columns, query string, with parameters, needs ...string) {
		if len(needs) == 0 || s.Has(needs...) {
			group.Go(func() error { return d.ask(ctx, into, columns, query, with) })
		}
	}
	ask(&s.waits, waitColumns, "long_waits", parameters{"min_wait_ms": minWait.Milliseconds()})
	ask(&s.signs, waitColumns, "signs", parameters{"min_wait_ms": minWait.Milliseconds(), "least_preempted": leastChurn}, "container_preempted", "ask", "ask_size")
	if reasons := refusalReasons(); slices.ContainsFunc(s.Kinds, func(k model.Kind) bool { return slices.Contains(reasons, k.Reason) }) || s.Has("register_response") {
		ask(&s.notices, factColumns, "notices", parameters{"refusals": reasons})
	}
	ask(&s.clashes, factColumns, "clashing_asks", nil, "ask", "ask_pending")
	ask(&s.files, settingColumns, "settings", nil, model.TypeSetting)
	ask(&s.counts, "*", "examined", nil)
	ask(&s.totals, "*", "wait_totals", nil)
	ask(&s.withDemand, "*", "with_demand", nil, "ask", "ask_pending", "task_counts", model.TypeAppSnapshot)
	ask(&s.replies, factColumns+", loaded", "snapshots", nil, model.TypeSnapshot)
	ask(&s.sightings, sightingColumns, "snapshot_waits", parameters{"min_wait_ms": minWait.Milliseconds()}, model.TypeAppSnapshot)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return s, d.studyQueues(parent, s)
}

// studies lists everything to be explained.
func (s *survey) studies() []*study {
	var studies []*study
	for _, w := range slices.Concat(s.waits, s.signs) {
		studies = append(studies, newStudy(&w, nil))
	}
	for i := range s.notices {
		notice := &s.notices[i]
		if notice.Type == "register_response" {
			studies = append(studies, newStudy(momentOf(notice, kindReply), []*fact{notice}))
		} else if !s.repeats(notice) {
			studies = append(studies, newStudy(momentOf(notice, kindRefusal), []*fact{notice}))
		}
	}
	for i := range s.clashes {
		ask := &s.clashes[i]
		if last := len(studies) - 1; i > 0 && studies[last].wait.Subject == ask.Subject && *studies[last].wait.Priority == *ask.Priority {
			studies[last].notices = append(studies[last].notices, ask)
		} else {
			studies = append(studies, newStudy(momentOf(ask, kindClash), []*fact{ask}))
		}
	}
	if len(s.Runs) > 0 && s.Has("node_unhealthy", "node_refused", "expired") {
		last := s.Runs[len(s.Runs)-1]
		end := &wait{Kind: kindLogEnd, Since: last.Last, Until: last.Last, Outcome: outcomeOpen, InRMLog: true, Pending: 1}
		studies = append(studies, newStudy(end, nil))
	}
	return s.withSnapshots(studies)
}

// repeats reports whether a refusal that names no application is the echo, in another stack trace, of one that does.
func (s *survey) repeats(refusal *fact) bool {
	return refusal.Application == "" && slices.ContainsFunc(s.notices, func(other fact) bool {
		return other.Application != "" && other.State == refusal.State && other.size() == refusal.size()
	})
}

func momentOf(f *fact, kind string) *wait {
	return &wait{
		Subject: f.Subject, Application: f.Application, Attempt: f.Attempt, Kind: kind, Ask: f.Name, Framework: f.Framework,
		MemoryMB: f.MemoryMB, VCores: f.VCores, Priority: f.Priority, Pending: 1, Since: f.At, Until: f.At, Ref: f.Ref,
	}
}

// runAt returns the run in charge at a moment, or nil if no RM log reaches back to it.
func (s *survey) runAt(moment int64) *run {
	after, _ := slices.BinarySearchFunc(s.Runs, moment, func(r run, moment int64) int {
		if r.Started <= moment {
			return -1
		}
		return 1
	})
	if after == 0 {
		return nil
	}
	return &s.Runs[after-1]
}

func (s *survey) report(minWait time.Duration) model.Report {
	counts, totals, withDemand := s.counts[0], s.totals[0], 0
	if len(s.withDemand) > 0 {
		withDemand = int(s.withDemand[0].Count)
	}
	return model.Report{
		Findings: []model.Finding{},
		Input:    model.Input{Files: int(counts.Files), Records: int(counts.Events), Events: int(counts.Events), Warnings: s.files.conflicts()},
		Examined: model.Examined{
			Applications: int(counts.Applications), WithDemand: withDemand, Containers: int(counts.Containers),
			Nodes: int(counts.Nodes), RMRuns: len(s.Runs), Settings: int(counts.Settings), Waits: int(totals.Waits),
			LongestWaitSeconds: totals.Longest, MinWaitSeconds: int64(minWait.Seconds()),
			From: wholeSeconds(counts.First), To: wholeSeconds(counts.Last),
		},
	}
}

func wholeSeconds(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.Truncate(time.Second).UTC())
}
