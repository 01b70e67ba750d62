package store

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// RefreshWaits finds a cluster's waits anew, which makes the waits view current.
func (s *Store) RefreshWaits(ctx context.Context, cluster string) error {
	pass := uint64(s.clock.take(1))
	parameters := named(map[string]any{"cluster": cluster, "pass": pass})
	var types []struct {
		Type string `ch:"type"`
	}
	if err := s.conn.Select(ctx, &types, sql.Query("types"), parameters...); err != nil {
		return fmt.Errorf("run types: %w", err)
	}
	names := make([]string, len(types))
	for i, row := range types {
		names[i] = row.Type
	}
	s.refreshed.Store(&refresh{cluster, names})
	group, groupCtx := errgroup.WithContext(ctx)
	for query, needs := range map[string][]string{
		"find_container_waits": {"ask", "ask_pending", "task_counts"},
		"find_am_waits":        {"app_state", "attempt_state"},
		"find_client_waits":    {"app_report", "diagnostic", "cluster_size"},
		"find_snapshot_waits":  {model.TypeAppSnapshot},
	} {
		if !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(needs, name) }) {
			continue
		}
		group.Go(func() error {
			if err := s.conn.Exec(groupCtx, sql.Query(query), parameters...); err != nil {
				return fmt.Errorf("run %s: %w", query, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return s.finishPass(ctx, cluster, "waits", pass)
}

// A refresh is what RefreshWaits saw.
type refresh struct {
	cluster string
	types   []string
}

// TypesAtRefresh returns the types of event that a cluster had when its waits were found,
// or nil if anything was written or refreshed since.
func (s *Store) TypesAtRefresh(cluster string) []string {
	if last := s.refreshed.Load(); last != nil && last.cluster == cluster {
		return last.types
	}
	return nil
}

// Clusters lists the clusters that have events.
func (s *Store) Clusters(ctx context.Context) (clusters []string, err error) {
	err = s.conn.QueryRow(ctx, "SELECT arraySort(groupArray(toString(cluster))) FROM (SELECT DISTINCT cluster FROM event_log)").Scan(&clusters)
	return clusters, err
}

func (s *Store) finishPass(ctx context.Context, cluster, output string, pass uint64) error {
	return s.insertRows(ctx, "pass_log (cluster, output, pass)", []any{cluster, output, pass})
}

// insertRows writes a few rows to a table, given with its column list.
func (s *Store) insertRows(ctx context.Context, table string, rows ...[]any) error {
	if len(rows) == 0 {
		return nil
	}
	batch, err := s.conn.PrepareBatch(ctx, "INSERT INTO "+table)
	if err != nil {
		return fmt.Errorf("insert into %s: %w", table, err)
	}
	defer batch.Close()
	for _, values := range rows {
		if err = batch.Append(values...); err != nil {
			break
		}
	}
	if err == nil {
		err = batch.Send()
	}
	if err != nil {
		return fmt.Errorf("insert into %s: %w", table, err)
	}
	return nil
}
