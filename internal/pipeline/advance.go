package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"yarnscope/analyze"
	"yarnscope/internal/model"
	"yarnscope/internal/store"
)

const (
	// DefaultBacklog is some hours of a busy cluster, and takes under a minute, during which no alert is evaluated.
	DefaultBacklog = 2_000_000

	// leastUnsettled is how much of the logs' past each round judges anew, as the lines about one moment do not all come at once.
	leastUnsettled = 10 * time.Minute
)

// A round brings the waits and findings of one cluster up to date. Only one runs at a time, whichever command it is of.
type round struct {
	store   *store.Store
	options analyze.Options
	// backlog, unless it is zero, is about the most records that it goes back over.
	backlog int64

	before, after progress
	inserts       []store.Insert
	news          news
	open          store.OpenWaits
}

// begin finds what is new since some progress.
func (r *round) begin(ctx context.Context, before progress) (err error) {
	r.before, r.after = before, before
	if r.inserts, err = r.store.InsertsSince(ctx, r.options.Cluster, before.Through); err != nil {
		return err
	}
	if r.news = r.after.take(r.inserts, time.Now()); r.news.stamp == 0 {
		return nil
	}
	return r.store.ExtendSpans(ctx, r.options.Cluster, r.news.stamp, overtaking)
}

// advance analyzes what is new in a cluster, and what is still open. Records that come late move the round back
// to cover them. The first round reads the backlog, and so does one with another least wait or with new settings.
func (a *Analyst) advance(ctx context.Context, cluster string) error {
	lock, err := lockAnalysis(ctx, a.Store, cluster)
	if err != nil {
		return err
	}
	defer lock.Release()
	before, err := loadProgress(ctx, a.Store, cluster)
	if err != nil {
		return err
	}
	r := &round{store: a.Store, backlog: a.Backlog, options: analyze.Options{Cluster: cluster, MinWait: a.MinWait, Live: true, SkipNames: true, SkipTotals: true}}
	resumes := before.Accounted && before.MinWait == a.MinWait
	if resumes {
		err = r.begin(ctx, before)
	}
	if resumes = resumes && !r.news.settings; !resumes && err == nil {
		err = r.begin(ctx, progress{Pass: before.Pass})
	}
	if err == nil {
		r.open, err = a.Store.OpenWaits(ctx, cluster, before.Pass)
	}
	if err != nil || resumes && r.news.stamp == 0 && len(r.open.Subjects) == 0 {
		return err // with no news and no open wait, time alone changes nothing
	}

	var resumption model.Resumption
	unsettled := max(leastUnsettled, 2*a.MinWait).Milliseconds()
	if resumes {
		resumption.Settled = earlier(before.clock(), r.news.first) - unsettled
	} else if start := backlogStart(r.inserts, a.Backlog); start > 0 {
		resumption = model.Resumption{Settled: min(start+model.Lookback.Milliseconds(), r.after.clock()-unsettled), MakeDo: true}
		a.Monitor.Warn("the store is large, so older waits are not analyzed; diagnose --store reads them",
			"cluster", cluster, "before", time.UnixMilli(resumption.Settled).UTC())
	}
	_, err = r.run(ctx, resumption)
	return err
}

// run analyzes from a time on, or from an earlier one if what was kept of that no longer holds, and saves the progress.
func (r *round) run(ctx context.Context, resumption model.Resumption) (model.Report, error) {
	for {
		resumption.Settled = max(resumption.Settled, 0) / 1000 * 1000 // as the times of findings are whole seconds
		report, err := r.analyze(ctx, resumption)
		needed, goesBack := errors.AsType[*model.NeedsEarlier](err)
		if err != nil && !goesBack {
			return report, err
		}
		if err == nil {
			r.after.MinWait, r.after.Resumable, r.after.Accounted = r.options.MinWait, true, true
			return report, r.store.SaveState(ctx, progressKey(r.options.Cluster), progressFormat, r.after)
		}
		records, err := r.store.RecordsSince(ctx, r.options.Cluster, needed.Settled-model.Lookback.Milliseconds())
		if err != nil {
			return report, err
		}
		if resumption.MakeDo = r.backlog > 0 && records > r.backlog; !resumption.MakeDo {
			resumption.Settled = needed.Settled
		}
	}
}

func (r *round) analyze(ctx context.Context, resumption model.Resumption) (_ model.Report, err error) {
	var scope *store.Scope
	if resumption.Settled > 0 {
		if scope, err = r.store.ScopeFrom(ctx, r.options.Cluster, resumption.Settled-model.Lookback.Milliseconds(), r.open); err != nil {
			return model.Report{}, err
		}
		slices.Sort(scope.Whole)
		resumption.Whole = func(application string, log uint64) bool {
			_, isWhole := slices.BinarySearch(scope.Whole, application)
			_, isWholeLog := slices.BinarySearch(scope.Logs, log)
			return isWhole || application == "" && isWholeLog
		}
	}
	reading, err := r.store.Read(ctx, r.options.Cluster, scope, r.before.Runs)
	if err != nil {
		return model.Report{}, err
	}
	return analyze.Run(ctx, &keeper{reading, r, resumption}, r.options)
}

// A keeper is a reading of the store that also keeps what the analysis finds. It is a model.Keeper.
type keeper struct {
	*store.Reading
	round      *round
	resumption model.Resumption
}

func (k *keeper) Resumption() model.Resumption { return k.resumption }

func (k *keeper) KeptStretches(ctx context.Context, subjects []string) (map[model.WaitKey]model.Judged, error) {
	return k.round.store.KeptStretches(ctx, k.round.options.Cluster, subjects)
}

func (k *keeper) KeptFindings(ctx context.Context, since int64) ([]model.KeptFinding, error) {
	return k.round.store.KeptFindings(ctx, k.round.options.Cluster, time.UnixMilli(since))
}

func (k *keeper) KeptCauses(ctx context.Context, before int64) ([]model.CauseInQueue, error) {
	return k.round.store.KeptCauses(ctx, k.round.options.Cluster, before)
}

func (k *keeper) Keep(ctx context.Context, analysis model.Analysis) (err error) {
	r := k.round
	r.after.Runs = analysis.Runs
	if r.after.Pass, err = r.store.SavePass(ctx, r.options.Cluster, analysis, k.resumption.Settled > 0, r.open.Subjects); err != nil {
		return err
	}
	changed, dropped := reconcile(analysis.Replaced, analysis.Findings)
	return r.store.SaveFindings(ctx, r.options.Cluster, changed, dropped)
}
