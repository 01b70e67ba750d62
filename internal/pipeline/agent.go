package pipeline

import (
	"context"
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

// RunAgent ships files to a topic until ctx ends.
func RunAgent(ctx context.Context, options ingest.TailOptions, topic *kafka.Topic, monitor *telemetry.Monitor) error {
	return follow(ctx, options, monitor, outlet{
		dependency: Kafka,
		await: func(meanwhile func()) error {
			_, err := ensure(ctx, topic, monitor, meanwhile)
			return err
		},
		pack: func(chunks []*model.Chunk, warn func(string)) func(context.Context) error {
			messages := encode(chunks, warn)
			return func(grace context.Context) error { return write(grace, topic, messages) }
		},
	})
}

func write(ctx context.Context, topic *kafka.Topic, messages []kafka.Message) error {
	if len(messages) == 0 {
		return nil
	}
	err := topic.Write(ctx, messages)
	if err != nil {
		_, _ = topic.Ensure(ctx) // it may have been deleted; the write's error is the one to report
	}
	return err
}

// ShipSnapshots sends what an RM shows to a topic until ctx ends. While Kafka is down it does not poll.
func ShipSnapshots(ctx context.Context, poller *Poller, interval time.Duration, topic *kafka.Topic, monitor *telemetry.Monitor) error {
	sent := monitor.Counter("agent_sent_replies_total", "Replies of the RM that Kafka has acknowledged.")
	rejects := monitor.Counter("agent_rejected_replies_total", "Replies of the RM that could not be sent. The log names each.")
	if _, err := ensure(ctx, topic, monitor, func() {}); err != nil {
		return IgnoreStop(ctx, err)
	}
	return poller.Run(ctx, interval, monitor, func(chunks []*model.Chunk) error {
		messages := encode(chunks, func(message string) {
			rejects.Inc()
			monitor.Warn("not sent", "reason", message)
		})
		return monitor.Retry(ctx, Kafka, func() error {
			if err := write(ctx, topic, messages); err != nil {
				return err
			}
			sent.Add(float64(len(messages)))
			return nil
		})
	})
}

func encode(chunks []*model.Chunk, warn func(string)) (messages []kafka.Message) {
	for _, chunk := range chunks {
		key, value := ingest.Encode(chunk)
		if len(value) > kafka.MaxMessageBytes { // only a document can be
			warn(fmt.Sprintf("%s: %d bytes when compressed is too large for one message", chunk.Path, len(value)))
			continue
		}
		messages = append(messages, kafka.Message{Key: key, Value: value})
	}
	return messages
}

// IgnoreStop drops the error of work that was asked to stop.
func IgnoreStop(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	return nil
}
