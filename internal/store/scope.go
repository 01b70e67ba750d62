package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// A Scope is the part of a cluster's records that shows all that happened from some time on.
type Scope struct {
	From int64 // in Unix milliseconds
	// To, unless it is zero, ends the scope, and may cut an application short.
	To int64
	// Overheard, unless it is zero, is the time from which the RM's lines that may explain anyone's wait are read.
	Overheard int64
	// These applications, and logs whose lines name none, are read whatever their age.
	Applications []string `ch:"applications"`
	Logs         []uint64 `ch:"logs"`
	// Whole are the applications of which all is in the scope, their logs too.
	Whole []string `ch:"whole"`
	// Earliest is when the first of its applications began. RunStarts are those of the RM, and zero.
	Earliest  int64   `ch:"earliest"`
	RunStarts []int64 `ch:"run_starts"`
}

// OpenWaits say whose waits are still open, and since when the oldest is.
type OpenWaits struct {
	Applications []string `ch:"applications"`
	Logs         []uint64 `ch:"logs"` // that name no application
	Subjects     []string `ch:"subjects"`
	Oldest       int64    `ch:"oldest"`
}

// lasting are the types of record that are logged once and hold until they change: the RM's runs and
// set-up, its queues, and configuration files. However old, newer waits rest on them.
var lasting = "type IN " + tuple(slices.Concat(model.SetupTypes, []string{"rm_stop", "rm_state", model.TypeSetting, model.TypeDocument}), literal)

