package parse

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"yarnscope/internal/model"
)

func newParser(t testing.TB) *Parser {
	t.Helper()
	p, err := New()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// events parses text, leaving out the markers.
func events(t *testing.T, chunk model.Chunk, text string) ([]model.Event, model.Batch) {
	t.Helper()
	chunk.Data, chunk.Line, chunk.Document = []byte(text), max(chunk.Line, 1), IsDocument([]byte(text))
	batch, err := newParser(t).Parse(&chunk)
	if err != nil {
		t.Fatal(err)
	}
	var found []model.Event
	for _, e := range batch.Events {
		if e.Origin != model.OriginMarker {
			found = append(found, e)
		}
	}
	return found, batch
}

func one(t *testing.T, text string) model.Event {
	t.Helper()
	found, _ := events(t, model.Chunk{}, text)
	if len(found) != 1 {
		t.Fatalf("%d events in %q, want 1", len(found), text)
	}
	return found[0]
}

func TestEachExampleIsMatchedByItsOwnPattern(t *testing.T) {
	p := newParser(t)
	for _, want := range p.patterns {
		message, _, _ := strings.Cut(want.Example, "\n")
		got, found := p.match("", message, want.Example)
		if got != want {
			t.Errorf("%q is matched by %+v, not by %q", want.Example, got, want.Match)
			continue
		}
		if err := p.fill(new(model.Event), got, found, message); err != nil {
			t.Errorf("%q: %v", want.Example, err)
		}
		if len(want.literals[0]) < 3 {
			t.Errorf("%q has no literal text, so it would be tried on every line", want.Match)
		}
	}
}

func TestEveryTypeAndReasonIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../docs/events.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range newParser(t).patterns {
		names := []string{p.Type}
		if p.Type == "diagnostic" {
			names = append(names, p.Set["state"])
		}
		for _, name := range names {
			if !strings.Contains(string(manual), "`"+name+"`") {
				t.Errorf("docs/events.md does not list %s", name)
			}
		}
	}
}

func TestLayouts(t *testing.T) {
	p := newParser(t)
	for _, l := range p.layouts {
		h, ok := p.header(l.Example)
		if !ok || h.message != "message" || strings.Contains(l.Example, "Logger") && !strings.HasSuffix(h.logger, "Logger") {
			t.Errorf("%s: got %+v", l.Name, h)
		}
	}
	for _, line := range []string{"\tat a.B.c(B.java:1)", "capacity = 1.0", "java.io.IOException: 2024-03-05 09:00:00,007 INFO a: b", `{"a": 1}`, ""} {
		if p.StartsRecord([]byte(line)) {
			t.Errorf("%q starts a record", line)
		}
	}
}

func TestTimes(t *testing.T) {
	check := func(zone, line, want string) {
		t.Helper()
		found, _ := events(t, model.Chunk{Timezone: zone}, line)
		if len(found) != 1 || found[0].Time.UTC().Format(time.RFC3339Nano) != want {
			t.Errorf("%q in %s: got %v, want %s", line, zone, found, want)
		}
	}
	const message = "AM registration appattempt_1_0001_000001"
	check("UTC", "2024-03-05 09:00:00,007 INFO a: "+message, "2024-03-05T09:00:00.007Z")
	check("Asia/Tokyo", "24/03/05 09:00:00 INFO a: "+message, "2024-03-05T00:00:00Z")
	check("Asia/Tokyo", "2024-03-05T09:00:00.5+01:00 INFO a: "+message, "2024-03-05T08:00:00.5Z")
	check("Asia/Tokyo", `{"ts":"2024-03-05T09:00:00.007Z","level":"INFO","msg":"`+message+`","logger":"a"}`, "2024-03-05T09:00:00.007Z")
	check("UTC", "[Tue Mar 05 09:00:00 +0800 2024] Application is Activated, waiting for resources to be assigned for AM.", "2024-03-05T01:00:00Z")
}

func TestCaptures(t *testing.T) {
	grant := one(t, "2024-03-05 09:00:00,007 INFO a: Assigned container container_e17_1700_0042_02_000009 of capacity "+
		"<memory:1536, max memory:9223372036854775807, vCores:1, max vCores:2147483647> on host h:1, which has 9 containers, "+
		"<memory:4096, vCores:25, yarn.io/gpu: 2> used and <memory:0, vCores:-17> available after allocation\r\n")
	got := []any{grant.Application, grant.Attempt, grant.Node, grant.Size, grant.Free.VCores}
	want := []any{"application_1700_0042", uint32(2), "h:1", model.Amount{MemoryMB: model.Some(1536), VCores: model.Some(1)}, model.Some(-17)}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if old := one(t, "maxContainerCapability: 8192"); old.Size.MemoryMB != model.Some(8192) || old.Size.VCores.Known {
		t.Errorf("a bare number gives %+v: its vcores are unknown, not zero", old.Size)
	}
	dump := one(t, "2024-03-05 09:00:00,007 INFO a.LeafQueue: Initializing q\r\nasboluteCapacity = 1.0E-4 [= x * y ]\r\nusedCapacity = 0.5\r\n"+
		"effectiveMinResource=<memory:0, vCores:0>\r\n , effectiveMaxResource=<memory:8, vCores:1>\r\n")
	if want := "map[absoluteCapacity:1.0E-4 effectiveMaxResource:<memory:8, vCores:1> effectiveMinResource:<memory:0, vCores:0>]"; fmt.Sprint(dump.Fields) != want {
		t.Errorf("got %v, want %s", dump.Fields, want)
	}
	if spark := one(t, "Required executor memory (8192+819 MB) is above the max threshold (8192 MB) of this cluster!"); spark.Size.MemoryMB.Value != 9011 {
		t.Errorf("Spark's parts add up to %v", spark.Size.MemoryMB)
	}
}

