package source

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"yarnscope/analyze/internal/config"
	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/state"
	"yarnscope/analyze/internal/sweep"
	"yarnscope/analyze/internal/timeline"
	"yarnscope/internal/model"
)

// Outline fetches what holds for all of the cluster's events.
func (s *Store) Outline(ctx context.Context) (outline sweep.Outline, err error) {
	var types []struct {
		Type   string   `ch:"a_type"`
		Origin string   `ch:"an_origin"`
		Events int64    `ch:"events"`
		Logs   []uint64 `ch:"logs"`
	}
	if err := s.ask(ctx, &types, query{name: "types"}); err != nil {
		return outline, err
	}
	var logs []uint64
	for _, t := range types {
		s.present[t.Type], s.present[t.Origin] = true, true
		outline.Events, logs = outline.Events+t.Events, append(logs, t.Logs...)
	}
	outline.NodeTrouble = s.Has(model.TypeNodeUnhealthy, model.TypeNodeRefused, model.TypeExpired)
	slices.Sort(logs)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { outline.Runs, err = s.runs(ctx); return err })
	group.Go(func() (err error) { outline.Clocks, err = s.clocks(ctx, slices.Compact(logs)); return err })
	group.Go(func() (err error) { outline.Files, err = s.files(ctx); return err })
	group.Go(func() (err error) { outline.Responses, err = s.responses(ctx); return err })
	err = group.Wait()
	return outline, err
}

// runs are worked out from all records, unless an earlier analysis has done that for those out of scope.
func (s *Store) runs(ctx context.Context) (runs []model.Run, err error) {
	var kept []model.Run
	if scoped, isScoped := s.querier.(model.Scoped); isScoped {
		kept = scoped.KeptRuns()
	}
	switch {
	case len(kept) > 0:
		err = s.ask(ctx, &runs, query{name: "runs"})
	case s.Has(model.OriginRM):
		err = s.askAll(ctx, &runs, query{name: "runs"})
	}
	return timeline.Runs(runs).Reaching(kept), err
}

func (s *Store) clocks(ctx context.Context, logs []uint64) (map[uint64]timeline.Clock, error) {
	clocks := map[uint64]timeline.Clock{}
	if len(logs) == 0 {
		return clocks, nil
	}
	var rows []struct {
		Source   uint64 `ch:"source_id"`
		Last     int64  `ch:"last"`
		Followed bool   `ch:"followed"`
	}
	err := s.askAll(ctx, &rows, query{name: "clocks", with: parameters{"sources": logs}})
	for _, row := range rows {
		clocks[row.Source] = timeline.Clock{Last: row.Last, Followed: row.Followed}
	}
	return clocks, err
}

type settingRow struct {
	Source  uint64 `ch:"source_id"`
	Offset  uint64 `ch:"place"`
	Hash    uint64 `ch:"hash"`
	Marker  bool   `ch:"marker"`
	Path    string `ch:"path"`
	At      int64  `ch:"at"`
	Queue   string `ch:"queue"`
	Key     string `ch:"name"`
	Value   string `ch:"value"`
	Home    string `ch:"file"`
	Manager string `ch:"manager"`
}

func (s *Store) files(ctx context.Context) (history *config.History, err error) {
	var settings []settingRow
	if s.Has(model.TypeDocument) {
		err = s.askAll(ctx, &settings, query{name: "settings"}) // every scope has them all, and they are found sooner without one
	}
	var rows []config.Row
	for _, r := range settings {
		rows = append(rows, config.Row{
			Ref: event.Ref{Source: r.Source, Offset: r.Offset, Hash: r.Hash}, Marker: r.Marker, Path: r.Path, At: r.At,
			Queue: r.Queue, Key: r.Key, Value: r.Value, Home: r.Home, Manager: r.Manager,
		})
	}
	var reloads []config.Reload
	if err == nil && len(rows) > 0 && s.Has(config.ReloadTypes...) {
		reloads, err = s.reloads(ctx)
	}
	return config.NewHistory(rows, reloads), err
}

func (s *Store) reloads(ctx context.Context) (reloads []config.Reload, err error) {
	var rows []struct {
		Type string `ch:"a_type"`
		At   int64  `ch:"at"`
	}
	err = s.ask(ctx, &rows, query{name: "reloads", with: parameters{"types": config.ReloadTypes}})
	for _, row := range rows {
		reloads = append(reloads, config.ReloadsOf(row.Type, row.At)...)
	}
	return reloads, err
}

func (s *Store) responses(ctx context.Context) (responses state.Responses, err error) {
	if s.Has(model.TypeSnapshot) {
		err = s.events(ctx, "snapshots", nil, func(e *event.Event) error {
			responses = append(responses, &state.Response{Event: e, Loaded: e.Last})
			return nil
		})
	}
	return responses, err
}
