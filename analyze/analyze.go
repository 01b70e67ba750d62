// Package analyze turns a store's events into findings, risks and plans. It has only the entry
// points: docs/architecture.md says how the packages under it divide the work.
package analyze

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"yarnscope/analyze/internal/cause"
	"yarnscope/analyze/internal/finding"
	"yarnscope/analyze/internal/source"
	"yarnscope/analyze/internal/sweep"
	"yarnscope/internal/model"
)

// A Querier runs SQL with {name:Type} parameters into a pointer to a slice of structs.
type Querier interface {
	Select(ctx context.Context, into any, query string, parameters map[string]any) error
}

// DefaultMinWait is the least wait that counts as starvation unless the user says otherwise.
// A healthy cluster takes seconds, and preemption half a minute.
const DefaultMinWait = time.Minute

// Options say what to analyze. Filters that are left zero select everything.
type Options struct {
	Cluster      string
	MinWait      time.Duration
	Application  string // any of YARN's ids for it, the number that ends its own, or its name
	Queue        string // a path, a parent's path or a leaf's name
	Since, Until time.Time
	// Live says that the logs are still growing, so one that ends with an application waiting proves nothing.
	Live bool
	// From, unless it is zero, is the time before which the store does not show the whole cluster.
	From time.Time
	// SkipNames leaves out the report's Names, which take a reading of every record.
	SkipNames bool
	// SkipTotals leaves out what the report's Input and Examined count of the records, which takes another.
	SkipTotals bool
	// Usage asks for that of each queue, by the minute.
	Usage bool
	// TryFixes has the options of the first few findings replayed on the workload, and ranked by what comes of that.
	TryFixes bool
}

// Causes lists them in the order in which a request meets them, then the look-alikes.
func Causes() []string { return cause.All() }

// Run finds the waits in a store and explains them.
// The report's Input counts what the store holds, and its warnings are those of the analysis.
func Run(ctx context.Context, store Querier, options Options) (report model.Report, err error) {
	sweeping := options.forSweep()
	sweeping.Keeper, _ = store.(model.Keeper)
	report, _, err = run(ctx, store, options, sweeping)
	return report, err
}

// Why accounts for the time of the applications with some ids, and explains the findings that name them.
// It heeds none of the filters, and leaves the accounts' Findings and EarlierRuns empty.
func Why(ctx context.Context, store Querier, options Options, applications ...string) (model.Why, error) {
	options.SkipTotals = true
	sweeping := options.forSweep()
	sweeping.Filter, sweeping.Accounts = sweep.Filter{}, map[string]bool{}
	for _, id := range applications {
		sweeping.Accounts[id] = true
	}
	report, accounts, err := run(ctx, store, options, sweeping)
	return model.Why{Applications: accounts, Findings: report.Findings, Warnings: report.Input.Warnings, Names: report.Names}, err
}

func run(ctx context.Context, store Querier, options Options, sweeping sweep.Options) (report model.Report, _ []model.Account, err error) {
	events := source.New(store, options.Cluster)
	s, err := sweep.New(ctx, events, sweeping)
	if err != nil {
		return model.Report{}, nil, err
	}
	var result sweep.Result
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if result, err = s.Run(ctx); err == nil && options.TryFixes {
			findings := make([]*model.Finding, len(result.Findings))
			for i := range findings {
				findings[i] = &result.Findings[i]
			}
			err = s.TryFixes(ctx, findings)
		}
		return err
	})
	if !options.SkipTotals {
		group.Go(func() (err error) { report.Input, report.Examined, err = events.Totals(ctx); return err })
	}
	if users := s.Files.Users(); !options.SkipNames {
		group.Go(func() (err error) { report.Names, err = events.Names(ctx, users); return err })
	}
	if err := group.Wait(); err != nil {
		return model.Report{}, nil, err
	}

	report.Findings, report.Risks, report.Usage, report.Input.Warnings = result.Findings, result.Risks, result.Usage, finding.Conflicts(s.Files)
	for _, f := range report.Findings {
		report.Input.Warnings = append(report.Input.Warnings, f.Mismatches...)
	}
	slices.Sort(report.Input.Warnings)
	report.Input.Warnings = slices.Compact(report.Input.Warnings)

	examined := &report.Examined
	examined.WithDemand, examined.RMRuns, examined.Waits = s.Timeline.WithDemand, len(s.Runs), len(s.Timeline.Waits)
	for _, w := range s.Timeline.Waits {
		examined.LongestWaitSeconds = max(examined.LongestWaitSeconds, w.Seconds())
	}
	examined.MinWaitSeconds, examined.Filtered = int64(options.MinWait.Seconds()), s.Filter.IsSet()
	examined.Unmatched = s.Filter.MatchesNone()
	return report, result.Accounts, nil
}

func (o Options) forSweep() sweep.Options {
	milliseconds := func(t time.Time) int64 {
		if t.IsZero() {
			return 0
		}
		return t.UnixMilli()
	}
	return sweep.Options{
		Cluster: o.Cluster, MinWait: o.MinWait, Live: o.Live, From: milliseconds(o.From), Usage: o.Usage,
		Filter: sweep.Filter{Application: o.Application, Queue: o.Queue, Since: milliseconds(o.Since), Until: milliseconds(o.Until)},
	}
}
