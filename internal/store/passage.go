package store

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
)

// blockBytes keeps ClickHouse's parts few, and memory flat.
const blockBytes = 12 << 20

// Nearly all of a busy log is about containers and the use of queues. Each kind has blocks of its own, and so parts
// of its own, which a query for another kind passes over without reading more than their types.
const (
	aboutContainers = iota
	aboutUse
	aboutTheRest
	kinds
)

func kindOf(e *model.Event) int {
	switch e.Type {
	case model.TypeContainerState, model.TypeContainerAssigned, model.TypeContainerReleased:
		return aboutContainers
	case model.TypeQueueUsage, model.TypeReservation, model.TypeReservationSize, model.TypeReservationEnd:
		return aboutUse
	}
	return aboutTheRest
}

// A passage takes chunks that repeat nothing into a scratch store. It fills blocks while the engine writes the last one.
type passage struct {
	store *Store

	rows    []row
	ofKind  [kinds][]row
	filling [kinds]*block
	sent    *block
	sending errgroup.Group
}

// add keeps nothing of the batch. Its error may be that of earlier ones.
func (p *passage) add(ctx context.Context, batch *model.Batch) error {
	stamp := p.store.clock.take(1)
	p.rows = rowsOf(p.rows[:0], batch, stamp)
	for _, r := range p.rows {
		kind := kindOf(r.Event)
		p.ofKind[kind] = append(p.ofKind[kind], r)
	}
	for kind, rows := range p.ofKind {
		if p.filling[kind] == nil {
			p.filling[kind] = newBlock(time.UnixMilli(stamp))
		}
		p.filling[kind].add(rows)
		p.ofKind[kind] = rows[:0]
	}
	return p.sendFrom(ctx, blockBytes)
}

// sendFrom sends the blocks that have so many bytes. Each waits for the one before, which is then filled in its place.
func (p *passage) sendFrom(ctx context.Context, bytes int) error {
	for kind, full := range p.filling {
		if full == nil || full.bytes < bytes {
			continue
		}
		if err := p.sending.Wait(); err != nil {
			return err
		}
		p.sending.Go(func() error { return full.send(ctx, p.store) })
		p.filling[kind], p.sent = p.sent, full
	}
	return nil
}

// flush returns once all that was added is written.
func (p *passage) flush(ctx context.Context) error {
	if err := p.sendFrom(ctx, 1); err != nil {
		return err
	}
	return p.sending.Wait()
}
