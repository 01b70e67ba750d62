package store

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// A scratchConn is the connection to a store that lasts for one command. It has the same schema as any other,
// less what pays only over time, and each table and view is created when a statement first names it.
type scratchConn struct {
	driver.Conn
	mu      sync.Mutex
	pending map[string][]string // by table or view, the statements that create it

	// reach is how far each source has been written, and repeats means that some part of one has been twice.
	reach   map[sourceKey]int64
	repeats bool
	// withoutRepeats creates the view of the records anew, once there are repeats.
	withoutRepeats []string
	stale          bool
	// onlyAnalyzed means that no view for users will be read, and that all is written before any other is.
	onlyAnalyzed bool
}

const eventsTable, recordsView = "event_log", "_records"

func newScratchConn(conn driver.Conn) *scratchConn {
	c := &scratchConn{Conn: conn, pending: map[string][]string{}, reach: map[sourceKey]int64{}}
	for _, statement := range slices.Concat(slices.Concat(sql.Migrations()...), sql.Views()) {
		for _, verb := range []string{"CREATE TABLE IF NOT EXISTS ", "ALTER TABLE ", "CREATE OR REPLACE VIEW "} {
			if _, rest, found := strings.Cut(statement, verb); found {
				name := strings.Fields(rest)[0]
				c.pending[name] = append(c.pending[name], statement)
			}
		}
	}
	c.withoutRepeats = c.pending[recordsView]
	c.pending[eventsTable], c.pending[recordsView] = []string{sql.Query("scratch_events")}, []string{sql.Query("scratch_records")}
	return c
}

// OnlyAnalyze promises, before a scratch store is given anything, that only Readings will ask it. It then keeps less.
func (s *Store) OnlyAnalyze() {
	if c, isScratch := s.conn.(*scratchConn); isScratch {
		c.onlyAnalyzed = true
		c.pending[eventsTable][0] = strings.Replace(c.pending[eventsTable][0], "application_id String", "application_id LowCardinality(String)", 1)
	}
}

// namedIn lists the words of a statement that stand where a table's name may. Our SQL has its keywords in capitals.
func namedIn(statement string) (names []string) {
	words := strings.Fields(statement)
	for i := 1; i < len(words); i++ {
		if words[i-1] == "FROM" || words[i-1] == "JOIN" || words[i-1] == "INTO" {
			names = append(names, strings.TrimRight(words[i], "),"))
		}
	}
	return names
}

var fromInnerView = regexp.MustCompile(`FROM _\w+`)

// direct reads the table in place of the view of the records, where that comes to the same, and writes out the other views.
// Creating one takes as long as planning it, and each use adds 5 ms more.
func (c *scratchConn) direct(statement string) string {
	if !c.onlyAnalyzed || c.repeats {
		return statement
	}
	return fromInnerView.ReplaceAllStringFunc(statement, func(from string) string {
		view := strings.TrimPrefix(from, "FROM ")
		if view == recordsView {
			return "FROM " + eventsTable
		}
		if creation := c.pending[view]; len(creation) > 0 {
			_, query, _ := strings.Cut(creation[0], " VIEW "+view+" AS")
			return "FROM (" + c.direct(query) + "\n)"
		}
		return from
	})
}

// provide creates what a statement names, and returns it as it is to be run. An empty one stands for everything.
func (c *scratchConn) provide(ctx context.Context, statement string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	statement = c.direct(statement)
	names := namedIn(statement)
	if statement == "" {
		names = slices.Collect(maps.Keys(c.pending))
	}
	if c.stale { // the views that stand on it may be there already
		names, c.stale = append(names, recordsView), false
	}
	// The statement's own settings and parameters are not for these.
	plain, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return statement, c.create(plain, names) //nolint:contextcheck // it ends with ctx
}

func (c *scratchConn) create(ctx context.Context, names []string) error {
	for _, name := range names {
		statements := c.pending[name]
		delete(c.pending, name)
		for _, statement := range statements {
			statement = c.direct(statement)
			if err := c.create(ctx, namedIn(statement)); err != nil {
				return err
			}
			if err := c.Conn.Exec(ctx, statement); err != nil {
				return fmt.Errorf("create %s: %w", name, err)
			}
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
	if c.repeats && !before {
		c.pending[recordsView], c.stale = c.withoutRepeats, true
	}
	return c.repeats
}

func (c *scratchConn) Select(ctx context.Context, into any, query string, args ...any) error {
	query, err := c.provide(ctx, query)
	if err != nil {
		return err
	}
	return c.Conn.Select(ctx, into, query, args...)
}

func (c *scratchConn) Query(ctx context.Context, query string, args ...any) (driver.Rows, error) {
	query, err := c.provide(ctx, query)
	if err != nil {
		return nil, err
	}
	return c.Conn.Query(ctx, query, args...)
}

func (c *scratchConn) Exec(ctx context.Context, query string, args ...any) error {
	query, err := c.provide(ctx, query)
	if err != nil {
		return err
	}
	return c.Conn.Exec(ctx, query, args...)
}

func (c *scratchConn) PrepareBatch(ctx context.Context, query string, options ...driver.PrepareBatchOption) (driver.Batch, error) {
	query, err := c.provide(ctx, query)
	if err != nil {
		return nil, err
	}
	return c.Conn.PrepareBatch(ctx, query, options...)
}

func (c *scratchConn) QueryRow(ctx context.Context, query string, args ...any) driver.Row {
	query, _ = c.provide(ctx, query) // if that fails, so does the query
	return c.Conn.QueryRow(ctx, query, args...)
}
