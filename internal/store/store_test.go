package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/internal/model"
	"yarnscope/internal/store"
	"yarnscope/internal/testing/storetest"
	"yarnscope/internal/testing/testkit"
	"yarnscope/parse"
	"yarnscope/sql"
)

func TestMain(m *testing.M) { storetest.Main(m) }

const (
	start = "2024-03-05 09:00:00,007 INFO a: STARTUP_MSG: \nSTARTUP_MSG: Starting ResourceManager\n"
	node  = "2024-03-05 09:00:01,000 INFO a: h:1 Node Transitioned from NEW to RUNNING\n"
)

func parsed(t *testing.T, path, zone, text string) []model.Batch {
	t.Helper()
	parser, err := parse.New()
	if err != nil {
		t.Fatal(err)
	}
	data := []byte(text)
	batch, err := parser.Parse(&model.Chunk{Cluster: "c", Source: model.SourceID(model.FirstLine(data), "", ""), Path: path, Timezone: zone, Line: 1, Data: data})
	if err != nil {
		t.Fatal(err)
	}
	return []model.Batch{batch}
}

func TestTheFirstCopyStaysUnlessALongerOneComes(t *testing.T) {
	t.Parallel()
	s, query := storetest.New(t), "SELECT source, toHour(time), fields['version'] FROM events"
	testkit.Must(t, s.Insert(t.Context(), parsed(t, "first", "UTC", start)))
	testkit.Must(t, s.Insert(t.Context(), parsed(t, "second", "Asia/Tokyo", start)))
	storetest.Want(t, s, query, "first,9,")
	testkit.Must(t, s.Insert(t.Context(), parsed(t, "grown", "UTC", start+"STARTUP_MSG:   version = 3.4.1\n")))
	testkit.Must(t, s.Insert(t.Context(), parsed(t, "late", "UTC", start)))
	storetest.Want(t, s, query, "grown,9,3.4.1")
}

func TestReplaceLeavesNoStaleOrDoubledRow(t *testing.T) {
	t.Parallel()
	s, query := storetest.New(t), "SELECT type, toHour(time), source FROM events ORDER BY source, line"
	twin := start + strings.Replace(node, "h:1", "h:2", 1) // another file with the same first line
	testkit.Must(t, s.Insert(t.Context(), parsed(t, "a", "UTC", start+node)))
	testkit.Must(t, s.Insert(t.Context(), parsed(t, "b", "UTC", twin)))

	again := parsed(t, "a", "Asia/Tokyo", start+node)
	again[0].Events = again[0].Events[:1] // as if the node's pattern were gone
	testkit.Must(t, s.Replace(t.Context(), again))
	storetest.Want(t, s, query, "rm_start,0,a\nnode_state,9,b")

	testkit.Must(t, s.Insert(t.Context(), parsed(t, "a", "UTC", start+node))) // a late repeat of the old parse
	storetest.Want(t, s, query, "rm_start,0,a\nnode_state,9,b")

	testkit.Must(t, s.Replace(t.Context(), parsed(t, "a", "UTC", start+node)))
	storetest.Want(t, s, query, "rm_start,9,a\nnode_state,9,a\nnode_state,9,b")
}

func TestFindingsThatNoLongerHoldDisappear(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	finding := func(id string) model.KeptFinding {
		return model.KeptFinding{Finding: model.Finding{ID: id, Kind: "starved", Applications: []string{"a'b"}}}
	}
	testkit.Must(t, s.SaveFindings(t.Context(), "c", []model.KeptFinding{finding("1"), finding("2")}, nil))
	testkit.Must(t, s.SaveFindings(t.Context(), "other", []model.KeptFinding{finding("3")}, nil))
	testkit.Must(t, s.SaveFindings(t.Context(), "c", nil, []model.KeptFinding{finding("1")}))
	storetest.Want(t, s, "SELECT cluster, id, applications[1], until IS NULL FROM findings ORDER BY id", "c,2,a'b,1\nother,3,a'b,1")
}

