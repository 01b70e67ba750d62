// Package store keeps events, waits and findings in ClickHouse, embedded or on a server.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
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
	dropping bool          // the database is a scratch one on a server
	clock    clock
}

// IsURL reports whether a location names a server rather than a folder.
func IsURL(location string) bool { return strings.Contains(location, "://") }

// Open opens the store in a folder or at a clickhouse:// URL, creating and migrating it as needed.
func Open(ctx context.Context, location string) (*Store, error) {
	if IsURL(location) {
		options, err := serverOptions(location)
		if err != nil {
			return nil, err
		}
		return open(ctx, &Store{options: options})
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
// temporary database on that server; any other location is ignored.
func OpenScratch(ctx context.Context, location string) (*Store, error) {
	if IsURL(location) {
		options, err := serverOptions(location)
		if err != nil {
			return nil, err
		}
		options.Auth.Database += "_scratch_" + strings.ToLower(rand.Text()[:10])
		return open(ctx, &Store{options: options, dropping: true})
	}
	lease, err := engine.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	return open(ctx, embedded(lease))
}

func embedded(lease *engine.Lease) *Store {
	return &Store{lease: lease, options: &clickhouse.Options{
		Addr:        []string{"embedded"},
		DialContext: func(ctx context.Context, _ string) (net.Conn, error) { return lease.Dial(ctx) },
		Auth:        clickhouse.Auth{Database: defaultDatabase, Username: engine.User, Password: lease.Password},
	}}
}

func serverOptions(location string) (*clickhouse.Options, error) {
	// Neither error may be passed on: they quote the URL, password included.
	if parsed, err := url.Parse(location); err != nil || parsed.Scheme != "clickhouse" || parsed.Host == "" {
		return nil, errors.New("--store is neither a folder nor a URL like clickhouse://USER@HOST:9000/DATABASE")
	}
	options, err := clickhouse.ParseDSN(location)
	if err != nil {
		return nil, errors.New("--store has a parameter that clickhouse-go does not accept")
	}
	if options.Auth.Database == "" {
		options.Auth.Database = defaultDatabase
	}
	return options, nil
}

func open(ctx context.Context, s *Store) (*Store, error) {
	if s.options.Settings == nil {
		s.options.Settings = clickhouse.Settings{}
	}
	s.options.Settings["async_insert"] = 0 // an acknowledged insert is a written one
	if s.options.ReadTimeout == 0 {
		s.options.ReadTimeout = time.Hour // analysis of a large store; callers cancel through the context
	}
	err := s.connect(ctx)
	if err == nil {
		err = s.migrate(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the store at %s: %w", strings.Join(s.options.Addr, ","), err), s.Close())
	}
	return s, nil
}

// connect opens the database, creating it if it is missing.
func (s *Store) connect(ctx context.Context) error {
	if err := ensureDatabase(ctx, *s.options); err != nil {
		return err
	}
	var err error
	s.conn, err = clickhouse.Open(s.options)
	return err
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
	var errs []error
	if s.conn != nil {
		if s.dropping {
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