func TestAStackTraceBelongsToItsRecord(t *testing.T) {
	found, batch := events(t, model.Chunk{Offset: 1000, Line: 50}, "2024-03-05 09:00:00,007 WARN a: Invalid resource ask by application appattempt_1_0002_000001\n"+
		"x.InvalidResourceRequestException: requestedMemory=9000, maxMemory=8192\n\tat a.B.c(B.java:1)\n")
	if batch.Records != 1 || len(found) != 2 {
		t.Fatalf("%d records and %d events, want 1 and 2", batch.Records, len(found))
	}
	if e := found[1]; e.Application != "application_1_0002" || e.Origin != "rm" || e.Line != 51 || !e.Time.Equal(found[0].Time) || model.LineHash(batch.Chunk.LineAt(e.Offset)) != e.Hash {
		t.Errorf("got %+v", e)
	}
}

func TestUnreadableLinesAreNamed(t *testing.T) {
	found, batch := events(t, model.Chunk{Path: "rm.log"}, "2024-13-05 09:00:00,007 INFO a: fine\n"+
		"2024-03-05 09:00:00,007 INFO a: Will request 99999999999999999999 executor containers, each with 1 cores and 1 MB memory\n")
	want := []string{`rm.log:1: "2024-13-05 09:00:00,007" is not a valid time`, `rm.log:2: count of ask: "99999999999999999999" is not a 64-bit number`}
	if len(found) != 0 || !reflect.DeepEqual(batch.Problems, want) {
		t.Errorf("got %v and %q", found, batch.Problems)
	}
}

func TestThePathNamesAnAMsApplicationOnly(t *testing.T) {
	chunk := model.Chunk{Path: "tickets/application_1_0009/out.log"}
	found, _ := events(t, chunk, "INFO a: REQUESTED: web_0\nINFO a: Added node h:1 clusterResource: <memory:1, vCores:1>\n")
	if found[0].Application != "application_1_0009" || found[1].Application != "" {
		t.Errorf("got %q and %q", found[0].Application, found[1].Application)
	}
	if container, name := ContainerLog("/x/application_1_0009/container_e1_1_0009_01_000001/syslog.2.gz"); container != "container_e1_1_0009_01_000001" || name != "syslog" {
		t.Errorf("got %q and %q", container, name)
	}
}

func TestConfiguration(t *testing.T) {
	check := func(text string, want ...string) {
		t.Helper()
		found, _ := events(t, model.Chunk{}, text)
		var got []string
		for _, e := range found {
			got = append(got, fmt.Sprintf("%d %s %s %s=%s", e.Line, e.Fields["file"], e.Queue, e.Name, e.Fields["value"]))
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
	check(`<?xml version="1.0" encoding="ISO-8859-1"?>
<configuration>
 <!-- <property><name>yarn.scheduler.minimum-allocation-mb</name><value>1</value></property> -->
 <property>
  <name> yarn.scheduler.capacity.root.a.b.accessible-node-labels.gpu.capacity </name><value> 5 </value>
 </property>
 <property><name>yarn.scheduler.configuration.zk-auth</name><value>hunter2</value></property>
 <property name="yarn.scheduler.maximum-allocation-mb" value="4096"/>
</configuration>`,
		"5 capacity-scheduler.xml root.a.b yarn.scheduler.capacity.root.a.b.accessible-node-labels.gpu.capacity=5",
		"8 yarn-site.xml  yarn.scheduler.maximum-allocation-mb=4096")
	check("<allocations>\n<queue name=\"root\"><pool name=\"a\">\n<weight>2</weight></pool></queue>\n<user name=\"ana\"><maxRunningApps>1</maxRunningApps></user></allocations>",
		"1 fair-scheduler.xml  allocations=", "2 fair-scheduler.xml root queue=", "2 fair-scheduler.xml root.a queue=",
		"3 fair-scheduler.xml root.a weight=2", "4 fair-scheduler.xml  user.ana.maxRunningApps=1")
	check("My settings:\n# a comment\nyarn.scheduler.maximum-allocation-vcores = 16\nspark.executor.memory  4g\nfs.s3a.secret.key=x\n",
		"3 yarn-site.xml  yarn.scheduler.maximum-allocation-vcores=16", "4 application  spark.executor.memory=4g")
}

func TestMalformedXML(t *testing.T) {
	for text, want := range map[string]string{
		"<configuration>\n<property>\n</configuration>": "f.xml:3: malformed XML: element <property> closed by </configuration>",
		"<allocations>\n<queue name=\"a\">":             "f.xml:2: malformed XML: unexpected EOF",
		`<?xml version="1.0"?><project/>`:               "f.xml:1: <project> is neither a Hadoop <configuration> nor FairScheduler <allocations>",
		strings.Repeat("<allocations>", 200):            "f.xml:1: elements are nested more than 100 deep",
	} {
		if _, err := newParser(t).Parse(&model.Chunk{Path: "f.xml", Document: true, Data: []byte(text)}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
