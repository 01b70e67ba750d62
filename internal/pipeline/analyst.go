package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"yarnscope/internal/store"
	"yarnscope/internal/telemetry"
)

// An Analyst keeps the waits and findings of every cluster in a store current.
type Analyst struct {
	Store             *store.Store
	MinWait, Interval time.Duration
	Monitor           *telemetry.Monitor
	// Backlog, unless it is zero, is about how many of the newest records the first round reads. It needs a Monitor.
	Backlog int64
	// Listeners are called after each round, in turn, with its error. The next round waits for them.
	Listeners []func(ctx context.Context, err error)
}

// Run analyzes at once and then at each interval, until ctx ends. A round that fails changes no finding.
func (a *Analyst) Run(ctx context.Context) error {
	took := a.Monitor.Gauge("analysis_duration_seconds", "How long the last round of analysis took.")
	succeeded := a.Monitor.Gauge("analysis_last_success_timestamp_seconds", "When a round of analysis last ended well.")
	for ctx.Err() == nil {
		began := time.Now()
		err := a.Round(ctx)
		if ctx.Err() != nil {
			return IgnoreStop(ctx, err)
		}
		took.Set(time.Since(began).Seconds())
		if a.Monitor.Report(Analysis, err); err == nil {
			succeeded.SetToCurrentTime()
		}
		for _, listener := range a.Listeners {
			listener(ctx, err)
		}
		pause(ctx, a.Interval-time.Since(began))
	}
	return nil
}

// Round brings every cluster up to date with what has been ingested. It needs no Monitor.
func (a *Analyst) Round(ctx context.Context) error {
	clusters, err := a.Store.Clusters(ctx)
	for _, cluster := range clusters {
		if failure := a.advance(ctx, cluster); failure != nil {
			err = errors.Join(err, fmt.Errorf("cluster %s: %w", cluster, failure))
		}
	}
	return err
}
