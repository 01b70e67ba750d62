package store

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// A scratchConn is the connection to a store that lasts for one command. It has the same schema as any
// other, less what pays only over time: each table and view is created when a statement first names it,
// with no indexes, merges or slow compression.
type scratchConn struct {
	driver.Conn
	mu      sync.Mutex
	pending map[string]string // by table or view, the statement that creates it

	// Until some stretch of a source is written twice there are no repeats to hide, and reading is several times as fast.
	reach   map[sourceKey]int64
	repeats bool
	stale   string // names, as a statement would, the views that were made before there were repeats
}

var (
	objectOf    = regexp.MustCompile(`(?m)^(?:CREATE TABLE IF NOT EXISTS|CREATE OR REPLACE VIEW|ALTER TABLE) (\w+)`)
	usedObject  = regexp.MustCompile(`(?i)\b(?:FROM|JOIN|INTO)\s+(\w+)`)
	addedColumn = regexp.MustCompile(`(?m)ADD COLUMN IF NOT EXISTS (.*?)(?: AFTER \w+)?,?$`)
	commentary  = regexp.MustCompile(`(?m)--.*$|COMMENT '(?:[^']|'')*'`)
	slowCodec   = regexp.MustCompile(` CODEC\((?:Delta, )?ZSTD\)`)
)

const (
	eventsOnce = "FROM event_log FINAL"
	// Merging the parts of full inserts would take a fifth of a large load's time. So they pile up, 30 for a gigabyte.
	fewMerges = " SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1000000, parts_to_delay_insert = 100000, parts_to_throw_insert = 100000"
)

func newScratchConn(conn driver.Conn) *scratchConn {
	c := &scratchConn{Conn: conn, pending: map[string]string{}, reach: map[sourceKey]int64{}}
	for _, statement := range slices.Concat(slices.Concat(sql.Migrations()...), sql.Views()) {
		match := objectOf.FindStringSubmatch(statement)
		if match == nil {
			continue
		}
		name := match[1]
		statement = slowCodec.ReplaceAllString(statement, "")
		switch {
		case strings.HasPrefix(match[0], "CREATE TABLE"):
			c.pending[name] = statement + fewMerges
		case strings.HasPrefix(match[0], "ALTER"):
			for _, added := range addedColumn.FindAllStringSubmatch(statement, -1) {
				c.pending[name] = strings.Replace(c.pending[name], "\n)\nENGINE", ",\n"+added[1]+"\n)\nENGINE", 1)
			}
		default:
			c.pending[name] = statement
		}
	}
	return c
}

// provide creates what a statement names. An empty one stands for everything.
func (c *scratchConn) provide(ctx context.Context, statement string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if statement == "" {
		for name := range c.pending {
			statement += "FROM " + name + " "
		}
	}
	// The statement's own settings and parameters are not for these.
	plain, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return c.create(plain, c.stale+"\n"+statement) //nolint:contextcheck // it ends with ctx
}

func (c *scratchConn) create(ctx context.Context, text string) error {
	for _, use := range usedObject.FindAllStringSubmatch(commentary.ReplaceAllString(text, ""), -1) {
		name := use[1]
		statement, pending := c.pending[name]
		if !pending {
			continue
		}
		delete(c.pending, name)
		if !c.repeats {
			statement = strings.Replace(statement, eventsOnce, "FROM event_log", 1)
		}
		err := c.create(ctx, statement)
		if err == nil {
			err = c.Conn.Exec(ctx, statement)
		}
		if err != nil {
			return fmt.Errorf("create %s: %w", name, err)
		}
	}
	return nil
}

// mayRepeat notes chunks that are about to be written, and reports whether any record may now be stored twice.
func (c *scratchConn) mayRepeat(batches []model.Batch) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.repeats
	for _, batch := range batches {
		if chunk := batch.Chunk; len(chunk.Data) > 0 {
			source := sourceKey{chunk.Cluster, chunk.Source}
			c.repeats = c.repeats || chunk.Unplaced || chunk.Offset < c.reach[source]
			c.reach[source] = chunk.Offset + int64(len(chunk.Data))
		}
	}
	for _, view := range sql.Views() {
		if c.repeats && !before && strings.Contains(view, eventsOnce) {
			name := objectOf.FindStringSubmatch(view)[1]
			c.pending[name], c.stale = view, c.stale+" FROM "+name
		}
	}
	return c.repeats
}

func (c *scratchConn) Select(ctx context.Context, into any, query string, args ...any) error {
	if err := c.provide(ctx, query); err != nil {
		return err
	}
	return c.Conn.Select(ctx, into, query, args...)
}

func (c *scratchConn) Exec(ctx context.Context, query string, args ...any) error {
	if err := c.provide(ctx, query); err != nil {
		return err
	}
	return c.Conn.Exec(ctx, query, args...)
}

func (c *scratchConn) PrepareBatch(ctx context.Context, query string, options ...driver.PrepareBatchOption) (driver.Batch, error) {
	if err := c.provide(ctx, query); err != nil {
		return nil, err
	}
	return c.Conn.PrepareBatch(ctx, query, options...)
}

func (c *scratchConn) QueryRow(ctx context.Context, query string, args ...any) driver.Row {
	_ = c.provide(ctx, query) // if that fails, so does the query
	return c.Conn.QueryRow(ctx, query, args...)
}
