package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// localSuffix names the database in which each shard keeps its rows. The store's own database
// then holds a Distributed table of the same name for each, so all SQL is the same either way.
const localSuffix = "_local"

// sharding says how a store is spread over a ClickHouse cluster. It is zero for one server.
type sharding struct {
	cluster    string // as in remote_servers
	replicated bool
}

var (
	distributedOver = regexp.MustCompile(`^Distributed\('([^']+)'`)
	tableEngine     = regexp.MustCompile(`ENGINE = ReplacingMergeTree(?:\((\w+)\))?`)
)

// readSharding takes the layout of an existing store from its tables, so only its creator need give it.
func (s *Store) readSharding(ctx context.Context) error {
	var engine string
	var replicated uint64
	err := s.conn.QueryRow(ctx, `SELECT anyIf(engine_full, database = currentDatabase()), countIf(startsWith(engine, 'Replicated'))
		FROM system.tables WHERE database IN (currentDatabase(), concat(currentDatabase(), '`+localSuffix+`')) AND name = 'event_log'`).Scan(&engine, &replicated)
	if err != nil {
		return fmt.Errorf("read its layout: %w", err)
	}
	match := distributedOver.FindStringSubmatch(engine)
	if match == nil && s.sharding.cluster != "" {
		return errors.New("it exists and is not sharded; shards= applies to a new database only")
	}
	if match != nil {
		s.sharding = sharding{cluster: match[1], replicated: replicated > 0}
	}
	return nil
}

// onEachServer calls do for every server of the cluster, on the store's database with a suffix.
// Statements go to each in turn, with the store's credentials: ON CLUSTER would need Keeper even without replicas.
func (s *Store) onEachServer(ctx context.Context, suffix string, do func(driver.Conn) error) error {
	var servers []struct {
		Address string `ch:"address"`
	}
	err := s.Select(ctx, &servers, "SELECT concat(host_name, ':', toString(port)) AS address FROM system.clusters WHERE cluster = {cluster:String}",
		map[string]any{"cluster": s.sharding.cluster})
	if err != nil {
		return err
	}
	if len(servers) == 0 {
		return fmt.Errorf("the server's remote_servers has no cluster %q", s.sharding.cluster)
	}
	for _, server := range servers {
		options := *s.options
		options.Addr, options.Auth.Database = []string{server.Address}, options.Auth.Database+suffix
		conn, err := openDatabase(ctx, options)
		if err == nil {
			err = errors.Join(do(conn), conn.Close())
		}
		if err != nil {
			return fmt.Errorf("on %s: %w", server.Address, err)
		}
	}
	return nil
}

// onEachTable runs statements wherever the rows are kept.
func (s *Store) onEachTable(ctx context.Context, do func(driver.Conn) error) error {
	if s.sharding.cluster == "" {
		return do(s.conn)
	}
	return s.onEachServer(ctx, localSuffix, do)
}

func (s *Store) migrateShards(ctx context.Context, statements []string) error {
	if s.sharding.replicated {
		statements = replicate(statements)
	}
	if err := s.onEachTable(ctx, func(conn driver.Conn) error { return execAll(ctx, conn, statements) }); err != nil {
		return err
	}
	local := s.options.Auth.Database + localSuffix
	finishing := finishingStatements()
	err := s.onEachServer(ctx, "", func(conn driver.Conn) error {
		var tables []struct {
			Name string `ch:"name"`
			Key  string `ch:"sorting_key"`
		}
		if err := conn.Select(ctx, &tables, "SELECT name, sorting_key FROM system.tables WHERE database = ?", local); err != nil {
			return err
		}
		var fronts []string
		for _, table := range tables {
			// Sharding by the key that identifies a row sends its repeats to the same shard, where they collapse.
			fronts = append(fronts, fmt.Sprintf("CREATE OR REPLACE TABLE %[1]s AS %[2]s.%[1]s ENGINE = Distributed(%[3]s, %[2]s, %[1]s, cityHash64(%[4]s))",
				quote(table.Name), quote(local), quote(s.sharding.cluster), table.Key))
		}
		return execAll(ctx, conn, slices.Concat(fronts, finishing[:len(finishing)-1]))
	})
	if err != nil {
		return err
	}
	// No server records the version until all are ready.
	return s.onEachServer(ctx, "", func(conn driver.Conn) error { return conn.Exec(ctx, finishing[len(finishing)-1]) })
}

// replicate turns the migrations' tables into replicated ones, using the usual {shard} and {replica} macros.
func replicate(statements []string) []string {
	replicated := make([]string, len(statements))
	for i, statement := range statements {
		replicated[i] = tableEngine.ReplaceAllStringFunc(statement, func(engine string) string {
			arguments := "'/clickhouse/tables/{shard}/{database}/{table}', '{replica}'"
			if version := tableEngine.FindStringSubmatch(engine)[1]; version != "" {
				arguments += ", " + version
			}
			return "ENGINE = ReplicatedReplacingMergeTree(" + arguments + ")"
		})
	}
	return replicated
}