func TestViewsKeepTheirColumns(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	for view, columns := range map[string]string{
		"events":             "time, type, source, line",
		"applications":       "application_id, queue, user, accepted_at",
		"requests":           "application_id, memory_mb, vcores, priority",
		"allocations":        "container_id, application_id, node_id, memory_mb, vcores",
		"register_responses": "application_id, max_memory_mb, max_vcores",
		"diagnostics":        "application_id, text",
		"nodes":              "node_id, memory_mb, vcores",
		"queues":             "queue",
		"waits":              "application_id, since, waited_seconds",
		"findings":           "kind, cause, applications, queue",
	} {
		storetest.Want(t, s, fmt.Sprintf("SELECT cluster, %s, * FROM %s", columns, view), "")
	}
	storetest.Want(t, s, `SELECT table, name FROM system.columns WHERE database = currentDatabase() AND comment = ''
		AND table IN (SELECT name FROM system.tables WHERE engine = 'View' AND NOT startsWith(name, '_'))`, "")
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	refused := func(location string) {
		t.Helper()
		if _, err := store.Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "format 99, from a newer yarnscope") {
			t.Errorf("got %v", err)
		}
	}
	dir := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "format"), []byte("99\n"), 0o600))
	refused(dir)
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder now holds %v", entries)
	}

	url := storetest.URL(t)
	s := storetest.Open(t, url)
	options, err := clickhouse.ParseDSN(url)
	testkit.Must(t, err)
	conn, err := clickhouse.Open(options)
	testkit.Must(t, err)
	defer conn.Close()
	testkit.Must(t, conn.Exec(t.Context(), "INSERT INTO schema_version SELECT 99"))
	testkit.Must(t, conn.Exec(t.Context(), "DROP VIEW nodes"))
	refused(url)
	storetest.Want(t, s, "EXISTS VIEW nodes", "0")
}

func TestErrorsDoNotQuoteThePassword(t *testing.T) {
	t.Parallel()
	for _, url := range []string{"clickhouse://u:hunter2@127.0.0.1:1/d?dial_timeout=x", "http://u:hunter2@127.0.0.1", "clickhouse://u:hunter2%zz@127.0.0.1"} {
		if _, err := store.Open(t.Context(), url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALineReadBeforeItWasFinishedIsCountedOnce(t *testing.T) {
	t.Parallel()
	whole := start + "2024-03-05 09:00:01,000 INFO a: The YARN RM supports container requests with max-mem: 8192, max-cpu: 16\n"
	cut := strings.TrimSuffix(whole, "6\n")
	for name, order := range map[string][][]string{
		"then finished": {{cut}, {whole}, {cut}}, "after it": {{whole}, {cut}}, "in one insert": {{cut, whole, cut}}, "after it, in one insert": {{whole, cut}},
	} {
		s := storetest.New(t)
		for _, texts := range order {
			var batches []model.Batch
			for _, text := range texts {
				batches = append(batches, parsed(t, "a", "UTC", text)...)
			}
			testkit.Must(t, s.Insert(t.Context(), batches))
		}
		storetest.Want(t, s, "SELECT max_vcores FROM register_responses -- "+name, "16")
	}
}

func TestReplaceDropsTheRowOfALineThatEndsInTwoCRs(t *testing.T) {
	t.Parallel()
	s, text := storetest.New(t), strings.ReplaceAll(node, "\n", "\r\r\n")
	testkit.Must(t, s.Insert(t.Context(), parsed(t, "a", "UTC", text)))
	storetest.Want(t, s, "SELECT count() FROM events", "1")
	again := parsed(t, "a", "UTC", text)
	again[0].Events = nil
	testkit.Must(t, s.Replace(t.Context(), again))
	storetest.Want(t, s, "SELECT count() FROM events", "0")
}

func TestAStoreOfTheFirstFormatOpensWhole(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	options, err := clickhouse.ParseDSN(url)
	testkit.Must(t, err)
	database := options.Auth.Database
	options.Auth.Database, options.MaxOpenConns, options.MaxIdleConns = "", 1, 1
	conn, err := clickhouse.Open(options)
	testkit.Must(t, err)
	defer conn.Close()
	for _, statement := range slices.Concat([]string{"CREATE DATABASE " + database, "USE " + database}, sql.Migrations()[0], []string{
		"CREATE TABLE schema_version ENGINE = ReplacingMergeTree ORDER BY version AS SELECT toUInt32(1) AS version",
		"INSERT INTO event_log (cluster, type, origin, text) SELECT 'c', 'ask', 'am', 'kept'",
	}) {
		testkit.Must(t, conn.Exec(t.Context(), statement))
	}
	storetest.Want(t, storetest.Open(t, url), "SELECT text, (SELECT count() FROM gaps) FROM events", "kept,0")
}

func TestAScratchStoreHasTheColumnsOfALastingOne(t *testing.T) {
	scratch, err := store.OpenScratch(t.Context(), storetest.URL(t))
	testkit.Must(t, err)
	defer scratch.Close()
	const columns = `SELECT table, name, type, default_expression FROM system.columns
		WHERE database = currentDatabase() AND table != 'schema_version' ORDER BY table, name`
	storetest.Want(t, scratch, columns, storetest.Ask(t, storetest.New(t), columns))
}
