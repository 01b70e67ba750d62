package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"yarnscope/analyze"
	"yarnscope/internal/catalog"
	"yarnscope/internal/model"
	"yarnscope/internal/store"
)

// Why accounts for the applications that options.Application means, beside the earlier runs of their names.
// It fails with a *catalog.NoMatch if there is none.
func Why(ctx context.Context, s *store.Store, options analyze.Options) (why model.Why, err error) {
	asked, err := findApplications(ctx, s, options)
	if err != nil {
		return why, err
	}
	if len(asked) == 0 {
		noMatch, err := describeNoMatch(ctx, s, options)
		return why, cmp.Or(err, error(noMatch))
	}
	runs, err := withEarlierRuns(ctx, s, options.Cluster, asked)
	if err != nil {
		return why, err
	}
	wanted := runs.IDs()
	if why, err = settledAccounts(ctx, s, options, wanted); err != nil {
		return why, err
	}
	wanted = slices.DeleteFunc(wanted, func(id string) bool {
		return slices.ContainsFunc(why.Applications, func(a model.Account) bool { return a.Application == id })
	})
	if len(wanted) > 0 {
		reading, err := readAround(ctx, s, options.Cluster, wanted, 0)
		if err != nil {
			return why, err
		}
		awaitWarnings := beginWarnings(ctx, s, reading, options.Cluster)
		fresh, err := analyze.Why(ctx, reading, options, wanted...)
		warnings, failure := awaitWarnings(fresh.Warnings)
		if fresh.Warnings = warnings; err != nil || failure != nil {
			return why, cmp.Or(err, failure)
		}
		// A stored finding that also names one of these has just been found again.
		why.Findings = slices.DeleteFunc(why.Findings, func(f model.Finding) bool {
			return slices.ContainsFunc(fresh.Findings, func(again model.Finding) bool { return again.ID == f.ID })
		})
		fresh.Applications, fresh.Findings = append(why.Applications, fresh.Applications...), append(why.Findings, fresh.Findings...)
		why = fresh
	}
	return catalog.Answer(why, asked), nil
}

// findApplications returns those that the options mean.
func findApplications(ctx context.Context, s *store.Store, options analyze.Options) (catalog.Catalog, error) {
	sought := &store.Sought{Ending: model.IDEnding(options.Application), Names: []string{options.Application}}
	known, err := s.KnownApplications(ctx, options.Cluster, sought, overtaking)
	return catalog.Catalog(known).Match(options.Application), err
}

// withEarlierRuns adds the last few of the same name before each.
func withEarlierRuns(ctx context.Context, s *store.Store, cluster string, asked catalog.Catalog) (catalog.Catalog, error) {
	var sought store.Sought
	for _, a := range asked {
		if a.Name != "" && !slices.Contains(sought.Names, a.Name) {
			sought.Names = append(sought.Names, a.Name)
		}
	}
	if len(sought.Names) == 0 {
		return asked, nil
	}
	runs, err := s.KnownApplications(ctx, cluster, &sought, overtaking)
	return catalog.Catalog(runs).WithEarlierRuns(asked), err
}

// describeNoMatch says what else may have been meant, which takes a list of all applications.
func describeNoMatch(ctx context.Context, s *store.Store, options analyze.Options) (*catalog.NoMatch, error) {
	known, err := s.KnownApplications(ctx, options.Cluster, nil, overtaking)
	return catalog.Catalog(known).Unmatched(options.Application), err
}

// settledAccounts returns the stored ones that a new analysis would not change, with their findings.
// The runs of a nightly job are far apart, and reading all that lies between them would take minutes.
func settledAccounts(ctx context.Context, s *store.Store, options analyze.Options, applications []string) (why model.Why, err error) {
	kept, err := loadProgress(ctx, s, options.Cluster)
	if err != nil || !kept.Accounted || kept.MinWait != options.MinWait || !options.SkipNames {
		return why, err
	}
	inserts, err := s.InsertsSince(ctx, options.Cluster, kept.Through)
	if err != nil {
		return why, err
	}
	news := kept.take(inserts, time.Now())
	if why.Applications, err = s.Accounts(ctx, options.Cluster, applications); err != nil {
		return why, err
	}
	why.Applications = slices.DeleteFunc(why.Applications, func(a model.Account) bool {
		return a.Until == nil || news.stamp > 0 && (news.settings || news.first < a.Until.Add(model.Lookback).UnixMilli())
	})
	if len(why.Applications) == 0 {
		return why, nil
	}
	filter := store.FindingFilter{Cluster: options.Cluster, Pictures: true}
	for _, a := range why.Applications {
		filter.Applications = append(filter.Applications, a.Application)
	}
	why.Findings, err = s.Findings(ctx, filter)
	return why, err
}
