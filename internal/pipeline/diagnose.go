package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"yarnscope/analyze"
	"yarnscope/internal/model"
	"yarnscope/internal/store"
)

// Diagnose finds a cluster's waits anew and explains those that the options select.
// For one application of a lasting store it reads only the time around its life.
func Diagnose(ctx context.Context, s *store.Store, options analyze.Options) (model.Report, error) {
	var scope *store.Scope
	if options.Application != "" && !s.IsScratch() {
		var err error
		if scope, err = s.ScopeOf(ctx, options.Cluster, options.Application, leastWindow, overtaking); err != nil {
			return model.Report{}, err
		}
	}
	pass, err := s.FindWaits(ctx, options.Cluster, scope)
	if err != nil {
		return model.Report{}, err
	}
	report, err := analyze.Run(ctx, pass, options)
	if err != nil {
		return report, err
	}
	skews, err := skewWarnings(ctx, pass, options.Cluster)
	if err != nil {
		return report, err
	}
	report.Input.Warnings = slices.Insert(report.Input.Warnings, 0, skews...)
	deadLetters, missing, err := s.Losses(ctx, options.Cluster)
	if deadLetters > 0 {
		report.Input.Warnings = append(report.Input.Warnings, fmt.Sprintf("%d messages or lines from Kafka could not be read; see the dead_letters view", deadLetters))
	}
	if missing > 0 {
		report.Input.Warnings = append(report.Input.Warnings, fmt.Sprintf("Kafka deleted %d messages before they were consumed; see the gaps view", missing))
	}
	return report, err
}

// Refresh makes a cluster's rows in the waits and findings views current.
func Refresh(ctx context.Context, s *store.Store, cluster string) (model.Report, error) {
	report, err := Diagnose(ctx, s, analyze.Options{Cluster: cluster, MinWait: analyze.DefaultMinWait})
	if err != nil {
		return report, err
	}
	return report, keep(ctx, s, cluster, report, time.Time{})
}

// keep makes the findings view agree with a report, which left out the waits that ended before settled.
func keep(ctx context.Context, s *store.Store, cluster string, report model.Report, settled time.Time) error {
	stored, err := s.Findings(ctx, store.FindingFilter{Cluster: cluster, Since: settled, Pictures: true})
	if err != nil {
		return err
	}
	changed, dropped := reconcile(stored, report.WithRisks().Findings, settled)
	return s.SaveFindings(ctx, cluster, changed, dropped)
}
