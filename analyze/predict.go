package analyze

import (
	"context"
	"fmt"
	"time"
)

// A Request is containers that a running application might ask for.
type Request struct {
	Cluster, Application string
	At                   time.Time
	Containers           int64
	MemoryMB, VCores     int64
}

// Predict returns how many of the containers the scheduler would grant, by the same rules that
// explain a wait, and the cause that would hold the rest. That is empty if all are granted.
func Predict(ctx context.Context, store Querier, request Request) (granted int64, limit string, err error) {
	db, known, err := setUp(ctx, store, request.Cluster)
	if err != nil {
		return 0, "", err
	}
	moment := request.At.UnixMilli()
	s := &study{wait: &wait{
		Subject: request.Application, Application: request.Application, Kind: kindContainers, InRMLog: true,
		MemoryMB: &request.MemoryMB, VCores: &request.VCores, Pending: request.Containers, Since: moment, Until: moment,
	}}
	history, err := db.history(ctx, known, []probe{{s, moment}})
	if err != nil {
		return 0, "", err
	}
	q := newInquiry(history.sceneAt(moment, known), s, history, known)
	if q.byID[request.Application] == nil {
		return 0, "", fmt.Errorf("the RM's log does not show %s running at %s", request.Application, request.At.UTC().Format(time.RFC3339))
	}
	granted, tightest := q.admitted()
	if tightest.gate != nil {
		limit = tightest.cause
	}
	return granted, limit, nil
}

// admitted returns how many of the pending containers pass every gate, and the gate with the least
// room. That is the zero value if all do.
func (q *inquiry) admitted() (granted int64, tightest judged) {
	granted = q.pending()
	all, _ := walk(q)
	for _, j := range all {
		if j.room < granted {
			granted, tightest = j.room, j
		}
	}
	return granted, tightest
}