func literal(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

func tuple[T any](items []T, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return "(" + strings.Join(written, ",") + ")"
}

// extent is the unit, a quarter of a MiB of one source, in which a scope's records are read.
const extent = "(source_id, intDiv(offset, 262144))"

// settingsFor returns the settings that make ClickHouse filter every reading of the events, in views too.
//
// The indexes find the extents once, and each query then goes by the primary key. Left to the indexes, a query would
// read everything: they give up on an OR in a long condition, and under FINAL they take in all rows with keys nearby.
// Only the index of times stays in use, for the queries that read a part of the scope.
func (s *Store) settingsFor(ctx context.Context, cluster string, scope *Scope) (clickhouse.Settings, error) {
	settings := clickhouse.Settings{"max_query_size": 64 << 20}
	var extents string
	condition := scope.filter()
	isPast := fmt.Sprintf("%s AND time < fromUnixTimestamp64Milli(%d, 'UTC')", lasting, scope.firstRun())
	query := fmt.Sprintf(sql.Query("extents"), extent, isPast, literal(cluster), condition)
	if err := s.conn.QueryRow(clickhouse.Context(ctx, clickhouse.WithSettings(settings)), query).Scan(&extents); err != nil {
		return nil, fmt.Errorf("find the records in scope: %w", err)
	}
	filter := fmt.Sprintf("%s IN [%s] AND (%s)", extent, cmp.Or(extents, "(0,-1)"), condition) // an empty list has no type
	settings["additional_table_filters"] = "{'event_log':" + literal(filter) + "}"
	settings["ignore_data_skipping_indices"] = "by_source,by_type,by_application"
	return settings, nil
}

// filter is the scope as a condition. Each term has an index.
func (s *Scope) filter() string {
	terms := []string{fmt.Sprintf("time >= fromUnixTimestamp64Milli(%d, 'UTC')", s.From), lasting, "(time IS NULL AND origin = 'rest')"}
	terms = append(terms, fmt.Sprintf("(type IN %s AND (time >= fromUnixTimestamp64Milli(%d, 'UTC') OR time IS NULL))", tuple(model.NodeTypes, literal), s.firstRun()))
	if s.To > 0 {
		terms[0] = fmt.Sprintf("(%s AND time <= fromUnixTimestamp64Milli(%d, 'UTC'))", terms[0], s.To)
	}
	if s.Overheard > 0 {
		terms = append(terms, fmt.Sprintf("(type = 'diagnostic' AND application_id = '' AND time >= fromUnixTimestamp64Milli(%d, 'UTC'))", s.Overheard))
	}
	if len(s.Applications) > 0 {
		terms = append(terms, "application_id IN "+tuple(s.Applications, literal))
	}
	if len(s.Logs) > 0 {
		terms = append(terms, "source_id IN "+tuple(s.Logs, func(id uint64) string { return strconv.FormatUint(id, 10) }))
	}
	return strings.Join(terms, " OR ")
}

// firstRun returns the start of the earliest run that anything in the scope is of. Nodes register anew in each.
func (s *Scope) firstRun() (started int64) {
	for _, start := range s.RunStarts {
		if start <= min(s.From, s.Earliest, cmp.Or(s.Overheard, s.From)) {
			started = max(started, start)
		}
	}
	return started
}

// An Insert is what one write added. Times are Unix milliseconds, and zero where no record has one.
type Insert struct {
	Stamp       int64 `ch:"stamp"`
	Records     int64 `ch:"records"`
	First       int64 `ch:"first"`
	Last        int64 `ch:"last"`
	LastOfRM    int64 `ch:"last_of_rm"`
	HasSettings bool  `ch:"has_settings"`
}

// InsertsSince lists a cluster's inserts from a stamp on.
func (s *Store) InsertsSince(ctx context.Context, cluster string, stamp int64) (inserts []Insert, err error) {
	if err = s.Select(ctx, &inserts, sql.Query("news"), map[string]any{"cluster": cluster, "since": stamp}); err != nil {
		return nil, fmt.Errorf("look for new records: %w", err)
	}
	return inserts, nil
}

// RecordsSince counts a cluster's records from a time on.
func (s *Store) RecordsSince(ctx context.Context, cluster string, from int64) (records int64, err error) {
	err = s.conn.QueryRow(ctx, "SELECT toInt64(count()) FROM event_log WHERE cluster = ? AND time >= fromUnixTimestamp64Milli(toInt64(?))", cluster, from).Scan(&records)
	return records, err
}

// OpenWaits returns whose waits were still open at a pass, or since.
func (s *Store) OpenWaits(ctx context.Context, cluster string, pass uint64) (OpenWaits, error) {
	return selectOne[OpenWaits](ctx, s, "open_waits", map[string]any{"cluster": cluster, "pass": pass})
}

// mostOverheard bounds how far before a scope the RM's diagnostics are read for an open wait.
const mostOverheard = 24 * time.Hour

// ScopeFrom returns the scope that begins at a time, and also holds what some open waits need.
func (s *Store) ScopeFrom(ctx context.Context, cluster string, from int64, open OpenWaits) (*Scope, error) {
	scope, err := selectOne[Scope](ctx, s, "scope", map[string]any{"cluster": cluster, "from": from, "applications": open.Applications, "sources": open.Logs})
	if scope.From = from; open.Oldest > 0 {
		scope.Overheard = max(open.Oldest, from-mostOverheard.Milliseconds())
	}
	return &scope, err
}

// ScopeOf returns the scope around the lives of some applications, or nil if that is not known.
// overtaking is how long an insert may take to show.
func (s *Store) ScopeOf(ctx context.Context, cluster string, applications []string, before, after, overtaking time.Duration) (*Scope, error) {
	if current, err := s.updateSpans(ctx, cluster, overtaking); !current {
		return nil, err
	}
	var spans []struct {
		First int64 `ch:"first"`
		Last  int64 `ch:"last"`
	}
	err := s.Select(ctx, &spans, sql.Query("span"), map[string]any{"cluster": cluster, "applications": applications})
	if err != nil || spans[0].First == 0 {
		return nil, err
	}
	scope, err := s.ScopeFrom(ctx, cluster, spans[0].First-before.Milliseconds(), OpenWaits{})
	if spans[0].Last > 0 {
		scope.To = spans[0].Last + after.Milliseconds()
	}
	return scope, err
}

// ScopeBetween returns the scope of a period, or nil if that is not known. Its end may be zero.
func (s *Store) ScopeBetween(ctx context.Context, cluster string, since, until time.Time, overtaking time.Duration) (*Scope, error) {
	if current, err := s.updateSpans(ctx, cluster, overtaking); !current {
		return nil, err
	}
	scope, err := s.ScopeFrom(ctx, cluster, since.UnixMilli(), OpenWaits{})
	if !until.IsZero() {
		scope.To = until.Add(time.Minute).UnixMilli()
	}
	return scope, err
}

func selectOne[Row any](ctx context.Context, s *Store, query string, parameters map[string]any) (row Row, err error) {
	var rows []Row
	if err := s.Select(ctx, &rows, sql.Query(query), parameters); err != nil {
		return row, fmt.Errorf("run %s: %w", query, err)
	}
	return rows[0], nil
}
