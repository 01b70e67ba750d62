package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"yarnscope/ingest"
	"yarnscope/ingest/kafka"
	"yarnscope/internal/model"
	"yarnscope/internal/telemetry"
)

// The dependencies whose health the long-running commands report.
const (
	Kafka      = "kafka"
	Store      = "store"
	checkpoint = "checkpoint"
)

const (
	pollInterval = 200 * time.Millisecond
	scanInterval = time.Second
	// saveInterval bounds both the writes of the checkpoint and what is sent again after a crash.
	saveInterval = time.Second
	// finishTime is how long work under way may go on after a request to stop.
	finishTime = 5 * time.Second
)

// finishing returns a context that ends finishTime after ctx does.
func finishing(ctx context.Context) (context.Context, context.CancelFunc) {
	grace, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(finishTime, cancel) })
	return grace, func() { stop(); cancel() }
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// ensure waits until the topic exists. Wrong credentials at start-up are a mistake to report, not an outage to sit out.
func ensure(ctx context.Context, topic *kafka.Topic, monitor *telemetry.Monitor, meanwhile func()) (partitions []int, err error) {
	err = monitor.Retry(ctx, Kafka, func() error {
		meanwhile()
		if partitions, err = topic.Ensure(ctx); kafka.IsRefusal(err) {
			return telemetry.Permanent(err)
		}
		return err
	})
	return partitions, err
}

// RunAgent ships files to a topic until ctx ends. While Kafka is down it reads nothing more, so the
// files themselves are the queue, but it goes on opening new ones so that their deletion loses nothing.
func RunAgent(ctx context.Context, options ingest.TailOptions, topic *kafka.Topic, monitor *telemetry.Monitor) (err error) {
	var (
		sentBytes = monitor.Counter("agent_sent_bytes_total", "Bytes of log that Kafka has acknowledged, before compression.")
		sent      = monitor.Counter("agent_sent_messages_total", "Messages that Kafka has acknowledged, heartbeats included.")
		rejects   = monitor.Counter("agent_rejects_total", "Files, or parts of one, that could not be sent. The log names each.")
		files     = monitor.Gauge("agent_files", "Files being followed.")
		lag       = monitor.Gauge("agent_lag_bytes", "Bytes in followed files that have not been read.")
		lastSent  = monitor.Gauge("agent_last_sent_timestamp_seconds", "When Kafka last acknowledged a message.")
	)
	options.Warn = func(message string) {
		rejects.Inc()
		monitor.Warn("not sent", "reason", message)
	}
	tail, err := ingest.NewTail(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tail.Close()) }()
	if err := tail.Scan(time.Now()); err != nil {
		return err
	}
	if count, _ := tail.Backlog(); count == 0 {
		monitor.Warn("no file matches yet", "globs", options.Globs)
	}

	var scannedAt, savedAt time.Time
	scan := func() {
		if time.Since(scannedAt) >= scanInterval {
			monitor.Report(checkpoint, tail.Scan(time.Now()))
			count, bytes := tail.Backlog()
			files.Set(float64(count))
			lag.Set(float64(bytes))
			scannedAt = time.Now()
		}
	}
	if _, err := ensure(ctx, topic, monitor, scan); err != nil {
		return IgnoreStop(ctx, err)
	}
	grace, cancel := finishing(ctx)
	defer cancel()
	for ctx.Err() == nil {
		scan()
		messages, bytes := encode(tail.Collect(time.Now()), options.Warn)
		if len(messages) > 0 {
			err := monitor.Retry(ctx, Kafka, func() error {
				scan()
				err := topic.Write(grace, messages)
				if err != nil {
					_, _ = topic.Ensure(ctx) // it may have been deleted; the write's error is the one to report
				}
				return err
			})
			if err != nil {
				monitor.Info("stopped with messages unacknowledged; they will be sent again")
				return nil
			}
			sent.Add(float64(len(messages)))
			sentBytes.Add(float64(bytes))
			lastSent.SetToCurrentTime()
		}
		if time.Since(savedAt) >= saveInterval {
			monitor.Report(checkpoint, tail.Save())
			savedAt = time.Now()
		}
		if bytes < ingest.MaxChunkBytes/2 {
			pause(ctx, pollInterval)
		}
	}
	return tail.Save()
}

// ShipSnapshots sends what an RM shows to a topic until ctx ends. While Kafka is down it does not poll.
func ShipSnapshots(ctx context.Context, poller *Poller, interval time.Duration, topic *kafka.Topic, monitor *telemetry.Monitor) error {
	sent := monitor.Counter("agent_sent_replies_total", "Replies of the RM that Kafka has acknowledged.")
	rejects := monitor.Counter("agent_rejected_replies_total", "Replies of the RM that could not be sent. The log names each.")
	if _, err := ensure(ctx, topic, monitor, func() {}); err != nil {
		return IgnoreStop(ctx, err)
	}
	return poller.Run(ctx, interval, monitor, func(chunks []*model.Chunk) error {
		messages, _ := encode(chunks, func(message string) {
			rejects.Inc()
			monitor.Warn("not sent", "reason", message)
		})
		return monitor.Retry(ctx, Kafka, func() error {
			if err := topic.Write(ctx, messages); err != nil {
				_, _ = topic.Ensure(ctx) // it may have been deleted; the write's error is the one to report
				return err
			}
			sent.Add(float64(len(messages)))
			return nil
		})
	})
}

func encode(chunks []*model.Chunk, warn func(string)) (messages []kafka.Message, bytes int) {
	for _, chunk := range chunks {
		key, value := ingest.Encode(chunk)
		if len(value) > kafka.MaxMessageBytes { // only a document can be
			warn(fmt.Sprintf("%s: %d bytes when compressed is too large for one message", chunk.Path, len(value)))
			continue
		}
		messages, bytes = append(messages, kafka.Message{Key: key, Value: value}), bytes+len(chunk.Data)
	}
	return messages, bytes
}

// IgnoreStop drops the error of work that was asked to stop.
func IgnoreStop(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	return nil
}
