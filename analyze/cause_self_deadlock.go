package analyze

import (
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/words"
)

var slowStart = advice("mapreduce.job.reduce.slowstart.completedmaps", "1.0", applyResubmit, "reducers then start only when all maps are done")

// selfDeadlock binds when a limit holds the ask, and what fills that limit is itself waiting for
// the ask: reducers for their maps, or Oozie launchers for the jobs that they start.
func selfDeadlock(q *inquiry, v *verdict) {
	if told := q.told("reducer_preempted"); told != nil && q.run == nil {
		v.stated(told)
		v.final, v.scope = true, q.wait.Subject
		v.show("the job's own AM stopped a reducer to free room; the scheduler preempted nothing")
		v.offer(slowStart)
		v.bind("its own reducers hold the room", "The job's reducers held the room that its maps need, until its AM stopped one")
		return
	}
	counts := lastOf(q.words, "task_counts")
	reducers := q.wait.Ask == "map" && counts != nil && counts.Fields["running_maps"] == "0" && counts.Fields["running_reduces"] != "0"
	running := slices.DeleteFunc(q.inQueue(q.app.queue), func(a *application) bool { return a == q.app || len(a.containers) == 0 })
	launchers := len(running) > 0 && !isLauncher(q.app) && !slices.ContainsFunc(running, func(a *application) bool { return !isLauncher(a) })
	if !reducers && !launchers {
		return
	}
	limit := new(verdict)
	for _, judge := range []func(*inquiry, *verdict){maxRunningApps, amLimit, queueMax, userLimit, nodeFragmentation, clusterFull} {
		if limit.status != binds {
			limit = &verdict{confidence: v.confidence}
			judge(q, limit)
		}
	}
	room := lastOf(q.words, "headroom")
	switch {
	case limit.status == binds:
		*v = *limit
		v.options = nil
	case reducers && q.run == nil && room != nil && !q.fits(q.ask, room.free()):
		v.cite(room.cited())
		v.show(q.say("headroom %v, and a map needs %v", memory(room.free().mb), memory(q.ask.mb)))
	default:
		return
	}
	v.final = true
	if reducers {
		v.scope = q.wait.Subject
		v.cite(counts.cited())
		v.show(fmt.Sprintf("running: %s reducers and 0 maps; the reducers cannot end until the maps have", counts.Fields["running_reduces"]))
		v.offer(slowStart)
		v.bind("its own reducers hold the room", "The job's reducers hold the room that its maps need, so "+q.shortfall())
	} else {
		v.scope = q.app.queue
		v.show(fmt.Sprintf("all %s in %s are Oozie launchers, which end only when their jobs have", words.Plural(len(running), "running application"), q.app.queue))
		v.offer(advice("oozie.launcher.mapred.job.queue.name", "a queue of their own", applyResubmit, "launchers then cannot fill the queue that their jobs need"))
		v.bind("launchers hold the room", fmt.Sprintf("Oozie launchers fill %s and wait for jobs that cannot start, so %s", q.app.queue, q.shortfall()))
	}
	if len(limit.options) > 0 {
		v.offer(limit.options[0]...)
	}
}

// isLauncher goes by the name, which the RM logs only when an application ends.
func isLauncher(app *application) bool { return strings.HasPrefix(app.title, "oozie:launcher") }
