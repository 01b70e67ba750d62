package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// A span is from when to when an application has records, with its name. Scopes rest on them, and so does finding an application.

// ExtendSpans takes in the records inserted from a stamp on, and any that the spans lack. overtaking is how long an insert may take to show.
func (s *Store) ExtendSpans(ctx context.Context, cluster string, stamp int64, overtaking time.Duration) error {
	unspanned, err := s.unspanned(ctx, cluster, overtaking)
	if err == nil {
		parameters := map[string]any{"cluster": cluster, "since": min(stamp, unspanned), "pass": uint64(s.clock.take(1))}
		err = s.conn.Exec(ctx, sql.Query("extend_spans"), named(parameters)...)
	}
	if err != nil {
		return fmt.Errorf("note the applications' spans: %w", err)
	}
	return nil
}

// unspanned returns the stamp from which the spans may lack inserts.
func (s *Store) unspanned(ctx context.Context, cluster string, overtaking time.Duration) (stamp int64, err error) {
	err = s.conn.QueryRow(ctx, "SELECT toInt64(max(pass)) FROM span_log WHERE cluster = ? AND title IS NOT NULL", cluster).Scan(&stamp)
	return max(stamp-overtaking.Milliseconds(), 0), err
}

// updateSpans does not fail for a user who may only read. That one has no scopes, and so reads everything.
func (s *Store) updateSpans(ctx context.Context, cluster string, overtaking time.Duration) (current bool, err error) {
	if err = s.ExtendSpans(ctx, cluster, math.MaxInt64, overtaking); isDenial(err) {
		return false, nil
	}
	return err == nil, err
}

// A Sought is the applications whose id has an ending, and those with one of some names. What is empty matches none.
type Sought struct {
	Ending string
	Names  []string
}

// KnownApplications lists those that are sought or, given nil, all that a cluster's records name.
func (s *Store) KnownApplications(ctx context.Context, cluster string, sought *Sought, overtaking time.Duration) (known []model.KnownApplication, err error) {
	parameters := map[string]any{"cluster": cluster, "all": sought == nil, "ending": "", "names": []string{}}
	if sought != nil {
		parameters["ending"], parameters["names"] = sought.Ending, sought.Names
	}
	if parameters["since"], err = s.unspanned(ctx, cluster, overtaking); err == nil {
		err = s.Select(ctx, &known, sql.Query("known_applications"), parameters)
	}
	if err != nil {
		return nil, fmt.Errorf("list the applications: %w", err)
	}
	return known, nil
}
