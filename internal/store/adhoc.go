package store

import (
	"context"
	"reflect"

	"github.com/ClickHouse/clickhouse-go/v2"
)

// A RowWriter receives the result of an ad-hoc query.
type RowWriter interface {
	Header(columns []string) error
	Row(values []any) error
}

// Ask runs a user's query, read-only, and streams its result.
func (s *Store) Ask(ctx context.Context, query string, out RowWriter) error {
	rows, err := s.conn.Query(clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"readonly": 2})), query)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err := out.Header(rows.Columns()); err != nil {
		return err
	}
	types := rows.ColumnTypes()
	for rows.Next() {
		values := make([]any, len(types))
		for i, columnType := range types {
			scanType := columnType.ScanType()
			if scanType == nil || scanType.Kind() == reflect.Interface { // the type of a bare NULL
				scanType = reflect.TypeFor[any]()
			}
			values[i] = reflect.New(scanType).Interface()
		}
		if err := rows.Scan(values...); err != nil {
			return err
		}
		if err := out.Row(values); err != nil {
			return err
		}
	}
	return rows.Err()
}
