package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"yarnscope/internal/report"
	"yarnscope/internal/store"
	"yarnscope/internal/telemetry"
)

// reportTick is how often the clock is read. A long sleep would overshoot when the clock is set or the host suspended.
const reportTick = 250 * time.Millisecond

// A reportDuty delivers reports on a schedule.
type reportDuty struct {
	delivery deliveryFlags
	schedule string
	formats  []string

	// analyzed is the time up to which the findings are complete. It is nil unless the last round of analysis worked.
	analyzed atomic.Pointer[time.Time]
}

func (d *reportDuty) register(cmd *cobra.Command) {
	d.delivery.register(cmd)
	cmd.Flags().StringVar(&d.schedule, "report-schedule", "", "when to report, as `cron` fields such as \"0 8 * * MON\", or @weekly; CRON_TZ=ZONE may come first")
	cmd.Flags().StringSliceVar(&d.formats, "report-format", []string{"html"}, "the `formats` of reports: any of "+strings.Join(report.Formats, ", "))
}

func (d *reportDuty) prepare(ctx context.Context, s *server) (func(context.Context) error, error) {
	if d.schedule == "" {
		if d.delivery.dir != "" || len(d.delivery.to) > 0 {
			return nil, errors.New("--report-dir and --report-mail-to need --report-schedule")
		}
		return func(context.Context) error { return nil }, nil
	}
	scheduler, err := d.newScheduler(s)
	if err != nil {
		return nil, err
	}
	if err := scheduler.Start(ctx, time.Now()); err != nil {
		return nil, err
	}
	s.analyst.Listeners = append(s.analyst.Listeners, d.follow(s.store))
	return func(ctx context.Context) error { d.run(ctx, scheduler, s.monitor); return nil }, nil
}

func (d *reportDuty) run(ctx context.Context, scheduler *report.Scheduler, monitor *telemetry.Monitor) {
	failures := monitor.Counter("report_failures_total", "Attempts to make or deliver a report that failed and will be repeated.")
	var announced time.Time
	for ticks := time.Tick(reportTick); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		analyzed := d.analyzed.Load()
		if analyzed == nil {
			continue
		}
		if err := scheduler.Tick(ctx, time.Now(), *analyzed); err != nil && ctx.Err() == nil {
			failures.Inc()
			monitor.Warn("failed; will try again", "dependency", "reports", "error", err)
		}
		if next := scheduler.Next(); !next.Equal(announced) {
			announced = next
			monitor.Info("the next report", "due", next)
		}
	}
}

func (d *reportDuty) newScheduler(s *server) (*report.Scheduler, error) {
	schedule, err := report.ParseSchedule(d.schedule, s.zone)
	if err != nil {
		return nil, fmt.Errorf("--report-schedule %q: %w", d.schedule, err)
	}
	if len(d.formats) == 0 || slices.ContainsFunc(d.formats, func(format string) bool { return !slices.Contains(report.Formats, format) }) {
		return nil, fmt.Errorf("--report-format %q: each must be one of %s", strings.Join(d.formats, ","), strings.Join(report.Formats, ", "))
	}
	destinations, err := d.delivery.destinations(s.mail, d.formats)
	if err != nil {
		return nil, err
	}
	if len(destinations) == 0 {
		return nil, errors.New("--report-schedule needs --report-dir or --report-mail-to")
	}
	if d.delivery.dir != "" {
		if err := os.MkdirAll(d.delivery.dir, 0o755); err != nil {
			return nil, fmt.Errorf("--report-dir: %w", err)
		}
	}
	delivered := s.monitor.Counter("reports_delivered_total", "Reports delivered, counted once for the folder and once for mail.")
	return &report.Scheduler{
		Schedule: schedule, Store: s.store, Destinations: destinations,
		Build: func(ctx context.Context, period report.Period) (report.Report, error) {
			return storedReport(ctx, s.store, report.Options{Period: period, Zone: schedule.Zone, ExternalURL: s.externalURL})
		},
		Delivered: func(period report.Period, places []string) {
			delivered.Inc()
			s.monitor.Info("delivered a report", "since", period.Since, "until", period.Until, "to", strings.Join(places, ", "))
		},
	}, nil
}

// follow returns the listener that keeps analyzed current. A round is only known to have seen what had arrived by the end of the one before.
func (d *reportDuty) follow(s *store.Store) func(context.Context, error) {
	arrived := new(time.Time)
	return func(ctx context.Context, failure error) {
		caughtUp, err := s.CaughtUp(ctx)
		switch {
		case failure != nil || err != nil:
			d.analyzed.Store(nil)
		case caughtUp == nil:
			d.analyzed.Store(new(time.Now().AddDate(1, 0, 0))) // no log is followed, so there is nothing to wait for
		default:
			d.analyzed.Store(arrived)
			arrived = caughtUp
		}
	}
}

// storedReport accounts for the findings that serve keeps, of all clusters.
func storedReport(ctx context.Context, s *store.Store, o report.Options) (r report.Report, err error) {
	clusters, err := s.Clusters(ctx)
	if err != nil {
		return r, err
	}
	if o.Logs, err = reachOfLogs(ctx, s, clusters); err != nil {
		return r, err
	}
	for _, cluster := range clusters {
		unreadable, missing, err := s.Losses(ctx, cluster)
		if err != nil {
			return r, err
		}
		if unreadable > 0 || missing > 0 {
			o.Warnings = append(o.Warnings, fmt.Sprintf("Cluster %s has lost messages in Kafka, at some time: %d unreadable, %d deleted unread. See the dead_letters and gaps views.", cluster, unreadable, missing))
		}
	}
	findings, err := s.Findings(ctx, store.FindingFilter{Since: o.Period.Before().Since})
	return report.Build(findings, o), err
}
