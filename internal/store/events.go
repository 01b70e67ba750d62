package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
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

const (
	// rowsInCache are turned into columns at a time, so that each is fetched from memory once and not for every column.
	rowsInCache = 256
	rowsInBlock = 2048
)

// A row is an event ready to be written.
type row struct {
	*model.Event
	chunk   *model.Chunk
	version uint64
	dropped bool
}

// Insert writes parsed chunks. When it returns nil they are on disk, and repeating it is harmless.
func (s *Store) Insert(ctx context.Context, batches []model.Batch) error {
	return s.NewLoader(false).putAll(ctx, batches)
}

// Replace writes parsed chunks over whatever an earlier parse made of the same lines.
// Lines that no longer give an event lose theirs.
func (s *Store) Replace(ctx context.Context, batches []model.Batch) error {
	return s.NewLoader(true).putAll(ctx, batches)
}

// prepare turns batches into rows, and returns their writing. Of two calls, the first has the earlier versions.
func (s *Store) prepare(known *rivalry, batches []model.Batch) func(context.Context) error {
	events := 0
	for i := range batches {
		events += len(batches[i].Events)
	}
	rows := make([]row, 0, events)
	var heartbeats [][]any
	stamp := s.clock.take(len(batches))
	for i := range batches {
		if chunk := batches[i].Chunk; !chunk.CaughtUp.IsZero() {
			heartbeats = append(heartbeats, []any{chunk.Cluster, chunk.Source, chunk.Path, chunk.Agent, chunk.CaughtUp})
		} else {
			rows = append(rows, known.settle(&batches[i], rowsOf(rows[len(rows):], &batches[i], stamp+int64(i)))...)
		}
	}
	return func(ctx context.Context) error {
		if err := s.write(ctx, rows, stamp, known.none && ascend(rows)); err != nil {
			return fmt.Errorf("insert events: %w", err)
		}
		// After the events: a heartbeat says that all before it is stored.
		return s.insertRows(ctx, "heartbeat_log (cluster, source_id, path, agent, time)", heartbeats...)
	}
}

// ascend reports whether each row is further on than the one before it in its chunk.
func ascend(rows []row) bool {
	for i := 1; i < len(rows); i++ {
		if rows[i].chunk == rows[i-1].chunk && rows[i].Offset <= rows[i-1].Offset {
			return false
		}
	}
	return true
}

// rowsOf adds a batch's rows to a list.
func rowsOf(rows []row, batch *model.Batch, stamp int64) []row {
	for i := range batch.Events {
		event := &batch.Events[i]
		version := min(event.Length, maxLength)<<stampBits | (maxStamp - stamp)
		if event.Type == model.TypeDocument {
			version = stamp // a file that is put back is the newest again
		}
		rows = append(rows, row{Event: event, chunk: batch.Chunk, version: uint64(version)})
	}
	return rows
}

// write inserts rows. If they are distinct, the server need not look for repeats among them, which is a third of its work.
func (s *Store) write(ctx context.Context, rows []row, stamp int64, distinct bool) error {
	if len(rows) == 0 {
		return nil
	}
	columns, names := eventColumns(time.UnixMilli(stamp)), []string{}
	for _, c := range columns {
		names = append(names, c.name)
	}
	settings := clickhouse.Settings{"low_cardinality_allow_in_native_format": 0} // the server makes dictionaries several times as fast
	if distinct {
		settings["optimize_on_insert"] = 0
	}
	batch, err := s.conn.PrepareBatch(clickhouse.Context(ctx, clickhouse.WithSettings(settings)), "INSERT INTO event_log ("+strings.Join(names, ", ")+")")
	if err != nil {
		return err
	}
	defer batch.Close()
	for some := range slices.Chunk(rows, rowsInCache) {
		for i, c := range columns {
			if err := batch.Column(i).Append(c.values(some)); err != nil {
				return err
			}
		}
		// Flush lets the driver use its buffers again. It cannot be cancelled, so a server, which may hang, gets one block.
		if s.lease != nil && batch.Rows() >= rowsInBlock {
			if err := batch.Flush(); err != nil {
				return err
			}
		}
	}
	return batch.Send()
}
