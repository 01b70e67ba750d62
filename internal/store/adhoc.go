package store

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"
)

// ErrWrites refuses a statement that is not known to only read.
var ErrWrites = errors.New("only SELECT, SHOW, DESCRIBE, EXISTS and EXPLAIN run in readonly mode")

// A RowWriter receives the result of an ad-hoc query.
type RowWriter interface {
	Header(columns []string) error
	Row(values []any) error
}

// A Statement is a user's SQL.
type Statement struct {
	Text string
	// Parameters are the values for {name:Type}, as typed. Only a string inside an array, tuple or map takes quotes.
	Parameters map[string]string
	MayWrite   bool
}

// Run runs a statement and streams its result. One that writes has none.
func (s *Store) Run(ctx context.Context, statement Statement, out RowWriter) error {
	if scratch, ok := s.conn.(*scratchConn); ok { // a user's statement may name a table in any way, or list them
		if _, err := scratch.provide(ctx, ""); err != nil {
			return err
		}
	}
	options := []clickhouse.QueryOption{clickhouse.WithParameters(statement.escapedParameters())}
	if !statement.MayWrite {
		options = append(options, clickhouse.WithSettings(clickhouse.Settings{"readonly": 2}))
	}
	ctx = clickhouse.Context(ctx, options...)
	switch reads, err := s.onlyReads(ctx, statement.Text); {
	case err != nil:
		return err
	case reads:
		return s.stream(ctx, statement.Text, out)
	case statement.MayWrite:
		return s.conn.Exec(ctx, statement.Text)
	}
	return ErrWrites
}

// escapedParameters allows for the server reading each value as a TSV field. In a composite one the user's own quoting does that.
func (s Statement) escapedParameters() clickhouse.Parameters {
	escaper := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\x00", `\0`)
	parameters := clickhouse.Parameters{}
	for name, value := range s.Parameters {
		if !regexp.MustCompile(`\{\s*` + regexp.QuoteMeta(name) + `\s*:\s*(Array|Tuple|Map)\b`).MatchString(s.Text) {
			value = escaper.Replace(value)
		}
		parameters[name] = value
	}
	return parameters
}

var (
	readingNode = regexp.MustCompile(`^(Select|Show|SHOW|Describe|Exists|Explain)`)
	// errorPlace finds where a syntax error says it is, as far as text put before the first line moves that.
	errorPlace = regexp.MustCompile(`(failed at position |\(line 1, col )(\d+)`)
)

// onlyReads has the server parse a statement and say what it is. The readonly setting is not enough:
// at 2 it lets INSERT INTO FUNCTION write files, and at 1 it refuses a harmless SETTINGS clause.
func (s *Store) onlyReads(ctx context.Context, text string) (bool, error) {
	const prefix = "EXPLAIN AST "
	var nodes []struct {
		Text string `ch:"explain"`
	}
	err := s.conn.Select(ctx, &nodes, prefix+text)
	if exception, ok := errors.AsType[*clickhouse.Exception](err); ok {
		exception.Message = errorPlace.ReplaceAllStringFunc(exception.Message, func(place string) string {
			parts := errorPlace.FindStringSubmatch(place)
			at, _ := strconv.Atoi(parts[2]) // it is digits
			return fmt.Sprint(parts[1], at-len(prefix))
		})
	}
	for _, node := range nodes {
		if strings.HasPrefix(strings.TrimSpace(node.Text), "InsertQuery") { // to explain one is to open its target
			return false, err
		}
	}
	return len(nodes) > 0 && readingNode.MatchString(nodes[0].Text), err
}

func (s *Store) stream(ctx context.Context, query string, out RowWriter) error {
	rows, err := s.conn.Query(ctx, query)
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
