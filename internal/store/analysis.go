package store

import (
	"context"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// A Pass is one finding of a cluster's waits. Its queries see only what was in its scope.
type Pass struct {
	store    *Store
	settings clickhouse.Settings
	overview model.Overview
}

// waitFinders are the queries that write waits, each with the types of event of which it needs one.
var waitFinders = map[string][]string{
	"find_container_waits": {"ask", "ask_pending", "task_counts"},
	"find_am_waits":        {"app_state", "attempt_state"},
	"find_client_waits":    {"app_report", "diagnostic", "cluster_size"},
	"find_snapshot_waits":  {model.TypeAppSnapshot},
}

// FindWaits finds a cluster's waits anew, which makes the waits view current. With a scope it finds
// those of the applications in it, and leaves the others as they are.
func (s *Store) FindWaits(ctx context.Context, cluster string, scope *Scope) (*Pass, error) {
	p, output := &Pass{store: s, overview: model.Overview{Pass: uint64(s.clock.take(1))}}, "waits"
	if scope != nil {
		settings, err := s.settingsFor(ctx, cluster, scope)
		if err != nil {
			return nil, err
		}
		p.settings, p.overview.Aside, output = settings, scope.To > 0, "some waits"
	}
	if err := p.run(ctx, &p.overview.Kinds, "types", cluster); err != nil {
		return nil, err
	}
	if p.overview.Has(model.OriginRM) {
		if err := p.run(ctx, &p.overview.Runs, "runs", cluster); err != nil {
			return nil, err
		}
	}
	group, groupCtx := errgroup.WithContext(ctx)
	for query, needs := range waitFinders {
		if p.overview.Has(needs...) && (query != "find_client_waits" || p.overview.Has(model.OriginClient)) {
			group.Go(func() error { return p.run(groupCtx, nil, query, cluster) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if p.overview.Aside {
		return p, nil
	}
	return p, s.insertRows(ctx, "pass_log (cluster, output, pass)", []any{cluster, output, p.overview.Pass})
}

// run runs a query of sql/queries. One that writes has nothing to go into.
func (p *Pass) run(ctx context.Context, into any, query, cluster string) (err error) {
	parameters := p.overview.Parameters(cluster)
	if into != nil {
		err = p.Select(ctx, into, sql.Query(query), parameters)
	} else {
		err = p.store.conn.Exec(clickhouse.Context(ctx, clickhouse.WithSettings(p.settings)), sql.Query(query), named(parameters)...)
	}
	if err != nil {
		return fmt.Errorf("run %s: %w", query, err)
	}
	return nil
}

// Overview returns what the pass rested on.
func (p *Pass) Overview() model.Overview { return p.overview }

// Select is the store's, within the scope.
func (p *Pass) Select(ctx context.Context, into any, query string, parameters map[string]any) error {
	return p.store.Select(clickhouse.Context(ctx, clickhouse.WithSettings(p.settings)), into, query, parameters)
}

// Clusters lists the clusters that have events.
func (s *Store) Clusters(ctx context.Context) (clusters []string, err error) {
	err = s.conn.QueryRow(ctx, "SELECT arraySort(groupArray(toString(cluster))) FROM (SELECT DISTINCT cluster FROM event_log)").Scan(&clusters)
	return clusters, err
}
