package sweep

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"yarnscope/analyze/internal/finding"
	"yarnscope/analyze/internal/risk"
	"yarnscope/internal/model"
)

// A Result is what a sweep found.
type Result struct {
	Findings []model.Finding
	// Risks are those in the configuration now in force, less those that have come true.
	Risks []model.Finding
	// These are there as the options ask. An account has no Findings or EarlierRuns.
	Accounts []model.Account
	Usage    []model.Sample
}

// Run reads the timeline, judges it, and explains the incidents.
func (s *Sweep) Run(ctx context.Context) (Result, error) {
	if err := s.readTimeline(ctx); err != nil {
		return Result{}, err
	}
	matters, err := s.matters(ctx)
	if err != nil {
		return Result{}, err
	}
	past, matters, err := s.resume(ctx, matters)
	if err != nil {
		return Result{}, err
	}
	u := s.planUsage(past.Settled)
	if err := s.judgeAll(ctx, matters, past.judgedUpTo, u); err != nil {
		return Result{}, err
	}
	if err := s.sampleResponses(ctx, u, past.Settled); err != nil {
		return Result{}, err
	}
	stretchesOf := past.stretchesAfter(matters)
	cases, matterOf := s.cases(append(s.throttled(stretchesOf, past), matters...), past)
	incidents := s.narrowToAccounts(finding.Group(append(past.settledCases(cases), cases...), s.MinWait))
	stored, err := past.explanations(incidents, matterOf)
	if err != nil {
		return Result{}, err
	}
	drafts, err := s.explain(ctx, slices.DeleteFunc(slices.Clone(incidents), func(i *finding.Incident) bool { return stored[i] != nil }), matterOf)
	if err != nil {
		return Result{}, err
	}
	risks, err := s.risks(ctx, incidents, past)
	if err != nil {
		return Result{}, err
	}
	lines, err := s.source.Lines(ctx, finding.Cited(slices.AppendSeq(finding.Drafts(risks), maps.Values(drafts))...))
	if err != nil {
		return Result{}, err
	}

	result := Result{Findings: []model.Finding{}, Risks: finding.OfRisks(s.Cluster, risks, lines), Accounts: s.accounts(stretchesOf, past), Usage: u.samples}
	var kept []model.KeptFinding
	for _, i := range incidents {
		f, ofMoment := stored[i].Explanation()
		if draft := drafts[i.Shown]; draft != nil {
			f, ofMoment = draft.Explanation(lines)
		} else if stored[i] == nil {
			return Result{}, errChanged
		}
		f = i.Complete(s.Cluster, f, ofMoment)
		result.Findings = append(result.Findings, f)
		if s.Keeper != nil {
			kept = append(kept, model.KeptFinding{Finding: f, Basis: basisOf(i, ofMoment)})
		}
	}
	finding.Sort(result.Findings)
	return result, past.keep(ctx, matters, result.Risks, model.Analysis{Findings: kept, Accounts: result.Accounts, Usage: u.samples, QueuePaths: u.sampler.Paths})
}

// errChanged means that a moment looked different on the second reading.
var errChanged = errors.New("the store changed while it was read; try again")

// cases returns the matters that are to be reported, each under its cause.
func (s *Sweep) cases(matters []*matter, past *past) (cases []*finding.Case, matterOf map[*finding.Case]*matter) {
	matterOf = map[*finding.Case]*matter{}
	for _, m := range matters {
		// A fragment that was loaded stays a finding, although a log that is still growing would not have made it one.
		if !m.reported || s.Live && m.isCutShort(s.MinWait) && past.memberOf(m.Occurrence, m.label()) == nil {
			continue
		}
		if c := past.caseOf(m); c != nil && s.Filter.selectsQueue(c.Queue) {
			c.ApplicationName = s.nameOf(c.Application)
			cases, matterOf[c] = append(cases, c), m
		}
	}
	return cases, matterOf
}

// explain drafts the findings, by going over the moments that they show.
func (s *Sweep) explain(ctx context.Context, incidents []*finding.Incident, matterOf map[*finding.Case]*matter) (map[*finding.Case]*finding.Draft, error) {
	due, drafts := map[int64][]*finding.Case{}, map[*finding.Case]*finding.Draft{}
	for _, i := range incidents {
		for _, c := range []*finding.Case{i.Shown, i.Shown.TroubledNode} {
			if matterOf[c] != nil {
				due[c.Moment] = append(due[c.Moment], c)
			}
		}
	}
	err := s.replay(ctx, slices.Sorted(maps.Keys(due)), true, func(at *position) error {
		for _, c := range due[at.cluster.At] {
			a, err := s.judge(ctx, matterOf[c], at)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if a.Judgement != nil {
				drafts[c] = finding.Explain(a.cluster, a.request)
				drafts[c].Kind = c.Kind
			}
		}
		return nil
	})
	for c, draft := range drafts {
		if trouble := drafts[c.TroubledNode]; trouble != nil {
			draft.BlameNode(trouble)
		}
	}
	return drafts, err
}

func (s *Sweep) judgesRisks() bool { return s.Files.HasSettings() && len(s.Accounts) == 0 }

// risks returns those in the files now in force that have not come true.
func (s *Sweep) risks(ctx context.Context, incidents []*finding.Incident, past *past) ([]*finding.Risk, error) {
	if !s.judgesRisks() {
		return nil, nil
	}
	causes, err := past.causes(ctx)
	if err != nil {
		return nil, err
	}
	for _, i := range incidents {
		for _, c := range i.Cases {
			causes = append(causes, model.CauseInQueue{Cause: c.Cause, Queue: c.Queue})
		}
	}
	causes = finding.Distinct(causes)
	// The rules look at an idle cluster, so the applications need not be read again.
	observed, err := s.withoutApplications().latest(ctx)
	if err != nil {
		return nil, err
	}
	return risk.InForce(observed, func(r *finding.Risk) bool { return s.Filter.selectsRisk(r, causes) }), nil
}
