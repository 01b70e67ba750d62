package ingest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnscope/ingest"
)

// The files in testdata/released were written by releases. Add one for each new format, and change none.
func released(t *testing.T, pattern string) (contents [][]byte) {
	paths, _ := filepath.Glob(filepath.Join("testdata/released", pattern))
	if len(paths) == 0 {
		t.Fatal("no ", pattern)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, data)
	}
	return contents
}

func TestReleasedMessagesAreRead(t *testing.T) {
	log := string(released(t, "rm.log")[0])
	for _, message := range released(t, "message-*") {
		c, err := new(ingest.Decoder).Decode(nil, message)
		if err != nil || string(c.Data) != log || c.Cluster != "c" || c.Path != "/var/log/hadoop-yarn/rm.log" || c.Timezone != "Asia/Tokyo" || c.Line != 1 || c.Source != 0xe02a1f951ce3bf7f {
			t.Errorf("got %+v and %v", c, err)
		}
	}
}

func TestAnAgentResumesFromReleasedCheckpoints(t *testing.T) {
	log := string(released(t, "rm.log")[0])
	first, _, _ := strings.Cut(log, "\n")
	const later = "2024-03-05 09:00:09,000 INFO org.example.Later: written while the agent was upgraded\n"
	for _, checkpoint := range released(t, "checkpoint-*") {
		r := newRig(t, "*.log")
		r.append("rm.log", log+later)
		r.must(os.WriteFile(filepath.Join(r.state, "checkpoint.json"), []byte(strings.ReplaceAll(string(checkpoint), "/var/log/hadoop-yarn", r.dir)), 0o600))
		if r.round(); len(r.places[later]) != 1 || len(r.places[first+"\n"]) != 0 || len(r.warnings) > 0 {
			t.Errorf("sent %v, and warned of %q", r.places, r.warnings)
		}
	}
}
