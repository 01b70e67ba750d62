package source

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"yarnscope/analyze/internal/event"
)

// A pair is two queries that give their rows in one order. Containers are most of the rows, and need few of the columns.
type pair struct {
	lines, containers string // the second may be empty
	with              parameters
	order             func(a, b *event.Event) int
}

// merge runs a pair side by side. The event of a container holds only until each returns.
func (s *Store) merge(ctx context.Context, p pair, each func(*event.Event) error) error {
	group, ctx := errgroup.WithContext(ctx)
	containers := &feed{full: make(chan []containerRow, batchesAhead), spare: make(chan []containerRow, batchesAhead+3)}
	group.Go(func() error {
		defer close(containers.full)
		if p.containers == "" {
			return nil
		}
		err := stream(ctx, s, query{name: p.containers, with: p.with}, func(row *containerRow) error { return containers.put(ctx, row) })
		return cmp.Or(err, containers.flush(ctx))
	})
	group.Go(func() error {
		err := s.events(ctx, p.lines, p.with, func(e *event.Event) error {
			if err := containers.giveWhile(func(next *event.Event) bool { return p.order(next, e) < 0 }, each); err != nil {
				return err
			}
			return each(e)
		})
		if err != nil {
			return err
		}
		return containers.giveWhile(func(*event.Event) bool { return true }, each)
	})
	return group.Wait()
}

const batchesAhead, rowsInBatch = 4, 1024

// A feed carries rows in order from one goroutine, which puts them, to another. Its batches go round.
type feed struct {
	full, spare       chan []containerRow
	filling, emptying []containerRow
	given             int // of those in emptying
	next              event.Event
}

func (f *feed) put(ctx context.Context, row *containerRow) error {
	if f.filling = append(f.filling, *row); len(f.filling) < rowsInBatch {
		return nil
	}
	return f.flush(ctx)
}

func (f *feed) flush(ctx context.Context) error {
	select {
	case f.full <- f.filling:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case f.filling = <-f.spare:
	default:
		f.filling = nil
	}
	return nil
}

func (f *feed) giveWhile(isDue func(*event.Event) bool, each func(*event.Event) error) error {
	for {
		for ; f.given < len(f.emptying); f.given++ {
			if f.emptying[f.given].fill(&f.next); !isDue(&f.next) {
				return nil
			}
			if err := each(&f.next); err != nil {
				return err
			}
		}
		batch, open := <-f.full
		if !open {
			return nil
		}
		if f.emptying != nil {
			f.spare <- f.emptying[:0] // it has room for all that there are
		}
		f.emptying, f.given = batch, 0
	}
}
