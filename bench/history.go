package main

import (
	"bufio"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/analyze"
	"yarnscope/internal/engine"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/store"
	"yarnscope/internal/telemetry"
)

// earlierCopy stores the first load's events again, as those of an earlier run of the RM, with ids of its own.
// Parsing the 35 GB that would give as many takes far longer, and is not what is measured here.
const earlierCopy = `INSERT INTO event_log
SELECT * REPLACE (source_id + {copy:UInt64} AS source_id, time - toIntervalSecond({shift:Int64}) AS time,
                  ingested_at - toIntervalSecond({shift:Int64}) AS ingested_at,
                  replaceOne(application_id, {from:String}, {to:String}) AS application_id, replaceOne(container_id, {from:String}, {to:String}) AS container_id)
FROM (SELECT * FROM event_log WHERE source_id = {source:UInt64})
SETTINGS max_insert_threads = 2`

// An archive is a store with a history, which serve has analyzed.
type archive struct {
	folder  string
	store   *store.Store
	analyst pipeline.Analyst
}

func (a *archive) load(b *bench, path string) {
	got(pipeline.Load{Cluster: "default", Timezone: "UTC"}.Run(b, a.store, []string{path}))
}

func newArchive(b *bench, c *busyCluster, logs string, events int64) *archive {
	a := &archive{folder: b.folder()}
	a.store = got(store.Open(b, a.folder))
	a.analyst = pipeline.Analyst{Store: a.store, MinWait: analyze.DefaultMinWait, Backlog: pipeline.DefaultBacklog, Monitor: telemetry.New(slog.New(slog.DiscardHandler))}
	a.load(b, logs)
	lease := got(engine.Attach(b, a.folder))
	defer lease.Close()
	conn := connect(b, lease, "yarnscope")
	defer conn.Close()
	var source, each uint64
	must(conn.QueryRow(b, "SELECT source_id, count() FROM event_log GROUP BY source_id ORDER BY 2 DESC LIMIT 1").Scan(&source, &each))
	for n := int64(1); n*int64(each) < events; n++ {
		shift := n * int64(c.second+60)
		must(conn.Exec(b, earlierCopy, clickhouse.Named("copy", n), clickhouse.Named("shift", shift), clickhouse.Named("source", source),
			clickhouse.Named("from", fmt.Sprint(c.started.UnixMilli())), clickhouse.Named("to", fmt.Sprint(c.started.UnixMilli()-shift*1000))))
	}
	must(a.analyst.Round(b))
	for merges := uint64(1); merges > 0; time.Sleep(time.Second) { // or they would take a core from what is timed
		must(conn.QueryRow(b, "SELECT count() FROM system.merges").Scan(&merges))
	}
	return a
}

func history(b *bench) {
	c, logs, _ := writeBusy(b)
	victim := slices.Sorted(maps.Keys(c.planted))[len(c.planted)/2]
	check := wantCauses(map[string]string{victim: c.planted[victim]})
	small, large := newArchive(b, c, logs, scaled(1e7)), newArchive(b, c, logs, scaled(1e8))
	defer small.store.Close()
	defer large.store.Close()
	m := medians(func() (seconds []float64) {
		end := c.second + 15
		news := writeFile(filepath.Join(b.folder(), "rm.log"), func(out *bufio.Writer) { c.run(out, func() bool { return c.second >= end }) })
		for _, a := range []*archive{large, small} {
			a.load(b, news)
			began := time.Now()
			must(a.analyst.Round(b))
			seconds = append(seconds, time.Since(began).Seconds())
		}
		return seconds
	}, timeDiagnosis(b, check, "--store", large.folder, "--app", victim), timeDiagnosis(b, check, "--store", small.folder, "--app", victim))
	report("One round of `serve`, 100 million events", m[0], "10 million", m[1], "s", target{atMost: 2})
	report("`diagnose --app`, 100 million events", m[2], "10 million", m[4], "s", target{atMost: 2})
}
