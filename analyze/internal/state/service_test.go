package state

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"yarnscope/analyze/internal/config"
	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/scheduler"
	"yarnscope/analyze/internal/timeline"
	"yarnscope/internal/model"
)

func TestWhatIsKeptOfAQueueIsWhatGoingOverItsApplicationsGives(t *testing.T) {
	r, log := rand.New(rand.NewPCG(7, 8)), NewLog(config.NewHistory(nil, nil), nil)
	queues := []string{"root.a.x", "root.a.y", "root.b"}
	for step := range 3000 {
		now, number := int64(1+step/3), r.IntN(9) // several things happen at once
		id := fmt.Sprint("application_1_000", number)
		line := &event.Event{
			At: now, Origin: model.OriginRM, Type: model.TypeContainerReleased, Application: id,
			Container: fmt.Sprint(id, "_00000", 1+r.IntN(3)), Size: event.Known(scheduler.Of(1024<<r.IntN(3), 1)),
		}
		switch known := (&timeline.Application{ID: id, Queue: queues[number%3], User: "ana"}); {
		case log.cluster.Application(id) == nil:
			log.Enter(known)
		case r.IntN(10) == 0:
			log.Leave(known)
		case r.IntN(2) == 0:
			line.Type = model.TypeContainerAssigned
			fallthrough
		default:
			log.Apply(line)
		}
		if r.IntN(2) == 0 {
			checkQueues(t, log.At(now), append(queues, "root.a", "root"))
		}
	}
}

func checkQueues(t *testing.T, c *Cluster, paths []string) {
	t.Helper()
	for _, path := range paths {
		usage := c.Queue(path)
		working := slices.DeleteFunc(slices.Clone(usage.Applications), func(a *Application) bool { return a.Newest() == nil || a.Newest().IsAM })
		holders, kept := HoldersAmong(usage.Applications, func(a *Application) scheduler.Resources { return a.Used }), c.Holders(usage, scheduler.Memory)
		isListed := slices.Contains(c.ServedChildren(scheduler.ParentOf(path)), path)
		if c.NewestOf(usage) != usage.Newest() || !slices.Equal(usage.Working, working) || isListed != (usage.Newest() != nil) ||
			kept.Count != holders.Count || !slices.Equal(kept.Largest, holders.Largest) {
			t.Fatalf("%s at %d: newest %+v for %+v, holders %v for %v", path, c.At, c.NewestOf(usage), usage.Newest(), kept, holders)
		}
	}
}
