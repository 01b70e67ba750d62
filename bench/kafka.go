package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"yarnscope/ingest/kafka"
)

// shipped is how much log goes through Kafka in each run.
const shipped = 5e8

// A broker is Apache Kafka, for one benchmark.
type broker struct {
	*process
	*bench
	address string
	topics  int
}

func startBroker(b *bench) *broker {
	k := &broker{bench: b, address: freeAddress(b)}
	_, port, _ := net.SplitHostPort(k.address)
	k.process = start(b, "", "scripts/kafka/run.sh", port)
	return k
}

// newTopic waits until the broker has made one, and returns its name and a count of its messages.
func (k *broker) newTopic() (name string, messages func() int64) {
	k.topics++
	name = fmt.Sprint("bench", k.topics)
	topic := got(kafka.Open(kafka.Options{Brokers: []string{k.address}, Topic: name, Partitions: 6}))
	var partitions []int
	k.until(func() bool {
		var err error
		partitions, err = topic.Ensure(k.bench)
		return err == nil
	})
	return name, func() (count int64) {
		for _, partition := range partitions {
			_, end, _ := topic.Range(k.bench, partition) // it is asked again
			count += end
		}
		return count
	}
}

// ship runs an agent until Kafka has acknowledged all of a file or folder, and gives seconds and peak MiB.
func (k *broker) ship(topic, path string) []float64 {
	address, size := freeAddress(k.bench), float64(sizeOf(path))
	agent := start(k.bench, "", yarnscope, "agent", "--brokers", k.address, "--topic", topic, "--state", k.folder(), "--timezone", "UTC", "--listen", address, path)
	defer agent.stop()
	return []float64{agent.until(func() bool { return metric(k.bench, address, "agent_sent_bytes_total") >= size }), agent.peakMiB()}
}

// rsyslogConfiguration gives it what the agent has: batches, zstd, and acknowledgement by all replicas.
const rsyslogConfiguration = `global(workDirectory=%q maxMessageSize="64k")
main_queue(queue.size="200000" queue.dequeueBatchSize="4096")
module(load="imfile")
module(load="omkafka")
template(name="line" type="string" string="%%msg%%")
input(type="imfile" file=%q tag="rm")
action(type="omkafka" broker=[%q] topic=%q template="line" partitions.auto="on" resubmitOnFailure="on" topicConfParam=["request.required.acks=all"]
       confParam=["compression.codec=zstd", "linger.ms=50", "queue.buffering.max.messages=5000000"])
`

func shipping(b *bench) {
	k, log := startBroker(b), got(filepath.Abs(b.repeated(emr, shipped)))
	defer k.stop()
	lines := int64(0)
	for line := range bytes.Lines(got(os.ReadFile(log))) {
		if len(line) > 1 { // imfile sends no empty line
			lines++
		}
	}
	m := medians(func() []float64 {
		topic, _ := k.newTopic()
		return k.ship(topic, log)
	}, func() []float64 {
		work := b.folder()
		topic, messages := k.newTopic()
		file := writeText(filepath.Join(work, "rsyslog.conf"), fmt.Sprintf(rsyslogConfiguration, work, log, k.address, topic))
		peer := start(b, "", "rsyslogd", "-n", "-i", "NONE", "-f", file)
		defer peer.stop()
		return []float64{peer.until(func() bool { return messages() >= lines })}
	})
	megabytes := float64(sizeOf(log)) / 1e6
	report("`agent`, file to Kafka", megabytes/m[0], "rsyslog", megabytes/m[2], "MB/s", target{atLeast: 2})

	many, text := b.folder(), readGzip(filepath.Join(*corpus, emr))
	for i := range 1000 {
		writeFile(filepath.Join(many, fmt.Sprint(i, ".log")), func(out *bufio.Writer) {
			_, _ = fmt.Fprintf(out, "2019-04-21 16:18:09,640 INFO a.B: log %d\n%s", i, text[:bytes.LastIndexByte(text[:200_000], '\n')+1])
		})
	}
	m = medians(func() []float64 {
		topic, _ := k.newTopic()
		return k.ship(topic, many)
	})
	report("`agent`'s peak memory on 1,000 files", m[1], "the limit", 64, "MiB", target{atMost: 1})
}

func wholePipeline(b *bench) {
	k, log := startBroker(b), b.repeated(emr, shipped)
	defer k.stop()
	size := float64(sizeOf(log))
	m := medians(func() []float64 {
		topic, _ := k.newTopic()
		address := freeAddress(b)
		consumer := start(b, "", yarnscope, "consume", "--brokers", k.address, "--topic", topic, "--group", topic, "--store", b.folder(), "--timezone", "UTC", "--listen", address)
		defer consumer.stop()
		k.ship(topic, log)
		return []float64{consumer.until(func() bool { return metric(b, address, "consumer_bytes_total") >= size })}
	}, func() []float64 {
		return []float64{start(b, "", yarnscope, "load", "--store", b.folder(), log).seconds()}
	})
	report("`agent`, Kafka, `consume` and ClickHouse", m[0], "`load`", m[1], "s", target{atMost: 3})
}
