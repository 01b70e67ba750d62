package store

import (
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
// Every application that has a record in it has all of its records in it.
type Scope struct {
	From int64 // in Unix milliseconds
	// To, unless it is zero, ends the scope, and may cut an application short. The waits view is then left as it is.
	To int64
	Whole
}

// Whole names applications, and logs whose lines name none, that are read whatever their age.
type Whole struct {
	Applications []string `ch:"applications"`
	Logs         []uint64 `ch:"logs"`
}

// lasting are the types of record that are logged once and hold until they change: the RM's runs and
// set-up, its queues, its nodes, and configuration files. However old, newer waits rest on them.
var lasting = "type IN " + tuple(slices.Concat(model.SetupTypes, []string{
	"rm_stop", "rm_state", "node_registered", "node_refused", "node_state", "node_unhealthy", "node_scheduled", "node_labels",
	model.TypeSetting, model.TypeDocument,
}), literal)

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

// replacements matches no row, but has those read that replace others, so that FINAL hides the others. ClickHouse's
// own way to be sure of that reads all rows with keys nearby, which among many small logs is the whole table.
const replacements = "(replaces AND line < 0)"

// settings make ClickHouse filter every reading of the events, in views too. Each term has an index.
func (s *Scope) settings() clickhouse.Settings {
	terms := []string{fmt.Sprintf("time >= fromUnixTimestamp64Milli(%d, 'UTC')", s.From), lasting, replacements, "(time IS NULL AND origin = 'rest')"}
	if s.To > 0 {
		terms[0] = fmt.Sprintf("(%s AND time <= fromUnixTimestamp64Milli(%d, 'UTC'))", terms[0], s.To)
	}
	if len(s.Applications) > 0 {
		terms = append(terms, "application_id IN "+tuple(s.Applications, literal))
	}
	if len(s.Logs) > 0 {
		terms = append(terms, "source_id IN "+tuple(s.Logs, func(id uint64) string { return strconv.FormatUint(id, 10) }))
	}
	filter := strings.Join(terms, " OR ")
	return clickhouse.Settings{"additional_table_filters": "{'event_log':" + literal(filter) + "}", "use_skip_indexes_if_final_exact_mode": 0}
}

// An Insert is what one write added. Times are Unix milliseconds, and zero where no record has one.
type Insert struct {
	Stamp    int64 `ch:"stamp"`
	Records  int64 `ch:"records"`
	First    int64 `ch:"first"`
	Last     int64 `ch:"last"`
	LastOfRM int64 `ch:"last_of_rm"`
}

// InsertsSince lists a cluster's inserts from a stamp on.
func (s *Store) InsertsSince(ctx context.Context, cluster string, stamp int64) (inserts []Insert, err error) {
	if err = s.Select(ctx, &inserts, sql.Query("news"), map[string]any{"cluster": cluster, "since": stamp}); err != nil {
		return nil, fmt.Errorf("look for new records: %w", err)
	}
	return inserts, nil
}

// ExtendSpans notes, of the records inserted from a stamp on, when each application has some. Scopes rest on that.
func (s *Store) ExtendSpans(ctx context.Context, cluster string, stamp int64) error {
	parameters := map[string]any{"cluster": cluster, "since": stamp, "pass": uint64(s.clock.take(1))}
	if err := s.conn.Exec(ctx, sql.Query("extend_spans"), named(parameters)...); err != nil {
		return fmt.Errorf("note the applications' spans: %w", err)
	}
	return nil
}

// OpenWaits returns whose waits were still open at a pass, or since.
func (s *Store) OpenWaits(ctx context.Context, cluster string, pass uint64) (Whole, error) {
	return s.whole(ctx, "open_waits", map[string]any{"cluster": cluster, "pass": pass})
}

// ScopeFrom returns the scope that begins at a time, and also holds what is given.
func (s *Store) ScopeFrom(ctx context.Context, cluster string, from int64, with Whole) (*Scope, error) {
	whole, err := s.whole(ctx, "scope", map[string]any{"cluster": cluster, "from": from, "applications": with.Applications, "sources": with.Logs})
	return &Scope{From: from, Whole: whole}, err
}

// ScopeOf returns the scope around the life of an application, given by its id or the end of it, or nil if that is not known.
// overtaking is how long an insert may take to show.
func (s *Store) ScopeOf(ctx context.Context, cluster, application string, margin, overtaking time.Duration) (*Scope, error) {
	var extended int64
	err := s.conn.QueryRow(ctx, "SELECT toInt64(max(pass)) FROM span_log WHERE cluster = ?", cluster).Scan(&extended)
	if err == nil {
		err = s.ExtendSpans(ctx, cluster, max(extended-overtaking.Milliseconds(), 0))
	}
	var spans []struct {
		First int64 `ch:"first"`
		Last  int64 `ch:"last"`
	}
	if err == nil {
		err = s.Select(ctx, &spans, sql.Query("span"), map[string]any{"cluster": cluster, "application": application})
	}
	if err != nil || spans[0].First == 0 {
		return nil, err
	}
	scope, err := s.ScopeFrom(ctx, cluster, spans[0].First-margin.Milliseconds(), Whole{})
	if spans[0].Last > 0 {
		scope.To = spans[0].Last + time.Minute.Milliseconds() // a notice is looked at a moment after it
	}
	return scope, err
}

func (s *Store) whole(ctx context.Context, query string, parameters map[string]any) (Whole, error) {
	var rows []Whole
	if err := s.Select(ctx, &rows, sql.Query(query), parameters); err != nil {
		return Whole{}, fmt.Errorf("run %s: %w", query, err)
	}
	return rows[0], nil
}
