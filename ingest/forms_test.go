package ingest_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"yarnscope/ingest"
	"yarnscope/internal/model"
	"yarnscope/internal/pipeline"
	"yarnscope/parse"
)

// A file is a name and its content.
type file struct{ name, content string }

// folderOf writes files to a new folder, and makes that the current one.
func folderOf(t *testing.T, files ...file) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, f := range files {
		if err := os.MkdirAll(filepath.Dir(f.name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(f.name, []byte(f.content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// outcome reads and parses paths. It returns a line for each event, then one for each warning.
func outcome(t *testing.T, stdin string, paths ...string) string {
	t.Helper()
	dialect, err := pipeline.NewDialect()
	if err != nil {
		t.Fatal(err)
	}
	parser, _ := parse.New() // NewDialect has made one
	var lines, warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	reader := ingest.Reader{Dialect: dialect, Given: paths, Stdin: strings.NewReader(stdin), Warn: warn}
	reader.Emit = func(chunk *model.Chunk) error {
		batch, err := parser.Parse(chunk)
		warnings = append(warnings, batch.Problems...)
		for _, e := range batch.Events {
			switch place := fmt.Sprintf("%s:%d ", chunk.Path, e.Line); e.Origin {
			case model.OriginMarker:
			case model.OriginConfig:
				lines = append(lines, place+e.Text)
			default:
				lines = append(lines, strings.Join(strings.Fields(place+e.Type+" "+e.Name+" "+e.Application), " "))
			}
		}
		return err
	}
	files, _ := ingest.Find(paths, warn)
	if err := reader.Read(t.Context(), files...); err != nil {
		t.Fatal(err)
	}
	return strings.Join(slices.Concat(lines, warnings), "\n")
}

// expect checks an outcome line by line. A wanted line that ends in … need only begin the line.
func expect(t *testing.T, got string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(strings.Split(got, "\n"), want, func(line, wanted string) bool {
		start, isCut := strings.CutSuffix(wanted, "…")
		return line == wanted || isCut && strings.HasPrefix(line, start)
	}) {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func tarOf(files ...file) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, f := range files {
		_ = archive.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.content))})
		_, _ = io.WriteString(archive, f.content)
	}
	_ = archive.Close()
	return out.String()
}

func zipOf(files ...file) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		w, _ := archive.Create(f.name)
		_, _ = io.WriteString(w, f.content)
	}
	_ = archive.Close()
	return out.String()
}

func gzipOf(text string) string { return string(gzipped([]byte(text))) }

func zstdOf(text string) string {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	return string(encoder.EncodeAll([]byte(text), nil))
}

