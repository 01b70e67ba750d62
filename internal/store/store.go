// Package store keeps events, waits and findings in ClickHouse, embedded or on a server.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"yarnscope/internal/engine"
)

const defaultDatabase = "yarnscope"

// A Store is an open, migrated database. It is safe for concurrent use.
type Store struct {
	conn     driver.Conn
	options  *clickhouse.Options
	lease    *engine.Lease // nil on a server
	scratch  bool
	sharding sharding
	clock    clock
	left     leftTexts
}

// IsURL reports whether a location names a server rather than a folder.
func IsURL(location string) bool { return strings.Contains(location, "://") }

// Open opens the store in a folder or at a clickhouse:// URL, creating and migrating it as needed.
func Open(ctx context.Context, location string) (*Store, error) {
	if IsURL(location) {
		s, err := onServer(location)
		if err != nil {
			return nil, err
		}
		return open(ctx, s)
	}
	if err := checkFolderFormat(location); err != nil {
		return nil, err
	}
	lease, err := engine.Attach(ctx, location)
	if err != nil {
		return nil, err
	}
	s, err := open(ctx, embedded(lease))
	if err != nil {
		return nil, err
	}
	if err := writeFolderFormat(location); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// OpenScratch opens an empty store that is deleted when closed. If location is a URL it is a
// temporary database on that server, unless the user may create none; any other location is ignored.
func OpenScratch(ctx context.Context, location string) (*Store, error) {
	var denial error
	if IsURL(location) {
		s, err := onServer(location)
		if err != nil {
			return nil, err
		}
		s.options.Auth.Database += "_scratch_" + strings.ToLower(rand.Text()[:10])
		s.scratch, s.sharding = true, sharding{}
		if s, denial = open(ctx, s); !isDenial(denial) {
			return s, denial
		}
	}
	lease, err := engine.Scratch(ctx)
	if err != nil {
		return nil, errors.Join(denial, err)
	}
	s := embedded(lease)
	s.scratch = true
	return open(ctx, s)
}

// IsScratch reports whether the store lasts for this command only.
func (s *Store) IsScratch() bool { return s.scratch }

func embedded(lease *engine.Lease) *Store {
	return &Store{lease: lease, options: &clickhouse.Options{
		Addr:        []string{"embedded"},
		DialContext: func(ctx context.Context, _ string) (net.Conn, error) { return lease.Dial(ctx) },
		Auth:        clickhouse.Auth{Database: defaultDatabase, Username: engine.User, Password: lease.Password},
		// Older servers lack these. Left to the reading, an index is looked at only after each of hundreds of parts is opened.
		Settings: clickhouse.Settings{"use_skip_indexes_on_data_read": 0, "use_statistics": 0, "materialize_statistics_on_insert": 0},

		MaxCompressionBuffer: 1 << 20, // each connection keeps one, compressed or not
	}}
}

func open(ctx context.Context, s *Store) (*Store, error) {
	if s.options.Settings == nil {
		s.options.Settings = clickhouse.Settings{}
	}
	s.options.Settings["async_insert"] = 0 // an acknowledged insert is a written one
	// On a sharded store: the same holds, and only the scan of a table is left to the shards.
	s.options.Settings["distributed_foreground_insert"] = 1
	s.options.Settings["parallel_distributed_insert_select"] = 0
	s.options.Settings["prefer_global_in_and_join"] = 1
	// Compiling an expression, or readying a parallel join, takes longer than most queries here run.
	for _, setting := range []string{"compile_expressions", "compile_aggregate_expressions", "compile_sort_description"} {
		s.options.Settings[setting] = 0
	}
	s.options.Settings["join_algorithm"] = "hash"
	if s.options.ReadTimeout == 0 {
		s.options.ReadTimeout = time.Hour // analysis of a large store; callers cancel through the context
	}
	err := s.suitServer()
	if err == nil {
		s.conn, err = openDatabase(ctx, *s.options)
	}
	if err == nil && s.scratch {
		s.conn = newScratchConn(s.conn)
	} else if err == nil {
		err = s.migrate(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the store at %s: %w", strings.Join(s.options.Addr, ","), err), s.Close())
	}
	return s, nil
}

// openDatabase connects to a database, creating it if it is missing.
func openDatabase(ctx context.Context, options clickhouse.Options) (driver.Conn, error) {
	if err := ensureDatabase(ctx, options); err != nil {
		return nil, err
	}
	return clickhouse.Open(&options)
}

func ensureDatabase(ctx context.Context, options clickhouse.Options) error {
	name := options.Auth.Database
	options.Auth.Database = ""
	conn, err := clickhouse.Open(&options)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Asking first lets a user who may not create databases open an existing one.
	var exists uint8
	if err := conn.QueryRow(ctx, "EXISTS DATABASE "+quote(name)).Scan(&exists); err != nil || exists == 1 {
		return err
	}
	return conn.Exec(ctx, "CREATE DATABASE IF NOT EXISTS "+quote(name))
}

func quote(identifier string) string {
	return "`" + strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(identifier) + "`"
}

// Close closes the store, and stops its engine if no other command is using it.
func (s *Store) Close() error {
	s.left.close()
	var errs []error
	if s.conn != nil {
		if s.scratch && s.lease == nil {
			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			defer cancel()
			errs = append(errs, s.conn.Exec(ctx, "DROP DATABASE IF EXISTS "+quote(s.options.Auth.Database)+" SYNC"))
		}
		errs = append(errs, s.conn.Close())
	}
	if s.lease != nil {
		errs = append(errs, s.lease.Close())
	}
	return errors.Join(errs...)
}

// Select runs a query with {name:Type} parameters into a pointer to a slice of structs.
func (s *Store) Select(ctx context.Context, into any, query string, parameters map[string]any) error {
	return s.conn.Select(ctx, into, query, named(parameters)...)
}

func named(parameters map[string]any) []any {
	args := make([]any, 0, len(parameters))
	for name, value := range parameters {
		args = append(args, clickhouse.Named(name, value))
	}
	return args
}

// insertRows writes a few rows to a table, given with its column list.
func (s *Store) insertRows(ctx context.Context, table string, rows ...[]any) error {
	if len(rows) == 0 {
		return nil
	}
	batch, err := s.conn.PrepareBatch(ctx, "INSERT INTO "+table)
	if err != nil {
		return fmt.Errorf("insert into %s: %w", table, err)
	}
	defer batch.Close()
	for _, values := range rows {
		if err = batch.Append(values...); err != nil {
			break
		}
	}
	if err == nil {
		err = batch.Send()
	}
	if err != nil {
		return fmt.Errorf("insert into %s: %w", table, err)
	}
	return nil
}
