// Package analyze turns waits into findings. SQL finds each wait and the state of the cluster
// during it; the gates in this package then ask, in the scheduler's order, which limit binds.
package analyze

import (
	"cmp"
	"context"
	"slices"
	"time"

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
	Application  string // an id, or its end, such as "0042"
	Queue        string // a path, a parent's path or a leaf's name
	Since, Until time.Time
	// Live says that the logs are still growing, so one that ends with an application waiting proves nothing.
	Live bool
	// From, unless it is zero, is the time before which the store does not show the whole cluster.
	From time.Time
	// SkipNames leaves out the report's Names, which take a reading of every record.
	SkipNames bool
}

// Run explains the waits in a store, which the caller has made current.
// The report's Input counts what the store holds, and its warnings are those of the analysis.
func Run(ctx context.Context, store Querier, options Options) (model.Report, error) {
	db, err := openDatabase(ctx, store, options.Cluster)
	if err != nil {
		return model.Report{}, err
	}
	survey, err := db.survey(ctx, options.MinWait)
	if err != nil {
		return model.Report{}, err
	}
	studies := slices.DeleteFunc(survey.studies(), func(s *study) bool { return !options.selects(s.wait) || options.Live && s.isCutShort(options.MinWait) })
	for _, s := range studies {
		s.lookFrom(options.From)
	}
	if err := db.examine(ctx, survey, studies); err != nil {
		return model.Report{}, err
	}
	studies = slices.DeleteFunc(studies, func(s *study) bool { return !s.conclude() || !options.selectsQueue(s.best.queue) })
	incidents := gather(studies, options.MinWait)
	risks, err := db.risksBeside(ctx, survey, studies, options)
	if err != nil {
		return model.Report{}, err
	}
	lines, err := db.evidence(ctx, slices.Concat(incidents, asIncidents(risks)))
	if err != nil {
		return model.Report{}, err
	}

	report := survey.report(options.MinWait)
	report.Risks = riskFindings(risks, options.Cluster, lines)
	if !options.SkipNames {
		if report.Names, err = db.names(ctx, survey.files); err != nil {
			return model.Report{}, err
		}
	}
	report.Examined.Filtered = options.Application+options.Queue != "" || !options.Since.IsZero() || !options.Until.IsZero()
	for _, incident := range incidents {
		finding := incident.finding(options.Cluster, lines)
		report.Findings = append(report.Findings, finding)
		report.Input.Warnings = append(report.Input.Warnings, finding.Mismatches...)
	}
	slices.Sort(report.Input.Warnings)
	report.Input.Warnings = slices.Compact(report.Input.Warnings)
	slices.SortStableFunc(report.Findings, rootCauseFirst)
	return report, nil
}

func (o Options) selects(w *wait) bool {
	if o.Application != "" && !model.IsApplication(w.Application, o.Application) {
		return false
	}
	if w.Since == 0 {
		return true // input with no times cannot be placed outside a period
	}
	return (o.Since.IsZero() || w.Outcome == outcomeOpen || w.Until >= o.Since.UnixMilli()) &&
		(o.Until.IsZero() || w.Since <= o.Until.UnixMilli())
}

func (o Options) selectsQueue(path string) bool {
	return o.Queue == "" || model.InQueue(path, o.Queue)
}

// rootCauseFirst orders by kind, then as the gates are passed, since an earlier gate can cause
// waits at a later one, then the most recent first.
func rootCauseFirst(a, b model.Finding) int {
	since := func(f model.Finding) int64 {
		if f.Since == nil {
			return 0
		}
		return f.Since.UnixMilli()
	}
	return cmp.Or(
		cmp.Compare(slices.Index(model.Kinds, a.Kind), slices.Index(model.Kinds, b.Kind)),
		cmp.Compare(slices.Index(Causes(), a.Cause), slices.Index(Causes(), b.Cause)),
		cmp.Compare(since(b), since(a)),
		cmp.Compare(a.ID, b.ID),
	)
}
