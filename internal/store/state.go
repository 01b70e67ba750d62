package store

import (
	"context"
	"encoding/json"
	"fmt"
)

// A savedState carries the format of its value.
type savedState struct {
	Format int             `json:"format"`
	Value  json.RawMessage `json:"value"`
}

// SaveState keeps a value, as JSON, under a key.
func (s *Store) SaveState(ctx context.Context, key string, format int, value any) error {
	inner, err := json.Marshal(value)
	if err != nil {
		return err
	}
	text, _ := json.Marshal(savedState{format, inner}) // inner is valid
	return s.insertRows(ctx, "state_log (key, pass, value)", []any{key, uint64(s.clock.take(1)), string(text)})
}

// LoadState reads what was last saved under a key. It leaves the value as it is if nothing was, and refuses a later format.
func (s *Store) LoadState(ctx context.Context, key string, format int, value any) error {
	var text string
	if err := s.conn.QueryRow(ctx, "SELECT argMax(value, pass) FROM state_log WHERE key = ?", key).Scan(&text); err != nil || text == "" {
		return err
	}
	var saved savedState
	err := json.Unmarshal([]byte(text), &saved)
	if err == nil && saved.Format > format {
		err = fmt.Errorf("it has format %d, from a newer yarnscope", saved.Format)
	}
	if err == nil {
		err = json.Unmarshal(saved.Value, value)
	}
	if err != nil {
		return fmt.Errorf("read the state of %s: %w", key, err)
	}
	return nil
}
