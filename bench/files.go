package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"yarnscope/internal/engine"
	"yarnscope/internal/model"
)

const emr = "quiet/rm-2.8.4-emr-reservations.log.gz"

func parsing(b *bench) {
	tests, log := filepath.Join(b.scratch, "parse.test"), b.repeated(emr, 4e6)
	start(b, "", "go", "test", "-c", "-o", tests, "./parse").seconds()
	speed := func(name string) func() []float64 {
		return func() []float64 {
			p := start(b, "", tests, "-test.run", "^$", "-test.bench", name+"$", "-test.cpu", "1", "-log", log)
			p.seconds()
			return []float64{got(strconv.ParseFloat(regexp.MustCompile(`(\S+) MB/s`).FindStringSubmatch(p.output.String())[1], 64))}
		}
	}
	m := medians(speed("Parse"), speed("GrokInTurn"))
	report("Parsing to events, one core", m[0], "grok in turn", m[1], "MB/s", target{atLeast: 15})
}

func connect(b *bench, lease *engine.Lease, database string) driver.Conn {
	return got(clickhouse.Open(&clickhouse.Options{
		Addr: []string{got(lease.Address(b))}, Auth: clickhouse.Auth{Database: database, Username: engine.User, Password: lease.Password}, ReadTimeout: time.Hour,
	}))
}

func timePaste(b *bench) func() []float64 {
	const text = "24/03/05 09:00:01 INFO Client: Application report for application_1700000000000_0007 (state: ACCEPTED)\n" +
		"\t diagnostics: Application is added to the scheduler and is not yet activated. Queue's AM resource limit exceeded.\n"
	return func() []float64 { return []float64{start(b, text, yarnscope, "diagnose", "-").seconds()} }
}

func timeFirstAnswer(b *bench) func() []float64 {
	return func() []float64 {
		began := time.Now()
		lease := got(engine.Scratch(b))
		defer lease.Close()
		conn := connect(b, lease, "")
		defer conn.Close()
		must(conn.QueryRow(b, "SELECT 1").Scan(new(uint8)))
		return []float64{time.Since(began).Seconds()}
	}
}

func paste(b *bench) {
	m := medians(timePaste(b), timeFirstAnswer(b))
	report("`diagnose -` on a paste", m[0], "the engine's first answer", m[1], "s", target{atMost: 2})
	for _, logs := range got(filepath.Glob("lab/recordings/story-*/userlogs")) {
		story := filepath.Dir(logs)
		if strings.HasSuffix(story, ".healthy") {
			continue
		}
		m := medians(func() []float64 { return []float64{start(b, "", yarnscope, "diagnose", story).seconds()} }, timeFirstAnswer(b))
		report("`diagnose` on "+filepath.Base(story)+", with AM logs", m[0], "the engine's first answer", m[1], "s", target{atMost: 3})
	}
}

// timeDiagnosis gives seconds and peak MiB, and hands each report to check.
func timeDiagnosis(b *bench, check func(model.Report), args ...string) func() []float64 {
	return func() []float64 {
		p := start(b, "", yarnscope, append([]string{"diagnose", "--format", "json"}, args...)...)
		seconds := p.seconds()
		var report model.Report
		must(json.Unmarshal(p.output.Bytes(), &report))
		check(report)
		return []float64{seconds, p.peakMiB()}
	}
}

func wantCauses(planted map[string]string) func(model.Report) {
	return func(report model.Report) {
		found := 0
		for _, f := range report.Findings {
			for _, w := range f.Waits {
				// A wait that the log ends in the middle of is not among those planted.
				if cause, known := planted[w.Application]; f.Kind == model.KindStarved && cause != f.Cause && (known || w.Until != nil) {
					panic(fmt.Errorf("%s: found %s, and planted %q", w.Application, f.Cause, cause))
				} else if f.Kind == model.KindStarved && known {
					found++
				}
			}
		}
		if found != len(planted) {
			panic(fmt.Errorf("found %d of %d planted causes", found, len(planted)))
		}
	}
}

func timeLnav(b *bench, log string) func() []float64 {
	return func() []float64 {
		return []float64{start(b, "", "env", "HOME="+b.scratch, "lnav", "-n", "-c", ";SELECT count(*) FROM all_logs", log).seconds()}
	}
}

func diagnosing(b *bench) {
	log := b.repeated(emr, 1e9)
	m := medians(timeDiagnosis(b, wantCauses(nil), log), timeLnav(b, log))
	report("`diagnose`, 1 GB of the EMR log", m[0], "lnav", m[2], "s", target{atMost: 1})
	store := b.folder()
	start(b, "", yarnscope, "load", "--store", store, log).seconds()
	report("Store of that log", float64(sizeOf(store))/1e6, "the log", float64(sizeOf(log))/1e6, "MB", target{atMost: 0.1})
}

func tenfold(b *bench) {
	compare := func(name string, large, small func() []float64) {
		m := medians(large, small)
		report("`diagnose`, 10 GB of "+name, m[0], "1 GB", m[2], "s", target{atMost: 11})
		report("Its peak memory, engine included", m[1], "1 GB", m[3], "MiB", target{atMost: 1.5})
		report("The same", m[1], "1.5 GiB", 1536, "MiB", target{atMost: 1})
	}
	compare("the EMR log", timeDiagnosis(b, wantCauses(nil), b.repeated(emr, 1e10)), timeDiagnosis(b, wantCauses(nil), b.repeated(emr, 1e9)))
	ofBusy := func(size float64) func() []float64 {
		c, folder, _ := writeBusy(b, size)
		return timeDiagnosis(b, wantCauses(c.planted), folder)
	}
	compare("a busy cluster", ofBusy(1e10), ofBusy(1e9))
}

// writeBusy writes so many bytes of the busy cluster's log, and its configuration.
func writeBusy(b *bench, size float64) (c *busyCluster, folder, log string) {
	c, folder = newBusyCluster(*seed), b.folder()
	writeText(filepath.Join(folder, "capacity-scheduler.xml"), c.configuration())
	return c, folder, writeFile(filepath.Join(folder, "rm.log"), func(out *bufio.Writer) { c.run(out, func() bool { return c.written >= scaled(size) }) })
}

func busy(b *bench) {
	c, folder, log := writeBusy(b, 1e9)
	m := medians(timeDiagnosis(b, wantCauses(c.planted), folder), timeLnav(b, log))
	report(fmt.Sprintf("`diagnose`, 1 GB of a busy cluster; all %d planted causes found", len(c.planted)), m[0], "lnav", m[2], "s", target{atMost: 2})
}

func realLogs(b *bench) {
	for _, path := range got(filepath.Glob(filepath.Join(*corpus, "quiet", "rm-*.gz"))) {
		name := filepath.Base(path)
		log := b.repeated(filepath.Join("quiet", name), 1e8)
		m := medians(timeDiagnosis(b, func(model.Report) {}, log), timeLnav(b, log))
		report("`diagnose`, 100 MB of "+strings.TrimSuffix(name, ".log.gz"), m[0], "lnav", m[2], "s", target{})
	}
}
