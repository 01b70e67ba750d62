package pipeline

import (
	"context"
	"time"

	"yarnscope/internal/store"
	"yarnscope/internal/telemetry"
)

const expiryInterval = time.Hour

// Expire deletes what is past its retention, now and then, until ctx ends. Zero keeps all.
func Expire(ctx context.Context, from *store.Store, retention time.Duration, monitor *telemetry.Monitor) {
	expired := monitor.Counter("consumer_expired_events_total", "Stored rows that retention has deleted.")
	for ; retention > 0 && ctx.Err() == nil; pause(ctx, min(expiryInterval, retention)) {
		count, err := from.Expire(ctx, time.Now().Add(-retention))
		if expired.Add(float64(count)); count > 0 {
			monitor.Info("deleted events past retention", "rows", count, "retention", retention.String())
		}
		if err != nil && ctx.Err() == nil {
			monitor.Warn("retention failed; will try again", "error", err)
		}
	}
}
