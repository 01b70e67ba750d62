package pipeline

import (
	"context"
	"fmt"
	"slices"

	"yarnscope/analyze"
	"yarnscope/internal/model"
	"yarnscope/internal/store"
)

// WhatIf replays a cluster's workload. For a period of a lasting store it reads only the records around that.
func WhatIf(ctx context.Context, s *store.Store, question analyze.Question) (model.Prediction, error) {
	reading, err := readWithin(ctx, s, question.Cluster, !question.Since.IsZero(), func() (*store.Scope, error) {
		return s.ScopeBetween(ctx, question.Cluster, question.Since.Add(-model.Lookback), question.Until, overtaking)
	})
	if err != nil {
		return model.Prediction{}, err
	}
	prediction, err := analyze.WhatIf(ctx, reading, question)
	if err == nil {
		prediction.Input.Warnings, err = beginWarnings(ctx, s, reading, question.Cluster)(prediction.Input.Warnings)
	}
	return prediction, err
}

// TryFixes replays the options of the first few findings that have any, and ranks them. It changes their Fixes.
func TryFixes(ctx context.Context, s *store.Store, findings ...*model.Finding) error {
	findings = analyze.WorthTrying(findings)
	for len(findings) > 0 {
		first, together := findings[0], findings[:1:1]
		findings = slices.DeleteFunc(findings[1:], func(f *model.Finding) bool { // a scratch store is read whole, so once is enough
			joins := s.IsScratch() && f.Cluster == first.Cluster
			if joins {
				together = append(together, f)
			}
			return joins
		})
		reading, err := readAround(ctx, s, first.Cluster, first.Applications, model.TrialMargin)
		if err == nil {
			err = analyze.TryFixes(ctx, reading, first.Cluster, together)
		}
		if err != nil {
			return fmt.Errorf("try the fixes of finding %s: %w", first.ID, err)
		}
	}
	return nil
}
