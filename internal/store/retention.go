package store

import (
	"context"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"yarnscope/sql"
)

// expiredEvents never takes what is logged once and holds until it changes: the RM's runs and
// set-up, its queues, its nodes, and configuration files. However old, newer waits rest on them.
const expiredEvents = `ingested_at < fromUnixTimestamp64Milli({cutoff:Int64})
	AND application_id NOT IN {applications:Array(String)} AND source_id NOT IN {sources:Array(UInt64)}
	AND type NOT IN ('rm_start', 'rm_stop', 'rm_state', 'scheduler', 'scheduler_config', 'queue_config', 'queue_path',
		'allocation_file', 'element_ignored', 'node_registered', 'node_refused', 'node_state', 'node_unhealthy',
		'node_scheduled', 'node_labels', 'setting', 'document')`

// Expire deletes what was ingested before a time, whatever its own date, and returns how many event rows that was.
func (s *Store) Expire(ctx context.Context, before time.Time) (uint64, error) {
	parameters := map[string]any{"cutoff": before.UnixMilli()}
	var needed []struct {
		Applications []string `ch:"applications"`
		Sources      []uint64 `ch:"sources"`
	}
	if err := s.Select(ctx, &needed, sql.Query("still_needed"), parameters); err != nil {
		return 0, fmt.Errorf("find what retention must spare: %w", err)
	}
	parameters["applications"], parameters["sources"] = needed[0].Applications, needed[0].Sources
	const old, oldPass = "ingested_at < fromUnixTimestamp64Milli({cutoff:Int64})", "pass < {cutoff:Int64}"
	var events uint64
	for _, table := range [][2]string{
		{"event_log", expiredEvents}, {"heartbeat_log", old}, {"reject_log", old}, {"wait_log", oldPass}, {"finding_log", oldPass},
	} {
		rows := "FROM " + table[0] + " WHERE " + table[1]
		var count uint64
		err := s.conn.QueryRow(ctx, "SELECT count() "+rows, named(parameters)...).Scan(&count)
		if err == nil && count > 0 {
			err = s.onEachTable(ctx, func(conn driver.Conn) error { return conn.Exec(ctx, "DELETE "+rows, named(parameters)...) })
		}
		if err != nil {
			return events, fmt.Errorf("expire %s: %w", table[0], err)
		}
		if table[0] == "event_log" {
			events = count
		}
	}
	return events, nil
}
