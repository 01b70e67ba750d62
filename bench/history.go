package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/internal/engine"
	"yarnscope/internal/model"
)

// earlierCopy stores the first load's events again, as those of an earlier run of the RM, with ids and names of its own.
// Parsing the 35 GB that would give as many takes far longer, and is not what is measured here.
const earlierCopy = `INSERT INTO event_log
SELECT * REPLACE (source_id + {copy:UInt64} AS source_id, time - toIntervalSecond({shift:Int64}) AS time,
                  ingested_at - toIntervalSecond({shift:Int64}) AS ingested_at,
                  replaceOne(application_id, {from:String}, {to:String}) AS application_id, replaceOne(container_id, {from:String}, {to:String}) AS container_id,
                  mapApply((key, value) -> (key, replaceOne(value, {from:String}, {to:String})), CAST(fields, 'Map(String, String)')) AS fields)
FROM (SELECT * FROM event_log WHERE source_id = {source:UInt64})
SETTINGS max_insert_threads = 2`

// newHistory returns an archive of so many events, which serve has analyzed.
func newHistory(b *bench, c *busyCluster, logs string, events int64) *archive {
	a := newArchive(b, logs)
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
	a.catchUp(b)
	return a
}

func history(b *bench) {
	c, logs, _ := writeBusy(b, 1e9)
	victim := slices.Sorted(maps.Keys(c.planted))[len(c.planted)/2]
	check := wantCauses(map[string]string{victim: c.planted[victim]})
	small, large := newHistory(b, c, logs, scaled(1e7)), newHistory(b, c, logs, scaled(1e8))
	defer small.store.Close()
	m := medians(func() (seconds []float64) {
		end := c.second + intervalSeconds
		news := writeFile(filepath.Join(b.folder(), "rm.log"), func(out *bufio.Writer) { c.run(out, func() bool { return c.second >= end }) })
		for _, a := range []*archive{large, small} {
			seconds = append(seconds, a.timeRound(b, news))
		}
		return seconds
	}, timeDiagnosis(b, check, "--store", large.folder, "--app", victim), timeDiagnosis(b, check, "--store", small.folder, "--app", victim))
	report("One round of `serve`, 100 million events", m[0], "10 million", m[1], "s", target{atMost: 2})
	report("The same", m[0], "a fifth of its interval", intervalSeconds/5.0, "s", target{atMost: 1})
	report("`diagnose --app`, 100 million events", m[2], "10 million", m[4], "s", target{atMost: 2})

	why := func() []float64 {
		p := start(b, "", yarnscope, "why", "--format", "json", "--store", large.folder, victim)
		seconds := p.seconds()
		var answer model.Why
		must(json.Unmarshal(p.output.Bytes(), &answer))
		if len(answer.Applications) != 1 || len(answer.Applications[0].Findings) != 1 {
			panic(fmt.Errorf("%s starved once, and why gives %+v", victim, answer.Applications))
		}
		return []float64{seconds}
	}
	m = medians(why, timePaste(b))
	report("`why`, 100 million events, beside `serve`", m[0], "a paste", m[1], "s", target{atMost: 2})
	must(large.store.Close())
	m = medians(why, timePaste(b))
	report("The same, when it must start the store's engine", m[0], "a paste", m[1], "s", target{atMost: 2})
}
