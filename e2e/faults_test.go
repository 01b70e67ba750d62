package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"yarnscope/internal/testing/storetest"
	"yarnscope/internal/testing/testkit"
)

// A writer logs numbered grants to two files, one rotated by renaming and one by copying and truncating.
type writer struct {
	dir                string
	random             *rand.Rand
	written, rotations int
}

func newWriter(t *testing.T) *writer {
	return &writer{dir: t.TempDir(), random: rand.New(rand.NewPCG(*seed, 0))}
}

func (w *writer) glob() string { return filepath.Join(w.dir, "*.log") }

func (w *writer) write(t *testing.T, count int) {
	var text strings.Builder
	for range count {
		w.written++
		fmt.Fprintf(&text, "%s INFO a.RMContainerImpl: container_1700000000000_%04d_01_%06d Container Transitioned from NEW to ALLOCATED\n",
			time.UnixMilli(1700000000000+int64(w.written)).UTC().Format("2006-01-02 15:04:05,000"), w.written/1000+1, w.written)
		if w.random.IntN(50) == 0 {
			text.WriteString("java.io.IOException\n\tat a.B.c(B.java:1)\n")
		}
	}
	renamed := w.random.IntN(2) == 0
	path := filepath.Join(w.dir, map[bool]string{true: "renamed.log", false: "copied.log"}[renamed])
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	testkit.Must(t, err)
	cut := w.random.IntN(text.Len()) // in the middle of a line
	for _, part := range []string{text.String()[:cut], text.String()[cut:]} {
		_, err = file.WriteString(part)
		testkit.Must(t, err)
		time.Sleep(time.Duration(w.random.IntN(20)) * time.Millisecond)
	}
	testkit.Must(t, file.Close())
	if w.random.IntN(8) > 0 {
		return
	}
	w.rotations++
	if rotated := fmt.Sprint(path, ".", w.rotations); renamed {
		testkit.Must(t, os.Rename(path, rotated))
	} else {
		content, err := os.ReadFile(path)
		testkit.Must(t, err)
		testkit.Write(t, rotated, string(content))
		testkit.Must(t, os.Truncate(path, 0))
	}
}

// awaitAll waits until the views hold each record that was written, once.
func (w *writer) awaitAll(t *testing.T, location string) {
	t.Helper()
	n := int64(w.written)
	awaitRows(t, location, "SELECT count(), uniqExact(container_id), sum(toInt64(splitByChar('_', container_id)[-1])) FROM events", fmt.Sprintf("%d,%d,%d", n, n, n*(n+1)/2))
	awaitRows(t, location, "SELECT count(), (SELECT count() FROM dead_letters), (SELECT count() FROM gaps) FROM allocations", fmt.Sprintf("%d,0,0", n))
}

func TestFaults(t *testing.T) {
	records, kills, brokers := 30_000, 1, 1
	if *soak {
		records, kills, brokers = 1_000_000, 50, 3
	}
	b, w, location, state := ownCluster(t, brokers), newWriter(t), filepath.Join(t.TempDir(), "store"), t.TempDir()
	newAgent := func() *process { return start(t, b.flags(t, "agent", "--state", state, w.glob())...) }
	newConsumer := func() *process { return start(t, b.flags(t, "consume", "--store", location)...) }
	agent, consumers := newAgent(), []*process{newConsumer(), newConsumer()}
	agent.awaitLog(t, "no file matches yet")

	// Faults come in a seeded order, while records are written at a pace that lasts through them all.
	faults := []func(random *rand.Rand){
		func(*rand.Rand) { agent.kill(); agent = newAgent() },
		func(random *rand.Rand) {
			i := random.IntN(len(consumers))
			consumers[i].kill()
			consumers[i] = newConsumer()
		},
		func(random *rand.Rand) { b.killLeader(t, random) },
		func(*rand.Rand) {
			eventually(t, "the engine runs", "<nil>", func() string { return fmt.Sprint(testkit.KillEngine(location)) })
		},
		func(*rand.Rand) { // a third consumer joins, or leaves
			if len(consumers) == 2 {
				consumers = append(consumers, newConsumer())
			} else {
				consumers[2].stop(t)
				consumers = consumers[:2]
			}
		},
	}
	var allowed atomic.Int64
	var writing sync.WaitGroup
	writing.Go(func() {
		for w.written < records && t.Context().Err() == nil {
			if int64(w.written) < allowed.Load() {
				w.write(t, min(records/kills/200, records-w.written))
			}
			time.Sleep(30 * time.Millisecond)
		}
	})
	random := rand.New(rand.NewPCG(*seed, 1))
	for round := range kills {
		for step, i := range random.Perm(len(faults)) {
			allowed.Store(int64(records * (round*len(faults) + step + 1) / (kills * len(faults))))
			// Some faults strike work in progress, and some a recovery from the one before.
			if random.IntN(3) > 0 {
				awaitProgress(t, consumers)
			}
			time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
			b.mend(t)
			faults[i](random)
		}
	}
	writing.Wait()
	// An engine that was just killed keeps its port while it dies, and a command that reaches it fails.
	eventually(t, "the store answers", "exit 0: up 1", func() string {
		return outcome(t, nil, "sql", "SELECT 1 AS up", "--format", "csv", "--store", location)
	})
	w.awaitAll(t, location)
	t.Logf("seed %d: %d records through %d rotations; agent, consumer, broker and engine each killed %d times, on %d brokers; rows before merging repeats: %s",
		*seed, w.written, w.rotations, kills, brokers, ask(t, location, "SELECT count() FROM event_log"))
	for _, p := range append(consumers, agent) {
		p.stop(t)
	}
}

