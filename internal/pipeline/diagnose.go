package pipeline

import (
	"cmp"
	"context"
	"time"

	"yarnscope/analyze"
	"yarnscope/internal/catalog"
	"yarnscope/internal/model"
	"yarnscope/internal/store"
)

// Diagnose finds a cluster's waits and explains those that the options select. It changes no view.
// For one application of a lasting store it reads only the time around its life.
func Diagnose(ctx context.Context, s *store.Store, options analyze.Options) (model.Report, error) {
	var asked catalog.Catalog
	if options.Application != "" {
		var err error
		if asked, err = findApplications(ctx, s, options); err != nil {
			return model.Report{}, err
		}
	}
	var margin time.Duration
	if options.TryFixes {
		margin = model.TrialMargin
	}
	reading, err := readAround(ctx, s, options.Cluster, asked.IDs(), margin)
	if err != nil {
		return model.Report{}, err
	}
	awaitWarnings := beginWarnings(ctx, s, reading, options.Cluster)
	report, err := analyze.Run(ctx, reading, options)
	if report.Examined.Unmatched {
		var noMatch *catalog.NoMatch
		noMatch, err = describeNoMatch(ctx, s, options)
		report.Input.Warnings = append(report.Input.Warnings, noMatch.Error())
	}
	warnings, failure := awaitWarnings(report.Input.Warnings)
	report.Input.Warnings = warnings
	return report, cmp.Or(err, failure)
}

// readAround returns a reading of some applications' lives, with a margin either side or, given none, of everything.
func readAround(ctx context.Context, s *store.Store, cluster string, applications []string, margin time.Duration) (*store.Reading, error) {
	return readWithin(ctx, s, cluster, len(applications) > 0, func() (*store.Scope, error) {
		return s.ScopeOf(ctx, cluster, applications, model.Lookback+margin, max(margin, time.Minute), overtaking) // a notice is looked at a moment after it
	})
}

// readWithin returns a reading of a scope, if one is wanted and the store is a lasting one, else of everything.
func readWithin(ctx context.Context, s *store.Store, cluster string, wanted bool, find func() (*store.Scope, error)) (*store.Reading, error) {
	kept, err := loadProgress(ctx, s, cluster)
	var scope *store.Scope
	if err == nil && wanted && !s.IsScratch() {
		scope, err = find()
	}
	if err != nil {
		return nil, err
	}
	return s.Read(ctx, cluster, scope, kept.Runs)
}

// Refresh makes a cluster's rows in the waits and findings views current, by analyzing all of it.
// A serve that runs on the store goes on from there, so its least wait is used in place of the one given.
func Refresh(ctx context.Context, s *store.Store, cluster string, minWait time.Duration) (model.Report, error) {
	lock, err := lockAnalysis(ctx, s, cluster)
	if err != nil {
		return model.Report{}, err
	}
	defer lock.Release()
	r := &round{store: s, options: analyze.Options{Cluster: cluster, MinWait: minWait, SkipNames: true}}
	kept, err := loadProgress(ctx, s, cluster)
	if err == nil && kept.Resumable && kept.MinWait != minWait {
		var served bool
		if served, err = isServed(ctx, s); served {
			r.options.MinWait = kept.MinWait
		}
	}
	if err == nil && !s.IsScratch() {
		err = r.begin(ctx, progress{})
	}
	if err != nil {
		return model.Report{}, err
	}
	report, err := r.run(ctx, model.Resumption{})
	if err != nil {
		return report, err
	}
	everything, _ := s.Read(ctx, cluster, nil, nil) // without a scope it cannot fail
	report.Input.Warnings, err = beginWarnings(ctx, s, everything, cluster)(report.Input.Warnings)
	return report, err
}
