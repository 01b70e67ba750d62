package pipeline_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"yarnscope/analyze"
	"yarnscope/internal/model"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/store"
	"yarnscope/internal/testing/storetest"
	"yarnscope/internal/testing/testkit"
	y "yarnscope/internal/testing/yarntest"
)

// largeLog has more than a scratch store keeps the text of, and then an application that waits for five minutes.
func largeLog() string {
	c := y.New().Start("3.3.6", y.Capacity).Nodes(1, 8192, 8)
	c.Submit("cy", "default").Run(0, 1024).Finish("SPARK")
	for range 75 { // the last chunk is then some 300 KB
		c.RM("Filler", "%s", strings.Repeat("x", 63<<10))
	}
	holder := c.Submit("ana", "default").Run(0, 2048)
	for range 200 {
		holder.Release(holder.Grant(0, 2048, 1))
	}
	holder.Fill(3, 2048, 1)
	c.Submit("ben", "default")
	c.Pass(5 * time.Minute)
	return c.Text("rm.log")
}

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func scratchOf(t *testing.T, onlyAnalyzed bool, paths ...string) *store.Store {
	t.Helper()
	storetest.NeedsEngine(t)
	s, err := store.OpenScratch(t.Context(), "")
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, s.Close()) })
	if onlyAnalyzed {
		s.OnlyAnalyze()
	}
	_, err = pipeline.Load{Cluster: "c", Timezone: "UTC"}.Run(t.Context(), s, paths)
	testkit.Must(t, err)
	return s
}

// evidenceIn returns that of the one finding, without its file.
func evidenceIn(t *testing.T, s *store.Store) (evidence []model.Evidence) {
	t.Helper()
	report, err := pipeline.Diagnose(t.Context(), s, analyze.Options{Cluster: "c", MinWait: time.Minute})
	testkit.Must(t, err)
	if len(report.Findings) != 1 || report.Findings[0].Cause != model.CauseClusterFull {
		t.Fatalf("got %+v", report.Findings)
	}
	for _, e := range report.Findings[0].Evidence {
		evidence = append(evidence, model.Evidence{Line: e.Line, Text: e.Text})
	}
	return evidence
}

func TestALargeLogGivesAScratchStoreTheRowsOfALastingOne(t *testing.T) {
	t.Parallel()
	log, lasting := saved(t, "rm.log", largeLog()), storetest.New(t)
	load(t, lasting, "c", log)
	const rows = "SELECT * EXCEPT (version, ingested_at, fields), mapSort(fields) FROM event_log ORDER BY offset"
	storetest.Want(t, scratchOf(t, false, log), rows, storetest.Ask(t, lasting, rows))
}

func TestTextThatIsLeftInItsFileIsCitedAsIfItWereStored(t *testing.T) {
	t.Parallel()
	text, lasting := largeLog(), storetest.New(t)
	load(t, lasting, "c", saved(t, "rm.log", text))
	want := evidenceIn(t, lasting)

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(text))
	testkit.Must(t, packer.Close())
	for name, paths := range map[string][]string{
		"with CRLF":       {saved(t, "rm.log", strings.ReplaceAll(text, "\n", "\r\n"))},
		"with a BOM":      {saved(t, "rm.log", "\ufeff"+text)},
		"compressed":      {saved(t, "rm.log.gz", packed.String())},
		"with a cut copy": {saved(t, "rm.log", text), saved(t, "copy.log", text[:strings.LastIndex(text, "vCores:1> on host")])},
	} {
		if diff := cmp.Diff(want, evidenceIn(t, scratchOf(t, true, paths...))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}

	log := saved(t, "rm.log", text)
	s := scratchOf(t, true, log)
	testkit.Must(t, os.Rename(log, log+".1"))
	if diff := cmp.Diff(want, evidenceIn(t, s)); diff != "" {
		t.Errorf("rotated:\n%s", diff)
	}
	testkit.Must(t, os.Truncate(log+".1", 0))
	_, err := pipeline.Diagnose(t.Context(), s, analyze.Options{Cluster: "c", MinWait: time.Minute})
	if err == nil || !strings.Contains(err.Error(), log+" was overwritten or cut short") {
		t.Errorf("emptied: got %v", err)
	}
}

func TestACutCopyOfALineGivesWayToOneWhoseTextWasLeft(t *testing.T) {
	t.Parallel()
	text := largeLog() + "2030-01-01 00:00:00,000 INFO a: Application application_1_0001 from user: ana activated in queue: default\n"
	s := scratchOf(t, true, saved(t, "rm.log", text), saved(t, "copy.log", strings.TrimSuffix(text, "ault\n")))
	storetest.Want(t, s, "SELECT queue FROM event_log FINAL WHERE application_id = 'application_1_0001' AND NOT dropped", "default")
	storetest.Want(t, s, "SELECT count() FROM event_log WHERE application_id = 'application_1_0001' AND position(text, 'default') > 0", "0")
}