// awaitProgress waits until some consumer stores something.
func awaitProgress(t *testing.T, consumers []*process) {
	since := float64(time.Now().Unix())
	eventually(t, "a consumer stores something", "true", func() string {
		progress := false
		for _, c := range consumers {
			c.awaitLog(t, "dependency=store")
			progress = progress || strings.Contains(c.log(), "consuming") && c.metric(t, "yarnscope_consumer_last_stored_timestamp_seconds") >= since
		}
		return fmt.Sprint(progress)
	})
}

// outage writes records all through an outage, and checks the error, the memory and what arrives afterwards.
func outage(t *testing.T, b *broker, location, logged string, stalled func(agent, consumer *process) *process, begin, end func()) {
	length, w := 6*time.Second, newWriter(t)
	if *soak {
		length = 3 * time.Minute
	}
	agent := start(t, b.flags(t, "agent", "--state", t.TempDir(), w.glob())...)
	consumer := start(t, b.flags(t, "consume", "--store", location)...)
	agent.awaitLog(t, "no file matches yet")
	consumer.awaitLog(t, "consuming")
	w.write(t, 1000)
	w.awaitAll(t, location)

	begin()
	victim := stalled(agent, consumer)
	var resident [2][2]float64 // of the agent and the consumer, in each half
	for half := range resident {
		for until := time.Now().Add(length / 2); time.Now().Before(until); time.Sleep(300 * time.Millisecond) {
			w.write(t, 1500)
		}
		victim.awaitLog(t, logged)
		resident[half] = [2]float64{agent.metric(t, "process_resident_memory_bytes") / (1 << 20), consumer.metric(t, "process_resident_memory_bytes") / (1 << 20)}
	}
	ready := victim.get(t, "/readyz")
	t.Logf("%d records in %s; resident MiB of the agent and consumer, halfway %.0f and at the end %.0f; /readyz: %.200s", w.written, length, resident[0], resident[1], ready)
	// Only the long form writes enough (about 50 MiB a half) for growth to show.
	if ready == "ok" || *soak && (resident[1][0] > resident[0][0]+16 || resident[1][1] > resident[0][1]+16) {
		t.Error("the outage must show in /readyz, and not in memory")
	}
	end()
	w.awaitAll(t, location)
}

func theAgent(agent, _ *process) *process       { return agent }
func theConsumer(_, consumer *process) *process { return consumer }

func TestOutageOfKafka(t *testing.T) {
	t.Parallel()
	b := own(t)
	outage(t, b, storetest.URL(t), "connection refused", theAgent, b.kill, func() { b.start(t) })
}

func TestOutageOfClickHouse(t *testing.T) {
	t.Parallel()
	server, err := url.Parse(storetest.URL(t))
	testkit.Must(t, err)
	proxy, address := storetest.NewProxy(t, nil), server.Host
	connect := func() {
		proxy.To(func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", address) })
	}
	connect()
	server.Host = proxy.Address
	outage(t, shared(t), server.String(), "will try again\" dependency=store", theConsumer, func() { proxy.To(nil) }, connect)
}

func TestOutageOfTheDisk(t *testing.T) {
	t.Parallel()
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=256m"); err != nil {
		t.Skipf("this needs the right to mount a small tmpfs: %v", err)
	}
	t.Cleanup(func() { testkit.Must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	ballast := filepath.Join(disk, "ballast")
	fill := func() {
		if err := os.WriteFile(ballast, make([]byte, 256<<20), 0o600); err == nil {
			t.Fatal("the disk is not full")
		}
	}
	outage(t, shared(t), filepath.Join(disk, "store"), "space", theConsumer, fill, func() { testkit.Must(t, os.Remove(ballast)) })
}
