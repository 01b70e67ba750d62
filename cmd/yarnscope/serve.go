package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"yarnscope/analyze"
	"yarnscope/ingest"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/store"
	"yarnscope/internal/telemetry"
)

// A server is what the duties of serve share.
type server struct {
	store    *store.Store
	monitor  *telemetry.Monitor
	mail     *mailFlags
	analyst  *pipeline.Analyst
	listen   string
	zone     *time.Location
	interval time.Duration
	// externalURL is where people reach the pages, without a final slash.
	externalURL string
}

// A duty is something that serve does beside taking in logs and analyzing them.
type duty interface {
	register(cmd *cobra.Command)
	// prepare reports any mistake in the flags, and returns the work, which lasts until its context ends.
	// It is called before the first analysis, so it may add to the analyst's Listeners.
	prepare(ctx context.Context, s *server) (work func(context.Context) error, err error)
}

type serveFlags struct {
	service  serviceFlags
	place    storeFlags
	patterns patternFlags
	rm       rmFlags
	mail     mailFlags
	tail     ingest.TailOptions
	consumer pipeline.Consumer
	duties   []duty

	interval, minWait time.Duration
	externalURL       string
}

func newServeCommand() *cobra.Command {
	// The pages come first, as the others link to their address.
	f := serveFlags{duties: []duty{new(webFlags), new(alertDuty), new(reportDuty)}}
	cmd := &cobra.Command{
		Use:   "serve [--watch GLOB] [--brokers HOST:PORT] [--rm URL]",
		Short: "Analyze continuously, with alerts, reports and web pages",
		Long: `Keeps the store's findings current, raises alerts, writes reports and serves pages.
Logs come from files on this host (--watch), from Kafka (--brokers), from the RM's
REST API (--rm), or from consume commands that share the store.

` + settingsUsage,
		Example: `  yarnscope serve --watch '/var/log/hadoop-yarn/*.log' --watch /etc/hadoop/conf \
    --alertmanager http://127.0.0.1:9093`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.service.register(cmd)
	f.place.register(cmd)
	f.patterns.register(cmd)
	f.rm.register(cmd)
	f.mail.register(cmd)
	registerConsumer(cmd, &f.consumer)
	registerTail(cmd, &f.tail)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.tail.Globs, "watch", nil, "a file, folder or quoted `glob` to follow; may be repeated")
	flags.DurationVar(&f.interval, "interval", 15*time.Second, "how often to analyze, evaluate the rules and ask the RM")
	flags.DurationVar(&f.minWait, "min-wait", analyze.DefaultMinWait, "the shortest wait that counts as starvation")
	flags.StringVar(&f.externalURL, "external-url", "", "where people reach the pages, for links in alerts and reports (default: from --listen)")
	redefine(cmd, "listen", "127.0.0.1:9480", "serve the pages, the API, /metrics, /healthz and /readyz here")
	redefine(cmd, "state", "", "a folder for the checkpoint of --watch (default: in the store's folder)")
	for _, d := range f.duties {
		d.register(cmd)
	}
	return cmd
}

// redefine gives a flag that commands share another default and meaning.
func redefine(cmd *cobra.Command, name, fallback, usage string) {
	flag := cmd.Flags().Lookup(name)
	flag.DefValue, flag.Usage = fallback, usage
	_ = flag.Value.Set(fallback) // both are strings
}

func (f *serveFlags) check(location string) (err error) {
	switch {
	case f.interval <= 0 || f.tail.Heartbeat <= 0:
		return errors.New("--interval and --heartbeat must be above zero")
	case f.minWait < 0 || f.consumer.Retention < 0:
		return errors.New("--min-wait and --retention cannot be negative")
	case f.place.cluster == "":
		return errors.New("--cluster is empty")
	case len(f.tail.Globs) > 0 && f.tail.StateDir == "" && store.IsURL(location):
		return errors.New("--watch with a ClickHouse server needs --state, a folder for its checkpoint")
	}
	f.tail.StateDir, f.tail.Cluster = cmp.Or(f.tail.StateDir, filepath.Join(location, "watch")), f.place.cluster
	f.tail.Heartbeat = min(f.tail.Heartbeat, f.interval/2) // a wait advances only with heartbeats
	if f.tail.Agent, err = os.Hostname(); err != nil {
		return err
	}
	if f.service.timezone, err = zoneName(f.service.timezone); err != nil {
		return err
	}
	f.tail.Timezone, f.consumer.Timezone, f.consumer.Cluster = f.service.timezone, f.service.timezone, f.place.cluster
	f.consumer.Patterns, err = f.patterns.read()
	return err
}

func (f *serveFlags) run(cmd *cobra.Command, _ []string) (err error) {
	if _, err := applySettings(cmd); err != nil {
		return err
	}
	location, err := f.place.resolve()
	if err != nil {
		return err
	}
	if err := f.check(location); err != nil {
		return err
	}
	s := &server{
		monitor: f.service.newMonitor(cmd, pipeline.Store, pipeline.Analysis), mail: &f.mail, listen: f.service.listen, interval: f.interval,
		externalURL: strings.TrimSuffix(f.externalURL, "/"),
	}
	if s.zone, err = loadZone(f.service.timezone); err != nil {
		return err
	}
	ctx := cmd.Context()
	if s.store, err = awaitStore(ctx, location, s.monitor); err != nil {
		return pipeline.IgnoreStop(ctx, err)
	}
	defer func() { err = errors.Join(err, s.store.Close()) }()
	s.analyst = &pipeline.Analyst{Store: s.store, MinWait: f.minWait, Interval: f.interval, Monitor: s.monitor, Backlog: pipeline.DefaultBacklog}
	work, err := f.intake(s)
	if err != nil {
		return err
	}
	for _, d := range f.duties {
		task, err := d.prepare(ctx, s)
		if err != nil {
			return pipeline.IgnoreStop(ctx, err)
		}
		work = append(work, task)
	}
	s.monitor.Info("started", "command", cmd.Name(), "version", version, "timezone", f.service.timezone)
	defer s.monitor.Info("stopped")
	group, ctx := errgroup.WithContext(ctx)
	for _, task := range append(work, s.analyst.Run) {
		group.Go(func() error { return task(ctx) })
	}
	return group.Wait()
}

// intake returns the work that fills the store, and keeps it within its retention.
func (f *serveFlags) intake(s *server) (work []func(context.Context) error, err error) {
	retention := f.consumer.Retention
	work = append(work, func(ctx context.Context) error { pipeline.Expire(ctx, s.store, retention, s.monitor); return nil })
	if len(f.tail.Globs) > 0 {
		work = append(work, func(ctx context.Context) error {
			return pipeline.Watch(ctx, f.tail, f.consumer.Patterns, s.store, s.monitor)
		})
	}
	poller, err := f.rm.poller(f.place.cluster, f.tail.Agent)
	if err != nil {
		return nil, err
	}
	if poller != nil {
		work = append(work, func(ctx context.Context) error {
			return pipeline.StoreSnapshots(ctx, poller, f.interval, s.store, s.monitor)
		})
	}
	if len(f.service.kafka.Brokers) > 0 {
		c := &f.consumer
		if c.Topic, err = f.service.openTopic(); err != nil {
			return nil, err
		}
		c.TopicName, c.Store, c.Monitor, c.Retention = f.service.kafka.Topic, s.store, s.monitor, 0
		work = append(work, func(ctx context.Context) error { return errors.Join(c.Run(ctx), c.Topic.Close()) })
	}
	return work, nil
}
