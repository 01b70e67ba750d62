package ingest_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnscope/ingest"
	"yarnscope/internal/model"
	"yarnscope/internal/pipeline"
)

func read(t *testing.T, name string, content []byte) (chunks []*model.Chunk, warnings string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	dialect, err := pipeline.NewDialect()
	if err != nil {
		t.Fatal(err)
	}
	reader := ingest.Reader{
		Dialect: dialect,
		Emit:    func(c *model.Chunk) error { chunks = append(chunks, c); return nil },
		Warn:    func(message string) { warnings += strings.TrimPrefix(message, path) },
	}
	if err := reader.Read(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	return chunks, warnings
}

func gzipped(text []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(text)
	_ = w.Close()
	return out.Bytes()
}

func randomLog(seed uint64, size int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	var log bytes.Buffer
	for log.Len() < size {
		fmt.Fprintf(&log, "2024-03-05 09:00:00,007 INFO a.B: %x\n", random.Uint64())
		for range random.IntN(4) * random.IntN(300) {
			fmt.Fprintf(&log, "\tat a.B.c(B.java:%d)\n", random.Uint32())
		}
	}
	return log.Bytes()
}

func TestChunksAreWholeRecordsAndAddUpToTheFile(t *testing.T) {
	for seed := range uint64(4) {
		log := randomLog(seed, 3*ingest.MaxChunkBytes)
		plain, warnings := read(t, "a.log", log)
		zipped, _ := read(t, "b.txt", gzipped(log))
		var joined []byte
		for i, c := range plain {
			if c.Offset != int64(len(joined)) || c.Line != int64(bytes.Count(joined, []byte{'\n'}))+1 || c.Data[0] != '2' || len(c.Data) > ingest.MaxChunkBytes {
				t.Fatalf("seed %d: chunk %d is at offset %d, line %d, and starts with %q", seed, i, c.Offset, c.Line, c.Data[:10])
			}
			if c.Source != zipped[0].Source {
				t.Fatalf("seed %d: compression and renaming changed the source", seed)
			}
			joined = append(joined, c.Data...)
		}
		if !bytes.Equal(joined, log) || warnings != "" {
			t.Fatalf("seed %d: %d of %d bytes came through; warnings %q", seed, len(joined), len(log), warnings)
		}
	}
}

func TestBadFilesAreNamedWithTheirCause(t *testing.T) {
	const line = "2024-03-05 09:00:00,007 INFO a.B: c"
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(noise)
	zipped := gzipped(randomLog(1, 300<<10))
	check := func(content []byte, want string, usable bool) {
		t.Helper()
		chunks, warning := read(t, "f", content)
		if !strings.Contains(warning, want) || want == "" && warning != "" || usable != (len(chunks) > 0) {
			t.Errorf("got %q and %d chunks, want %q", warning, len(chunks), want)
		}
	}
	check(nil, ": the file is empty", false)
	check(gzipped(nil), ": the file is empty", false)
	check(noise, ": a binary file", false)
	check(make([]byte, 4096), ": a binary file", false)
	check(zipped[:5], "truncated or damaged gzip header", false)
	check(zipped[:2000], "truncated after line", true)
	check(zipped[:len(zipped)-500], "what came before was read", true)
	check([]byte(line+"\n"+line), ":2: the last line has no end", true)
	check([]byte(line+strings.Repeat("x", 2*ingest.MaxChunkBytes)+"\n"), "read in pieces (2 cuts)", true)
	check(append([]byte(strings.Repeat(line+"\n", 3)), make([]byte, 9000)...), "", true)
}

func TestYarnLogsOutputGivesTheSameSourcesAsTheFiles(t *testing.T) {
	const container, body = "container_1_0001_01_000001", "24/03/05 09:00:00 INFO a: one\n24/03/05 09:00:01 INFO a: two\n"
	direct, _ := read(t, container+"/stderr", []byte(body))
	for form, text := range map[string]string{
		"2.4": "\n\nContainer: " + container + " on h_1\n====\nLogType: stderr\nLogLength: 60\nLog Contents:\n" + body + "LogType: stdout\nLogLength: 2\nLog Contents:\nx\n",
		"2.7": "\nContainer: " + container + " on h_1\n====\nLogType:stderr\nLog Upload Time:x\nLogLength:60\nLog Contents:\n" + body + "End of LogType:stderr\n\nLogType:stdout\nLog Contents:\nxEnd of LogType:stdout\n",
		"3.x": "Container: " + container + " on h_1\nLogAggregationType: AGGREGATED\n====\nLogType:stderr\nLogLastModifiedTime:x\nLogLength:60\nLogContents:\n" + body + "End of LogType:stderr\n****\n",
	} {
		chunks, _ := read(t, "all.txt", []byte(text))
		found := false
		for _, c := range chunks {
			if c.Source == direct[0].Source {
				found = string(c.Data) == body && c.Offset == 0 && c.Line == 8 && c.Container == container
			}
		}
		if !found {
			t.Errorf("%s: stderr is not among %+v", form, chunks)
		}
	}
}

func TestFindListsEachFileOnce(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a"), []byte("abc"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(dir, filepath.Join(dir, "loop")); err != nil {
		t.Fatal(err)
	}
	var warnings []string
	files, size := ingest.Find([]string{dir, filepath.Join(dir, "a"), "missing"}, func(w string) { warnings = append(warnings, w) })
	if len(files) != 1 || size != 3 || fmt.Sprint(warnings) != "[missing: no such file or directory]" {
		t.Errorf("got %v, %d bytes, and %v", files, size, warnings)
	}
}
