package source

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/finding"
	"yarnscope/analyze/internal/state"
	"yarnscope/analyze/internal/sweep"
	"yarnscope/analyze/internal/timeline"
	"yarnscope/internal/model"
)

// detailedTypes are those of the RM's lines about applications from which a timeline takes more than a time.
var detailedTypes = []string{
	model.TypeDiagnostic, model.TypeAppSummary, model.TypeAMContainer, model.TypeContainerPreempted, model.TypeAppPriority, model.TypeAppLabel,
}

func (s *Store) events(ctx context.Context, name string, with parameters, each func(*event.Event) error) error {
	return stream(ctx, s, query{name, with, eventColumns}, func(row *eventRow) error { return each(row.event()) })
}

// Applications gives, in any order, the RM's lines about applications, and its diagnostics.
func (s *Store) Applications(ctx context.Context, each func(*event.Event)) error {
	if !s.Has(model.OriginRM) {
		return nil
	}
	var oneAtATime sync.Mutex
	give := func(e *event.Event) error {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		each(e)
		return nil
	}
	with := parameters{"detailed": detailedTypes}
	group, ctx := errgroup.WithContext(ctx)
	if s.Has(detailedTypes...) {
		group.Go(func() error { return s.events(ctx, "application_details", with, give) })
	}
	group.Go(func() error {
		var step event.Event // a timeline keeps none of these
		return stream(ctx, s, query{name: "application_steps", with: with}, func(row *stepRow) error {
			step = row.event()
			return give(&step)
		})
	})
	return group.Wait()
}

// Subjects gives, by subject and then in log order, what each said, what responses show of it, and its containers.
func (s *Store) Subjects(ctx context.Context, each func(*event.Event)) error {
	if !s.Has(model.OriginAM, model.OriginClient, model.TypeRequestPending, model.TypeHeadroom, model.TypeAppSnapshot) {
		return nil
	}
	p := pair{lines: "subjects", with: parameters{"with_responses": s.Has(model.TypeAppSnapshot)}, order: func(a, b *event.Event) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), event.InLogOrder(a, b))
	}}
	if s.Has(model.OriginRM) {
		p.containers = "subject_containers"
	}
	return s.merge(ctx, p, func(e *event.Event) error {
		each(e)
		return nil
	})
}

// Changes gives, in log order, the lines that move the cluster through a span.
func (s *Store) Changes(ctx context.Context, span sweep.Span, each func(*event.Event) error) error {
	// About the times that ClickHouse can hand on to a shard.
	const earliestTime, latestTime = 100_000_000, 9_000_000_000_000
	bounded := func(at int64) int64 { return min(max(at, earliestTime), latestTime) }
	p := pair{lines: "changes", order: event.InLogOrder, with: parameters{
		"after": bounded(span.After), "entered": bounded(max(span.After+1, span.Entered)), "until": bounded(span.Moments[len(span.Moments)-1]),
		"bounds": slices.Concat([]int64{span.After}, span.Moments), "run_start": span.RunStart,
		"applications": span.Applications, "node_use": span.NodeUse, "setup_types": model.SetupTypes, "node_types": model.NodeTypes,
	}}
	if len(span.Applications) > 0 {
		p.containers = "container_changes"
	}
	return s.merge(ctx, p, each)
}

// Leases gives, in any order, the containers of some applications.
func (s *Store) Leases(ctx context.Context, applications []string, each func(*timeline.Lease)) error {
	return stream(ctx, s, query{name: "leases", with: parameters{"applications": applications}}, func(row *leaseRow) error {
		each(row.lease())
		return nil
	})
}

// Turns lists the whole seconds by which the RM had logged a change to its nodes or its settings.
func (s *Store) Turns(ctx context.Context) (turns []int64, err error) {
	with := parameters{"types": slices.Concat(model.SetupTypes, model.NodeTypes)}
	err = stream(ctx, s, query{name: "turns", with: with}, func(row *struct {
		At int64 `ch:"at"`
	}) error {
		turns = append(turns, row.At)
		return nil
	})
	return turns, err
}

// Fill fetches the contents of responses.
func (s *Store) Fill(ctx context.Context, responses []*state.Response) error {
	wanted := map[event.Ref]*state.Response{}
	var sources, hashes []uint64
	for _, r := range responses {
		if r.Count > 0 {
			wanted[event.Ref{Source: r.Ref.Source, Hash: r.Ref.Hash}] = r
			sources, hashes = append(sources, r.Ref.Source), append(hashes, r.Ref.Hash)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	return s.events(ctx, "snapshot_contents", parameters{"sources": sources, "hashes": hashes}, func(e *event.Event) error {
		if r := wanted[event.Ref{Source: e.Ref.Source, Hash: e.Ref.Hash}]; r != nil {
			r.Contents = append(r.Contents, e)
		}
		return nil
	})
}

// Lines fetches the text of events.
func (s *Store) Lines(ctx context.Context, refs []event.Ref) (finding.Lines, error) {
	var sources []uint64
	var offsets []int64
	for _, ref := range finding.Distinct(refs) {
		if ref != (event.Ref{}) {
			sources, offsets = append(sources, ref.Source), append(offsets, int64(ref.Offset))
		}
	}
	lines := finding.Lines{}
	if len(sources) == 0 {
		return lines, nil
	}
	var rows []struct {
		Source uint64 `ch:"source_id"`
		Offset uint64 `ch:"place"`
		Hash   uint64 `ch:"hash"`
		Path   string `ch:"path"`
		Line   int64  `ch:"line"`
		At     int64  `ch:"at"`
		Text   string `ch:"text"`
	}
	err := s.askAll(ctx, &rows, query{name: "evidence", with: parameters{"sources": sources, "offsets": offsets}})
	rereader, rereads := s.querier.(model.Rereader)
	for _, r := range rows {
		if rereads && err == nil {
			r.Text, err = rereader.Text(r.Source, int64(r.Offset), r.Hash, r.Text)
		}
		lines[event.Ref{Source: r.Source, Offset: r.Offset, Hash: r.Hash}] = finding.Line{Path: r.Path, Number: r.Line, At: r.At, Text: r.Text}
	}
	return lines, err
}
