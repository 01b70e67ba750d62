package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/internal/model"
)

// A row's version is its record's length above a stamp that counts down. So of two copies of a
// record the longer wins, then the earlier: reading the same bytes again changes nothing.
const (
	stampBits = 42 // Unix milliseconds, until the year 2109
	maxStamp  = 1<<stampBits - 1
	maxLength = 1<<(63-stampBits) - 1
)

// rowsInCache are turned into columns at a time, so that each is fetched from memory once and not for every column.
const rowsInCache = 512

// A row is an event ready to be written.
type row struct {
	*model.Event
	chunk   *model.Chunk
	version uint64
	dropped bool
}

// Insert writes parsed chunks. When it returns nil they are on disk, and repeating it is harmless.
func (s *Store) Insert(ctx context.Context, batches []model.Batch) error {
	return s.put(ctx, batches, false)
}

// Replace writes parsed chunks over whatever an earlier parse made of the same lines.
// Lines that no longer give an event lose theirs.
func (s *Store) Replace(ctx context.Context, batches []model.Batch) error {
	return s.put(ctx, batches, true)
}

func (s *Store) put(ctx context.Context, batches []model.Batch, replace bool) error {
	known, err := s.rivals(ctx, batches, replace)
	if err != nil {
		return fmt.Errorf("look up stored events: %w", err)
	}
	var rows []row
	var heartbeats [][]any
	stamp := s.clock.take(len(batches))
	for i := range batches {
		if chunk := batches[i].Chunk; !chunk.CaughtUp.IsZero() {
			heartbeats = append(heartbeats, []any{chunk.Cluster, chunk.Source, chunk.Path, chunk.Agent, chunk.CaughtUp})
		} else {
			rows = append(rows, known.settle(&batches[i], rowsOf(&batches[i], stamp+int64(i)))...)
		}
	}
	if err := s.write(ctx, rows, stamp); err != nil {
		return err
	}
	// After the events: a heartbeat says that all before it is stored.
	return s.insertRows(ctx, "heartbeat_log (cluster, source_id, path, agent, time)", heartbeats...)
}

func rowsOf(batch *model.Batch, stamp int64) []row {
	rows := make([]row, len(batch.Events))
	for i := range batch.Events {
		event := &batch.Events[i]
		version := min(event.Length, maxLength)<<stampBits | (maxStamp - stamp)
		if event.Type == model.TypeDocument {
			version = stamp // a file that is put back is the newest again
		}
		rows[i] = row{Event: event, chunk: batch.Chunk, version: uint64(version)}
	}
	return rows
}

func (s *Store) write(ctx context.Context, rows []row, stamp int64) error {
	if len(rows) == 0 {
		return nil
	}
	// The server makes dictionaries several times as fast as the client does.
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"low_cardinality_allow_in_native_format": 0}))
	batch, err := s.conn.PrepareBatch(ctx, `INSERT INTO event_log (cluster, source_id, offset, hash, version, dropped,
		ingested_at, path, line, time, type, origin, framework, application_id, attempt, container_id, node_id, queue, user,
		unfinished, state, name, count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields, text)`)
	if err != nil {
		return fmt.Errorf("insert events: %w", err)
	}
	defer batch.Close()
	for some := range slices.Chunk(rows, rowsInCache) {
		for i, values := range columns(some, time.UnixMilli(stamp)) {
			if err := batch.Column(i).Append(values); err != nil {
				return fmt.Errorf("insert events: %w", err)
			}
		}
	}
	if err := batch.Send(); err != nil {
		return fmt.Errorf("insert events: %w", err)
	}
	return nil
}

// columns turns rows into one slice per column, in the order of write's statement.
func columns(rows []row, now time.Time) []any {
	return []any{
		column(rows, func(r row) string { return r.chunk.Cluster }),
		column(rows, func(r row) uint64 { return r.chunk.Source }),
		column(rows, func(r row) int64 { return r.Offset }),
		column(rows, func(r row) uint64 { return r.Hash }),
		column(rows, func(r row) uint64 { return r.version }),
		column(rows, func(r row) bool { return r.dropped }),
		column(rows, func(row) time.Time { return now }),
		column(rows, func(r row) string { return r.chunk.Path }),
		column(rows, func(r row) int64 { return r.Line }),
		column(rows, func(r row) *time.Time { return nullableTime(&r.Time) }),
		column(rows, func(r row) string { return r.Type }),
		column(rows, func(r row) string { return r.Origin }),
		column(rows, func(r row) string { return r.Framework }),
		column(rows, func(r row) string { return r.Application }),
		column(rows, func(r row) uint32 { return r.Attempt }),
		column(rows, func(r row) string { return r.Container }),
		column(rows, func(r row) string { return r.Node }),
		column(rows, func(r row) string { return r.Queue }),
		column(rows, func(r row) string { return r.User }),
		column(rows, func(r row) uint32 { return r.Unfinished }),
		column(rows, func(r row) string { return r.State }),
		column(rows, func(r row) string { return r.Name }),
		column(rows, func(r row) int64 { return r.Count }),
		column(rows, func(r row) *int64 { return nullable(&r.Priority) }),
		column(rows, func(r row) *int64 { return nullable(&r.Size.MemoryMB) }),
		column(rows, func(r row) *int64 { return nullable(&r.Size.VCores) }),
		column(rows, func(r row) *int64 { return nullable(&r.Used.MemoryMB) }),
		column(rows, func(r row) *int64 { return nullable(&r.Used.VCores) }),
		column(rows, func(r row) *int64 { return nullable(&r.Free.MemoryMB) }),
		column(rows, func(r row) *int64 { return nullable(&r.Free.VCores) }),
		column(rows, func(r row) map[string]string { return r.Fields }),
		column(rows, func(r row) string { return r.Text }),
	}
}

func column[T any](rows []row, value func(row) T) []T {
	values := make([]T, len(rows))
	for i, r := range rows {
		values[i] = value(r)
	}
	return values
}

func nullable(number *model.Optional) *int64 {
	if !number.Known {
		return nil
	}
	return &number.Value
}

func nullableTime(t *time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return t
}
