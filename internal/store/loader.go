package store

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
)

// A Loader takes one insert after another. The engine writes each on one thread, so where their order
// cannot matter, a Loader lets the next begin meanwhile. It is for one goroutine.
type Loader struct {
	store   *Store
	replace bool
	writes  errgroup.Group
	failed  atomic.Bool
}

// NewLoader returns a loader that acts as Insert does, or as Replace.
func (s *Store) NewLoader(replace bool) *Loader {
	l := &Loader{store: s, replace: replace}
	l.writes.SetLimit(2)
	return l
}

// Put writes parsed chunks, or begins to. Its error may be that of earlier ones.
func (l *Loader) Put(ctx context.Context, batches []model.Batch) error {
	if scratch, ok := l.store.conn.(*scratchConn); ok && !scratch.mayRepeat(batches) && !l.failed.Load() {
		write := l.store.prepare(&rivalry{none: true}, batches)
		l.writes.Go(func() error {
			err := write(ctx)
			if err != nil {
				l.failed.Store(true)
			}
			return err
		})
		return nil
	}
	if err := l.Wait(); err != nil {
		return err
	}
	known, err := l.store.rivals(ctx, batches, l.replace)
	if err != nil {
		return fmt.Errorf("look up stored events: %w", err)
	}
	return l.store.prepare(known, batches)(ctx)
}

func (l *Loader) putAll(ctx context.Context, batches []model.Batch) error {
	return cmp.Or(l.Put(ctx, batches), l.Wait())
}

// Wait returns once all that was put is written.
func (l *Loader) Wait() error { return l.writes.Wait() }
