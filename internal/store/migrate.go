package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"yarnscope/internal/atomicfile"
	"yarnscope/sql"
)

// formatFile repeats the schema version in a store's folder. A newer release may bring a newer
// ClickHouse, so its folder must be refused before this release's engine touches it.
const formatFile = "format"

// SchemaVersion is the version that this release writes.
func SchemaVersion() int { return len(sql.Migrations()) }

func refuseNewer(version int) error {
	if version > SchemaVersion() {
		return fmt.Errorf("it has format %d, from a newer yarnscope; this one reads up to format %d, and left it untouched",
			version, SchemaVersion())
	}
	return nil
}

func checkFolderFormat(folder string) error {
	text, err := os.ReadFile(filepath.Join(folder, formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var version int
	if err == nil {
		version, err = strconv.Atoi(strings.TrimSpace(string(text)))
	}
	if err == nil {
		err = refuseNewer(version)
	}
	if err != nil {
		return fmt.Errorf("open the store in %s: %w", folder, err)
	}
	return nil
}

func writeFolderFormat(folder string) error {
	want := fmt.Appendln(nil, SchemaVersion())
	if have, _ := os.ReadFile(filepath.Join(folder, formatFile)); string(have) == string(want) {
		return nil
	}
	return atomicfile.Write(filepath.Join(folder, formatFile), want, 0o600)
}

// migrate brings the schema up to date. The version is recorded last, so an interrupted
// migration is run again, and two commands may run it at once.
func (s *Store) migrate(ctx context.Context) error {
	version, err := s.version(ctx)
	if err != nil {
		return fmt.Errorf("read its version: %w", err)
	}
	if err := refuseNewer(version); err != nil {
		return err
	}
	if version > 0 {
		if err := s.readSharding(ctx); err != nil || version == SchemaVersion() {
			return err
		}
	}
	tables := slices.Concat(sql.Migrations()[version:]...)
	if s.sharding.cluster != "" {
		err = s.migrateShards(ctx, tables)
	} else {
		err = execAll(ctx, s.conn, slices.Concat(tables, finishingStatements()))
	}
	if err != nil {
		return fmt.Errorf("migrate from format %d: %w", version, err)
	}
	return nil
}

// finishingStatements follow the migrations, in the database that users query.
func finishingStatements() []string {
	return append(sql.Views(),
		"CREATE TABLE IF NOT EXISTS schema_version (version UInt32) ENGINE = ReplacingMergeTree ORDER BY version",
		fmt.Sprintf("INSERT INTO schema_version SELECT %d", SchemaVersion()))
}

func execAll(ctx context.Context, conn driver.Conn, statements []string) error {
	for _, statement := range statements {
		if err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) version(ctx context.Context) (int, error) {
	var exists uint8
	if err := s.conn.QueryRow(ctx, "EXISTS TABLE schema_version").Scan(&exists); err != nil || exists == 0 {
		return 0, err
	}
	var version uint32
	err := s.conn.QueryRow(ctx, "SELECT max(version) FROM schema_version").Scan(&version)
	return int(version), err
}
