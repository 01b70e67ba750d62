package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"
	drivercolumn "github.com/ClickHouse/clickhouse-go/v2/lib/column"
)

// bytesInRow is about what one takes besides its text.
const bytesInRow = 200

// A block is distinct rows for one insert, held as they go over the wire. The driver's own batches spend more time on
// dictionaries than parsing takes, so a block makes its own, and is sent as a table beside the statement. It can be used again.
type block struct {
	columns  []column
	encoders []encoder
	bytes    int // roughly
}

func newBlock(now time.Time) *block {
	b := &block{columns: eventColumns(now)}
	for _, c := range b.columns {
		b.encoders = append(b.encoders, encoderFor(c))
	}
	return b
}

// add keeps nothing that the rows point at.
func (b *block) add(rows []row) {
	for some := range slices.Chunk(rows, rowsInCache) {
		for i, c := range b.columns {
			b.encoders[i].add(c.values(some))
		}
		for _, r := range some {
			b.bytes += bytesInRow + len(r.Text)
		}
	}
}

// send inserts the rows, and leaves the block empty.
func (b *block) send(ctx context.Context, s *Store) error {
	table, _ := ext.NewTable("block") // without columns it cannot fail
	var names []string
	for i, c := range b.columns {
		names = append(names, c.name)
		table.Block().Columns = append(table.Block().Columns, wireColumn{name: c.name, input: b.encoders[i].input})
	}
	ctx = clickhouse.Context(ctx, clickhouse.WithExternalTable(table), clickhouse.WithSettings(clickhouse.Settings{"optimize_on_insert": 0}))
	err := s.conn.Exec(ctx, "INSERT INTO event_log ("+strings.Join(names, ", ")+") SELECT * FROM block")
	for _, e := range b.encoders {
		e.input.Reset()
	}
	if b.bytes = 0; err != nil {
		return fmt.Errorf("insert events: %w", err)
	}
	return nil
}

// A wireColumn lets the driver send a column of ch-go's. It asks nothing else of one.
type wireColumn struct {
	drivercolumn.Interface
	name  string
	input proto.ColInput
}

func (c wireColumn) Name() string            { return c.name }
func (c wireColumn) Type() drivercolumn.Type { return drivercolumn.Type(c.input.Type()) }
func (c wireColumn) Rows() int               { return c.input.Rows() }

func (c wireColumn) Encode(buffer *proto.Buffer) {
	if stateful, has := c.input.(proto.StateEncoder); has {
		stateful.EncodeState(buffer)
	}
	c.input.EncodeColumn(buffer)
}
