package store

import (
	"context"
	"fmt"

	"yarnscope/internal/model"
)

const (
	// insertBytes of input go into one insert: enough to keep ClickHouse's parts few, and memory flat.
	insertBytes = 32 << 20
	// leastPassed keeps a small input to one insert.
	leastPassed = 128 << 10
)

// A Loader gathers parsed chunks into inserts. Where their order cannot matter, it passes each on as it comes,
// so that none is held. It is for one goroutine.
type Loader struct {
	store   *Store
	replace bool

	held      []model.Batch
	heldBytes int
	passed    passage
}

// NewLoader returns a loader that acts as Insert does, or as Replace.
func (s *Store) NewLoader(replace bool) *Loader {
	return &Loader{store: s, replace: replace, passed: passage{store: s}}
}

// Put takes a parsed chunk, which may be released. Its error may be that of earlier ones.
func (l *Loader) Put(ctx context.Context, batch model.Batch) error {
	chunk := batch.Chunk
	if l.isFresh(batch) && l.store.lease != nil && len(chunk.Data) >= leastPassed && !chunk.Document && ascend(batch.Events) {
		defer batch.Release()
		if scratch, _ := l.store.conn.(*scratchConn); scratch.onlyAnalyzed {
			l.store.left.leave(&batch)
		}
		return l.passed.add(ctx, &batch)
	}
	if l.held, l.heldBytes = append(l.held, batch), l.heldBytes+len(chunk.Data); l.heldBytes >= insertBytes {
		return l.flush(ctx)
	}
	return nil
}

// isFresh notes some chunks, and reports whether a scratch store still has nothing twice.
func (l *Loader) isFresh(batches ...model.Batch) bool {
	scratch, isScratch := l.store.conn.(*scratchConn)
	return isScratch && !scratch.mayRepeat(batches)
}

// flush writes what is held after all that was passed, as that may be among its rivals.
func (l *Loader) flush(ctx context.Context) (err error) {
	held := l.held
	l.held, l.heldBytes = nil, 0
	if err := l.passed.flush(ctx); err != nil || len(held) == 0 {
		return err
	}
	known := &rivalry{none: true}
	if !l.isFresh() {
		if known, err = l.store.rivals(ctx, held, l.replace); err != nil {
			return fmt.Errorf("look up stored events: %w", err)
		}
	}
	return l.store.write(ctx, known, held)
}

// Close returns once all that was put is written.
func (l *Loader) Close(ctx context.Context) error { return l.flush(ctx) }

// putAll makes one insert.
func (l *Loader) putAll(ctx context.Context, batches []model.Batch) error {
	l.isFresh(batches...)
	l.held = batches
	return l.Close(ctx)
}
