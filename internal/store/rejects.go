package store

import "context"

// A Reject is something in Kafka that could not be used.
type Reject struct {
	Cluster, Topic string
	Partition      int
	Offset         int64
	Reason         string
	// Missing is the number of messages in a gap that begins at Offset. It is zero for a dead letter.
	Missing int64
	Message []byte
}

// SaveRejects adds to the dead_letters and gaps views. Repeating it is harmless.
func (s *Store) SaveRejects(ctx context.Context, rejects []Reject) error {
	rows := make([][]any, len(rejects))
	for i, r := range rejects {
		rows[i] = []any{r.Topic, int32(r.Partition), r.Offset, r.Reason, r.Missing, r.Cluster, string(r.Message)}
	}
	return s.insertRows(ctx, "reject_log (topic, partition, offset, reason, missing, cluster, message)", rows...)
}

// Losses counts the dead letters, and the messages in gaps, that may have been a cluster's.
func (s *Store) Losses(ctx context.Context, cluster string) (deadLetters uint64, missing int64, err error) {
	if s.scratch {
		return 0, 0, nil
	}
	err = s.conn.QueryRow(ctx, "SELECT countIf(missing = 0 AND cluster = ?), sum(missing) FROM reject_log FINAL", cluster).Scan(&deadLetters, &missing)
	return deadLetters, missing, err
}
