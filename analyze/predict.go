package analyze

import (
	"context"
	"fmt"
	"time"

	"yarnscope/internal/model"
)

// Predict returns how many more containers the scheduler would grant a running application, by the same rules that
// explain a wait, and the cause that would hold the rest. That is empty if all are granted.
// The lab holds it to what a real RM grants.
func Predict(ctx context.Context, store Querier, cluster, application string, at time.Time, containers int64, size model.Size) (granted int64, limit string, err error) {
	db, known, err := setUp(ctx, store, cluster)
	if err != nil {
		return 0, "", err
	}
	moment := at.UnixMilli()
	s := &study{wait: &wait{
		Subject: application, Application: application, Kind: kindContainers, InRMLog: true,
		MemoryMB: &size.MemoryMB, VCores: &size.VCores, Pending: containers, Since: moment, Until: moment,
	}}
	history, err := db.history(ctx, known, []probe{{s, moment}})
	if err != nil {
		return 0, "", err
	}
	q := newInquiry(history.sceneAt(moment, known), s, history, known)
	if q.byID[application] == nil {
		return 0, "", fmt.Errorf("the RM's log does not show %s running at %s", application, at.UTC().Format(time.RFC3339))
	}
	granted, tightest := q.admitted()
	if tightest.gate != nil {
		limit = tightest.cause
	}
	return granted, limit, nil
}
