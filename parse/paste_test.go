package parse

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"yarnscope/internal/model"
)

// meaning is what events say, without where and in which words.
func meaning(t *testing.T, text string) []string {
	t.Helper()
	found, batch := events(t, model.Chunk{}, text)
	messages := slices.Clone(batch.Problems)
	places := map[[2]uint64]bool{}
	for _, e := range found {
		if place := [2]uint64{uint64(e.Offset), e.Hash}; places[place] || model.LineHash(batch.Chunk.LineAt(e.Offset)) != e.Hash {
			t.Errorf("%q has no place of its own", e.Text)
		} else {
			places[place] = true
		}
		fields := strings.ReplaceAll(fmt.Sprint(e.Fields), ", vCores", ",vCores") // a row may end at that space
		messages = append(messages, fmt.Sprintln(e.Time.UTC(), e.Type, e.Origin, e.Application, e.Container, e.Node, e.Queue, e.User, e.State, e.Size, e.Used, fields))
	}
	return messages
}

func sameMeaning(t *testing.T, name, clean, changed string) {
	t.Helper()
	want, got := meaning(t, clean), meaning(t, changed)
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	if len(want) == 0 || same < max(len(got), len(want)) {
		t.Errorf("%s: after %d events, got %.500q, want %.500q", name, same, strings.Join(got[same:], ""), strings.Join(want[same:], ""))
	}
}

func eachLine(text string, change func(string) string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(change(trimEOL(line)) + "\n")
	}
	return out.String()
}

func quoted(text string) string {
	out, _ := json.Marshal(text)
	return string(out)
}

func TestAnRMLogMeansTheSameInAnyEnvelope(t *testing.T) {
	file, err := os.Open("../lab/recordings/story-stuck-in-accepted/rm.log.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	recorded, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	for _, prefix := range []string{
		"Mar  5 09:00:00 rm1 yarn[812]: ", "2024-03-05T09:00:00+0000 rm1 hadoop-yarn[812]: ", "Tue 2024-03-05 09:00:00 UTC rm1 yarn[8]: ",
		"2024-03-05T09:00:00.123456789Z ", "2024-03-05T09:00:00.123456789+01:00 stderr F ", "[pod/rm-0/rm] 2024-03-05T09:00:00.123456789Z ",
		"resourcemanager-1  | ", "\x1b[36mrm_1 |\x1b[0m ", "> > ", "    ", "[2024-03-05, 09:00:00 UTC] {spark_submit.py:523} INFO - ",
	} {
		sameMeaning(t, prefix, string(recorded), eachLine(string(recorded), func(line string) string { return prefix + line }))
	}
	for name, change := range map[string]func(string) string{
		"colour": func(line string) string {
			return strings.Replace(line, " INFO ", " \x1b[1;32mINFO\x1b[m ", 1) + "\x1b[K"
		},
		"json-file": func(line string) string {
			return `{"log":` + quoted(line+"\n") + `,"stream":"stderr","time":"2024-03-05T09:00:00.1Z"}`
		},
		"rsyslog":      func(line string) string { return "2024-03-05T09:00:00.123456+00:00 rm1 yarn " + line },
		"journal JSON": func(line string) string { return `{"_PID":"812","MESSAGE":` + quoted(line) + `}` },
	} {
		sameMeaning(t, name, string(recorded), eachLine(string(recorded), change))
	}
}

const sparkReport = `24/03/05 09:00:01 INFO Client: Application report for application_1700000000000_0007 (state: ACCEPTED)
24/03/05 09:00:01 INFO Client:
	 diagnostics: [Tue Mar 05 09:00:00 +0000 2024] Application is added to the scheduler and is not yet activated. Queue's AM resource limit exceeded.  Details : AM Partition = <DEFAULT_PARTITION>; AM Resource Request = <memory:2048, vCores:1>; Queue Resource Limit for AM = <memory:3072, vCores:1>; User AM Resource Limit of the queue = <memory:3072, vCores:1>; Queue AM Resource Usage = <memory:2048, vCores:1>;
	 queue: etl
	 user: ana
24/03/05 09:00:09 INFO Client: Application report for application_1700000000000_0007 (state: RUNNING)
`

