package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"yarnscope/internal/model"
)

// A FindingFilter selects stored findings. Fields that are left zero select all.
type FindingFilter struct {
	Cluster, ID string
	// Since keeps those that are open, have no times, or ended at or after it.
	Since    time.Time
	Pictures bool // whether to fetch them
}

// Findings returns stored findings, the latest first.
func (s *Store) Findings(ctx context.Context, filter FindingFilter) ([]model.Finding, error) {
	var rows []struct {
		Finding string    `ch:"finding"`
		Picture string    `ch:"drawn"`
		FoundAt time.Time `ch:"found_at"`
	}
	err := s.Select(ctx, &rows, `SELECT finding, if({pictures:Bool}, picture, '') AS drawn, found_at FROM _findings
		WHERE {cluster:String} IN ('', cluster) AND {id:String} IN ('', id) AND ifNull(toUnixTimestamp64Milli(until) >= {since:Int64}, true)
		ORDER BY since DESC, cluster, id`,
		map[string]any{"cluster": filter.Cluster, "id": filter.ID, "since": filter.Since.UnixMilli(), "pictures": filter.Pictures})
	if err != nil {
		return nil, fmt.Errorf("read findings: %w", err)
	}
	findings := make([]model.Finding, len(rows))
	for i, row := range rows {
		f := &findings[i]
		if f.FoundAt, err = row.FoundAt, json.Unmarshal([]byte(row.Finding), f); err == nil && row.Picture != "" {
			err = json.Unmarshal([]byte(row.Picture), &f.Picture)
		}
		if err != nil {
			return nil, fmt.Errorf("read a stored finding: %w", err)
		}
		if f.Waits == nil { // it was stored before format 4
			f.Waits = []model.Wait{}
		}
	}
	return findings, nil
}

// SaveFindings adds or changes some findings, and takes others away.
func (s *Store) SaveFindings(ctx context.Context, cluster string, changed, dropped []model.Finding) error {
	pass := s.clock.take(1)
	var rows [][]any
	for _, f := range dropped {
		rows = append(rows, []any{cluster, f.ID, uint64(pass), true, f.FoundAt, "", ""})
	}
	for _, f := range changed {
		text, err := json.Marshal(f)
		var picture []byte
		if err == nil && f.Picture != nil {
			picture, err = json.Marshal(f.Picture)
		}
		if err != nil {
			return err
		}
		if f.FoundAt.IsZero() {
			f.FoundAt = time.UnixMilli(pass)
		}
		rows = append(rows, []any{cluster, f.ID, uint64(pass), false, f.FoundAt, string(text), string(picture)})
	}
	return s.insertRows(ctx, "finding_log (cluster, id, pass, dropped, found_at, finding, picture)", rows...)
}