func xzOf(text string) string {
	var out bytes.Buffer
	w, _ := xz.WriterConfig{DictCap: 4096}.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

const amLog = "24/03/05 09:00:00 INFO a: starting\n24/03/05 09:00:01 INFO a: REQUESTED: café_0\n"

// amLogInBzip2 is written out because Go has no bzip2 writer.
func amLogInBzip2() string {
	data, _ := base64.StdEncoding.DecodeString("QlpoOTFBWSZTWdY4YloAAA9flAAQQAD+MAchvgCpoRwAACAIACAAVESbIQ0ZDRppkyekEqnqeoB6hoDEAC71lCtiIMMQnmBgYWRhC0QIuSVwmEHxeMEQiDBwlIyCZpfYbCRne/4u5IpwoSGscMS0")
	return string(data)
}

func TestEveryEncodingAndCompressionGivesTheCleanResult(t *testing.T) {
	for text, want := range map[string]string{
		amLog: ":2 ask café",
		"<?xml version=\"1.0\" encoding=\"windows-1252\"?>\n<allocations><!-- € -->\n<queue name=\"café\"/></allocations>\n": ":2 allocations =\nNAME:3 root.café: queue =",
		"# réglages\nspark.yarn.queue café\n": ":2 spark.yarn.queue = café",
	} {
		in := func(e encoding.Encoding) string {
			encoded, _ := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
		forms := map[string]string{
			"crlf": in(unicode.UTF8), "cr": strings.ReplaceAll(text, "\n", "\r"), "bom": in(unicode.UTF8BOM), "latin": in(charmap.Windows1252),
			"powershell": in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), "utf32": in(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
			"unmarked": in(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
			"gzip":     gzipOf(text), "zstd": zstdOf(text), "xz": xzOf(text), "twice": gzipOf(zstdOf(in(unicode.UTF8BOM))),
		}
		if text == amLog {
			forms["bzip2"] = amLogInBzip2()
		}
		for name, content := range forms {
			folderOf(t, file{name, content})
			for path, shown := range map[string]string{name: name, "-": "stdin"} {
				if got := outcome(t, content, path); got != shown+strings.ReplaceAll(want, "NAME", shown) {
					t.Errorf("%s as %s: got %q", name, path, got)
				}
			}
		}
	}
}

func TestArchivesAreReadByMember(t *testing.T) {
	files := []file{
		{"./logs/container_1_0007_01_000001/stderr.1.gz", gzipOf(amLog)},
		{"__MACOSX/logs/._stderr", "\x00\x05\x16\x07"}, {"logs/.DS_Store", "\x00\x00\x00\x01Bud1"},
		{`..\inner.zip`, zipOf(file{"am.log", amLog})},
		{"job.jar", zipOf(file{"META-INF/MANIFEST.MF", "x"})},
	}
	for _, archive := range []string{zipOf(files...), tarOf(files...), gzipOf(tarOf(files...)), zstdOf(zipOf(files...))} {
		folderOf(t, file{"bundle", archive})
		for path, name := range map[string]string{".": "bundle", "-": "stdin"} {
			expect(t, outcome(t, archive, path),
				name+"/logs/container_1_0007_01_000001/stderr.1.gz:2 ask café application_1_0007",
				name+"/inner.zip/am.log:2 ask café", name+"/job.jar: a Java archive…")
		}
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	check := func(content string, want ...string) {
		t.Helper()
		expect(t, outcome(t, content, "-"), want...)
	}
	check("7z\xbc\xaf\x27\x1c\x00\x04", "stdin: a 7z archive…")
	check("Rar!\x1a\x07\x01\x00", "stdin: a rar archive…")
	check(gzipOf("\xd1\x11\xd3\x68\x91\xb5\xd7\xb6\x39\xdf"), "stdin: aggregated logs in Hadoop's TFile format, which is not read; give the output of: yarn logs…")
	check(zipOf(), "stdin: the archive is empty")
	check(zipOf(file{"a", amLog})[:100], "stdin: a truncated or damaged zip archive…")
	check(tarOf(file{"a", amLog}, file{"b", amLog})[:1100], "stdin/a:2 ask café", "stdin: a truncated or damaged tar archive…")
	locked := []byte(zipOf(file{"a", amLog}))
	locked[bytes.Index(locked, []byte("PK\x01\x02"))+8] |= 1
	check(string(locked), "stdin/a: it is encrypted…")

	deep := amLog
	for range 8 {
		deep = gzipOf(deep)
	}
	check(deep, "stdin:2 ask café")
	check(gzipOf(deep), "stdin: archives and compression are nested more than 8 deep…")
	// What follows the end of a tar archive is read and passed over, so this costs no parsing.
	check(zstdOf(tarOf(file{"a", amLog}))+strings.Repeat(zstdOf(strings.Repeat("\x00", 1<<20)), 200),
		"stdin/a:2 ask café", "stdin: it expands to more than 1000 times its size…")
}

func TestZoneRulesMatchAnyRunOfAPath(t *testing.T) {
	for glob, want := range map[string]bool{
		"stderr": true, "std*": true, "userlogs": true, "userlogs/": true, "./b.zip/userlogs/*/stderr": true, "container_*": true, "b.zip/**": true,
		"err": false, "rm.log": false, "userlogs/stderr": false,
	} {
		for _, path := range []string{"b.zip/userlogs/container_1/stderr", "/tmp/b.zip/userlogs/container_1/stderr", "../b.zip/userlogs/container_1/stderr"} {
			if got := (ingest.ZoneRule{Glob: glob}).Matches(path); got != want {
				t.Errorf("%s on %s: got %v", glob, path, got)
			}
		}
	}
	for _, path := range []string{"/var/log/am.log", "../am.log"} {
		if !(ingest.ZoneRule{Glob: path}).Matches(path) {
			t.Errorf("%s does not match itself", path)
		}
	}
}

// FuzzArchives holds that any input gives chunks or a warning that names it.
func FuzzArchives(f *testing.F) {
	inner := file{"a/rm.log.gz", gzipOf(amLog)}
	for _, seed := range []string{zipOf(inner), tarOf(inner), gzipOf(tarOf(file{"z", zipOf(inner)})), zstdOf(amLog), xzOf(amLog), amLogInBzip2()} {
		f.Add(seed)
	}
	dialect, err := pipeline.NewDialect()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, content string) {
		var told []string
		reader := ingest.Reader{
			Dialect: dialect, Stdin: strings.NewReader(content),
			Emit: func(chunk *model.Chunk) error { told = append(told, chunk.Path); return nil },
			Warn: func(message string) { told = append(told, message) },
		}
		if err := reader.Read(t.Context(), "-"); err != nil || len(told) == 0 && !strings.HasPrefix(content, "Container: ") {
			t.Fatalf("got %v and %q", err, told)
		}
		for _, text := range told {
			if !strings.HasPrefix(text, "stdin") {
				t.Errorf("%q is not placed in the input", text)
			}
		}
	})
}