func TestAPasteMeansTheSameHoweverItTravelled(t *testing.T) {
	lines, _ := json.Marshal(strings.Split(sparkReport, "\n"))
	for name, changed := range map[string]string{
		"a JSON string":  `{"log": ` + quoted(sparkReport) + "}\n",
		"escaped twice":  quoted(`{"log": `+quoted(sparkReport)+"}") + "\n",
		"a JSON array":   `{"id":3,"log":` + string(lines) + "}\n",
		"Python's repr":  "b'" + strings.NewReplacer("\n", `\n`, "\t", `\t`, "'", `\'`).Replace(sparkReport) + "'\n",
		"semicolons":     strings.ReplaceAll(sparkReport, "\n", " ; ") + "\n",
		"HTML":           html.EscapeString(sparkReport),
		"word processor": strings.NewReplacer("'", "\u2019", "AM resource", "AM\u00a0resource").Replace(sparkReport),
		"runs of spaces": strings.ReplaceAll(sparkReport, "Resource Limit", "Resource    Limit"),
		"another prefix": eachLine(sparkReport, func(line string) string { return strings.Replace(line, "24/03", "driver stderr => 24/03", 1) }),
	} {
		sameMeaning(t, name, sparkReport, changed)
	}
	for width := 60; width <= 200; width += 4 {
		sameMeaning(t, fmt.Sprint("cut at ", width), sparkReport, eachLine(sparkReport, func(line string) (rows string) {
			for ; len(line) > width; line = line[width:] {
				rows += line[:width] + "\n"
			}
			return rows + line
		}))
		sameMeaning(t, fmt.Sprint("wrapped at ", width), sparkReport, eachLine(sparkReport, func(line string) (rows string) {
			for len(line) > width {
				space := strings.LastIndexByte(line[:width], ' ')
				rows, line = rows+line[:space]+"\n", line[space+1:]
			}
			return rows + line
		}))
	}
}

func TestBackslashesAndNamesStayAsTheyAre(t *testing.T) {
	if e := one(t, `2024-03-05 09:00:00,007 INFO a: Accepted application application_1_0001 from user: CORP\nancy, in queue: q`); e.User != `CORP\nancy` {
		t.Errorf("got user %q", e.User)
	}
	name := `x\n2024-03-05 09:00:01\,007 INFO a: y`
	if e := one(t, "2024-03-05 09:00:00,007 INFO a: appId=application_1_0001,name="+name+",user=u,queue=q,state=FINISHED"); e.Type != "app_summary" {
		t.Errorf("got %+v", e)
	}
}

func FuzzLog(f *testing.F) {
	p := newParser(f)
	for _, pattern := range p.patterns {
		f.Add("24/03/05 09:00:01 INFO a.YarnLeafQueue: " + pattern.Example)
	}
	f.Add(sparkReport)
	f.Add("00/01/01 00:00:00 \r\r")
	f.Add(logAt("2024-10-27 02:50:00,000", "27 Oct 2025 02:55:00,000", "2024-10-27 02:10:00,000"))
	f.Add(`{"instant":{"epochSecond":1709629200},"level":"INFO","loggerName":"a","message":"Final app status: FAILED","thrown":{"message":"requestedMemory=2, maxMemory=1"}}`)
	f.Add("[Mon Jul 22 17:46:31 +0800 2019] Application is Activated,\n\nwaiting for resources to be assigned for AM\n" + logAt("2019-07-22 17:46:36"))
	f.Add("Final app status: FAILED, requestedMemory=2, maxMemory=1\n")
	f.Add("Will request 1 executor container \x9a\x9a\x9a\x9a\n, each with 1 core and 1 MB memory")
	f.Add(`rm | {"log":` + quoted(sparkReport) + "}\n")
	f.Fuzz(func(t *testing.T, text string) {
		chunk := &model.Chunk{Data: []byte(text), Line: 1, Offset: int64(len(text) % 3 / 2 * 7), Timezone: []string{"", "Europe/Berlin"}[len(text)%2]}
		chunk.After = p.LastTime(chunk)
		batch, err := p.Parse(chunk)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range batch.Events {
			if model.LineHash(model.FirstLine(chunk.Data[e.Offset-chunk.Offset:])) != e.Hash || e.Line < 1 || e.Line > int64(strings.Count(text, "\n")+1) || e.Text != strings.ToValidUTF8(e.Text, "") {
				t.Errorf("%+v is not where it says, or is not text", e)
			}
		}
	})
}

func TestALatin1EventIsLocatedInTheRawBytesAndReadAsUTF8(t *testing.T) {
	const first = "24/03/05 09:00:00 INFO a: caf\xe9 \xe9\xe9\n"
	const second = "24/03/05 09:00:01 INFO a: Will request 1 executor container, each with 1 core and 1 MB memory caf\xe9\n"
	e := one(t, first+second)
	if e.Offset != int64(len(first)) || e.Hash != model.LineHash([]byte(second)) || e.Length != int64(len(second)-1) {
		t.Errorf("misplaced: %+v", e)
	}
	if !strings.HasSuffix(e.Text, "café") {
		t.Errorf("got the text %q", e.Text)
	}
}

func TestALongTextIsCutBetweenCharacters(t *testing.T) {
	got := excerpt(strings.Repeat("€", maxTextBytes))
	if want := strings.Repeat("€", maxTextBytes/3) + " [8193 more bytes]"; got != want {
		t.Errorf("it ends in %q", got[len(got)-30:])
	}
}
