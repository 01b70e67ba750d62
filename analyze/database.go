package analyze

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// A database asks the queries in sql/queries about one cluster.
type database struct {
	store   Querier
	cluster string
	model.Overview
}

type parameters = map[string]any

// openDatabase takes the overview from a store that has just found the waits, and asks any other for it.
func openDatabase(ctx context.Context, store Querier, cluster string) (database, error) {
	d := database{store: store, cluster: cluster}
	if pass, ok := store.(interface{ Overview() model.Overview }); ok {
		d.Overview = pass.Overview()
		return d, nil
	}
	var passes []struct {
		Pass uint64 `ch:"pass"`
	}
	err := errors.Join(d.ask(ctx, &d.Kinds, "*", "types", nil), d.ask(ctx, &passes, "*", "last_pass", nil))
	if err != nil {
		return d, err
	}
	if d.Pass = passes[0].Pass; d.Has(model.OriginRM) {
		err = d.ask(ctx, &d.Runs, "*", "runs", nil)
	}
	return d, err
}

// ask runs a query, keeping the given columns of its result.
func (d database) ask(ctx context.Context, into any, columns, query string, with parameters) error {
	all := d.Parameters(d.cluster)
	all["setup"], all["node_types"] = model.SetupTypes, model.NodeTypes
	maps.Copy(all, with)
	if err := d.store.Select(ctx, into, "SELECT "+columns+" FROM (\n"+sql.Query(query)+")", all); err != nil {
		return fmt.Errorf("run %s: %w", query, err)
	}
	return nil
}

// setUp opens a store, and fetches only what describes the cluster's set-up: the runs of the RM, its REST replies, and the files.
func setUp(ctx context.Context, store Querier, cluster string) (database, *survey, error) {
	d, err := openDatabase(ctx, store, cluster)
	known := &survey{Overview: d.Overview}
	if err == nil && d.Has(model.TypeSnapshot) {
		err = d.ask(ctx, &known.replies, factColumns+", loaded", "snapshots", nil)
	}
	if err == nil && d.Has(model.TypeDocument) {
		err = d.ask(ctx, &known.files, settingColumns, "settings", nil)
	}
	return d, known, err
}
