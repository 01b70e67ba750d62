package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"yarnscope/internal/model"
)

func (s *Store) saveAccounts(ctx context.Context, pass uint64, accounts []model.Account) error {
	for batch := range slices.Chunk(accounts, rowsAtOnce/10) {
		rows := make([][]any, len(batch))
		for i, a := range batch {
			blame := make([][]any, len(a.Blame))
			for n, b := range a.Blame {
				blame[n] = []any{b.Cause, b.Queue, b.User, b.Application, b.Seconds, b.BorrowingSeconds}
			}
			rows[i] = []any{a.Cluster, a.Application, pass, a.Name, a.Queue, a.User, a.Since, a.Until, a.WaitedSeconds(), a.Blind, toJSON(a), blame}
		}
		if err := s.insertRows(ctx, "account_log (cluster, application_id, pass, name, queue_path, user, since, until, waited_seconds, blind, account, blame)", rows...); err != nil {
			return err
		}
	}
	return nil
}

// Accounts returns those that the last analysis kept of some applications, in no order.
func (s *Store) Accounts(ctx context.Context, cluster string, applications []string) ([]model.Account, error) {
	var rows []struct {
		Account string `ch:"account"`
	}
	err := s.Select(ctx, &rows, "SELECT account FROM _accounts WHERE cluster = {cluster:String} AND application_id IN {applications:Array(String)}",
		map[string]any{"cluster": cluster, "applications": applications})
	accounts := make([]model.Account, len(rows))
	for i, row := range rows {
		err = errors.Join(err, fromJSON(row.Account, &accounts[i]))
	}
	if err != nil {
		return nil, fmt.Errorf("read the accounts of applications: %w", err)
	}
	return accounts, nil
}

// AccountedApplications lists those of any cluster that have an account.
func (s *Store) AccountedApplications(ctx context.Context) (known []model.KnownApplication, err error) {
	var id, name, cluster []string // arrays, as scanning row by row is slow
	err = s.conn.QueryRow(ctx, "SELECT groupArray(toString(cluster)), groupArray(application_id), groupArray(name) FROM _accounts").Scan(&cluster, &id, &name)
	if err != nil {
		return nil, fmt.Errorf("list the applications: %w", err)
	}
	for i := range id {
		known = append(known, model.KnownApplication{Cluster: cluster[i], ID: id[i], Name: name[i]})
	}
	return known, nil
}

// WaitedIn lists the applications of a queue, and of those under it, that waited longest of those that were there at or after a time.
func (s *Store) WaitedIn(ctx context.Context, cluster, queue string, since time.Time, most int) (known []model.KnownApplication, err error) {
	err = s.Select(ctx, &known, `SELECT cluster, application_id, name AS title FROM _accounts
		WHERE cluster = {cluster:String} AND startsWith(concat(queue_path, '.'), concat({queue:String}, '.')) AND waited_seconds > 0
		  AND ifNull(toUnixTimestamp64Milli(until) >= {since:Int64}, true)
		ORDER BY waited_seconds DESC, application_id LIMIT {most:UInt32}`,
		map[string]any{"cluster": cluster, "queue": queue, "since": since.UnixMilli(), "most": most})
	if err != nil {
		return nil, fmt.Errorf("list the applications of a queue: %w", err)
	}
	return known, nil
}
