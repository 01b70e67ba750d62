package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	kafkago "github.com/segmentio/kafka-go"
)

const (
	fetchBytes = 1 << 20
	fetchWait  = 500 * time.Millisecond
)

// A Batch is what one fetch brought from one partition.
type Batch struct {
	Partition int
	Messages  []Message
	// Missing messages, from the offset that was asked for on, were deleted before they could be read.
	Missing int64
	// Rewound is set if the offset asked for was past the end, as when the topic has been created anew.
	Rewound bool
	From    int64
	Next    int64 // the offset to ask for, and to commit once the batch is stored
	Lag     int64 // how many messages follow
}

// Fetch reads from an offset, waiting briefly if there is nothing yet. kafka-go's Reader passes
// over deleted messages in silence and stalls past the end; here both are reported.
func (t *Topic) Fetch(ctx context.Context, partition int, offset int64) (Batch, error) {
	batch := Batch{Partition: partition, From: offset, Next: offset}
	response, err := t.client.Fetch(ctx, &kafkago.FetchRequest{
		Topic: t.options.Topic, Partition: partition, Offset: offset, MinBytes: 1, MaxBytes: fetchBytes, MaxWait: fetchWait,
	})
	if err == nil {
		err = response.Error
	}
	if errors.Is(err, kafkago.OffsetOutOfRange) {
		first, end, err := t.Range(ctx, partition)
		if err == nil && (offset < first || offset > end) {
			batch.Next, batch.Missing, batch.Rewound, batch.Lag = first, max(first-offset, 0), offset > end, end-first
		}
		return batch, err
	}
	if err == nil {
		err = batch.read(response.Records)
		batch.Lag = max(response.HighWatermark-batch.Next, 0)
	}
	return batch, t.describe(fmt.Sprintf("read partition %d of", partition), err)
}

func (b *Batch) read(records kafkago.RecordReader) error {
	for {
		record, err := records.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		message := Message{Offset: record.Offset}
		if message.Key, err = take(record.Key); err != nil {
			return err
		}
		if message.Value, err = take(record.Value); err != nil {
			return err
		}
		if message.Offset >= b.Next { // a compressed batch comes whole
			b.Messages, b.Next = append(b.Messages, message), message.Offset+1
		}
	}
}

func take(bytes kafkago.Bytes) ([]byte, error) {
	if bytes == nil {
		return nil, nil
	}
	defer bytes.Close()
	return kafkago.ReadAll(bytes)
}

// Range returns a partition's first offset, and the one after its last.
func (t *Topic) Range(ctx context.Context, partition int) (first, end int64, err error) {
	response, err := t.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{Topics: map[string][]kafkago.OffsetRequest{
		t.options.Topic: {kafkago.FirstOffsetOf(partition), kafkago.LastOffsetOf(partition)},
	}})
	if err == nil {
		err = kafkago.UnknownTopicOrPartition
		for _, offsets := range response.Topics[t.options.Topic] {
			first, end, err = offsets.FirstOffset, offsets.LastOffset, offsets.Error
		}
	}
	return first, end, t.describe("list the offsets of", err)
}
