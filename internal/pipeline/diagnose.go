package pipeline

import (
	"context"

	"yarnscope/analyze"
	"yarnscope/internal/model"
	"yarnscope/internal/store"
)

// Diagnose finds a cluster's waits anew and explains those that the options select.
func Diagnose(ctx context.Context, s *store.Store, options analyze.Options) (model.Report, error) {
	if err := s.RefreshWaits(ctx, options.Cluster); err != nil {
		return model.Report{}, err
	}
	return analyze.Run(ctx, s, options)
}

// Refresh makes a cluster's rows in the waits and findings views current.
func Refresh(ctx context.Context, s *store.Store, cluster string) (model.Report, error) {
	report, err := Diagnose(ctx, s, analyze.Options{Cluster: cluster, MinWait: analyze.DefaultMinWait})
	if err != nil {
		return report, err
	}
	return report, s.SaveFindings(ctx, cluster, report.Findings)
}
