package store

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/internal/model"
)

// A Reading is what an analysis is handed: the store, whose queries see only the records of a scope.
// It is a model.Streamer, a model.Scoped and a model.Rereader.
type Reading struct {
	store    *Store
	settings clickhouse.Settings
	runs     []model.Run
}

// Read returns a reading of a cluster's scope, or of everything if that is nil. runs are as the last analysis found them.
func (s *Store) Read(ctx context.Context, cluster string, scope *Scope, runs []model.Run) (*Reading, error) {
	if scope == nil {
		return &Reading{store: s}, nil
	}
	settings, err := s.settingsFor(ctx, cluster, scope)
	return &Reading{s, settings, runs}, err
}

func (r *Reading) within(ctx context.Context) context.Context {
	return clickhouse.Context(ctx, clickhouse.WithSettings(r.settings))
}

// Select is the store's, within the scope.
func (r *Reading) Select(ctx context.Context, into any, query string, parameters map[string]any) error {
	return r.store.Select(r.within(ctx), into, query, parameters)
}

// SelectAll is the store's Select.
func (r *Reading) SelectAll(ctx context.Context, into any, query string, parameters map[string]any) error {
	return r.store.Select(ctx, into, query, parameters)
}

// Stream fills a struct with each row of a query in turn, within the scope.
func (r *Reading) Stream(ctx context.Context, row any, query string, parameters map[string]any, each func() error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := r.store.conn.Query(r.within(ctx), query, named(parameters)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	fields, err := fieldsFor(row, rows.Columns())
	for err == nil && rows.Next() {
		if err = rows.Scan(fields...); err == nil {
			err = cmp.Or(each(), ctx.Err())
		}
	}
	if err != nil {
		cancel() // Close would read the rest
		return err
	}
	return rows.Err()
}

// fieldsFor returns a pointer to a struct's field for each column. ScanStruct would look them up again for every row, which doubles its time.
func fieldsFor(row any, columns []string) (fields []any, err error) {
	value := reflect.ValueOf(row).Elem()
	tagged := reflect.VisibleFields(value.Type())
	for _, column := range columns {
		i := slices.IndexFunc(tagged, func(f reflect.StructField) bool { return f.Tag.Get("ch") == column })
		if i < 0 {
			return nil, fmt.Errorf("%T has no field for the column %s", row, column)
		}
		fields = append(fields, value.FieldByIndex(tagged[i].Index).Addr().Interface())
	}
	return fields, nil
}

// Text returns that of a record, given what its row has for it.
func (r *Reading) Text(source uint64, offset int64, hash uint64, stored string) (string, error) {
	return r.store.left.text(source, offset, hash, stored)
}

// KeptRuns returns those that Read was given.
func (r *Reading) KeptRuns() []model.Run { return r.runs }

// Clusters lists the clusters that have events.
func (s *Store) Clusters(ctx context.Context) (clusters []string, err error) {
	err = s.conn.QueryRow(ctx, "SELECT arraySort(groupArray(toString(cluster))) FROM (SELECT DISTINCT cluster FROM event_log)").Scan(&clusters)
	return clusters, err
}
