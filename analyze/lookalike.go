package analyze

import (
	"cmp"
	"fmt"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// The failures that resemble starvation and are not.
const (
	launchFailure      = "launch-failure"
	containerKilled    = "container-killed"
	submissionRejected = "submission-rejected"
	rmUnreachable      = "rm-unreachable"
)

// A lookalike explains one reason of a diagnostic.
type lookalike struct {
	cause string
	// vagueness ranks the accounts of one application's failure. Only the least vague are reported.
	vagueness int
	// explain returns what happened, as a clause, and adds to the verdict where to look.
	explain func(q *inquiry, v *verdict, told *fact) string
}

var lookalikes = map[string]lookalike{
	"no_aux_service":   {launchFailure, 0, noAuxService},
	"token_expired":    {launchFailure, 0, tokenExpired},
	"am_exited":        {launchFailure, 1, amExited},
	"launch_failed":    {launchFailure, 2, readLogs("YARN granted a container, and it failed to start")},
	"over_memory":      {containerKilled, 0, overMemory},
	"killed_by_signal": {containerKilled, 0, readLogs("a container was killed with SIGKILL, most often by the kernel for lack of memory", "dmesg -T | grep -i 'killed process'  # on its node")},
	"node_lost":        {containerKilled, 0, readLogs("a container was lost with its node", collectNodes)},
	"am_killed":        {containerKilled, 1, overMemory},
	"unknown_queue":    {submissionRejected, 0, otherQueue("there is no queue %s")},
	"parent_queue":     {submissionRejected, 0, otherQueue("%s has child queues, and only a leaf takes applications")},
	"not_permitted":    {submissionRejected, 0, notPermitted},
	"queue_stopped":    {submissionRejected, 0, queueStopped},
	"not_placed":       {submissionRejected, 0, notPlaced},
	"labels_disabled":  {submissionRejected, 0, labelsDisabled},
	"rejected":         {submissionRejected, 1, rejected},
	"rm_unreachable":   {rmUnreachable, 0, cannotDial("the client", "yarn.resourcemanager.address", "so nothing has been submitted")},

	"tracker_unreachable": {rmUnreachable, 0, cannotDial("a NodeManager", "yarn.resourcemanager.resource-tracker.address", "so its node is not in the cluster")},
}

// answer gives one finding for all applications that failed in the same words.
func (l lookalike) answer(q *inquiry, a *answer) *answer {
	told := q.notices[0]
	a.kind, a.cause, a.runStart, a.vagueness = model.KindLookalike, l.cause, 0, l.vagueness
	a.verdict = &verdict{standing: true}
	a.stated(told)
	a.scope = l.explain(q, a.verdict, told)
	a.bind("", "This is not starvation: "+a.scope)
	return a
}

func (q *inquiry) collectLogs() string {
	return fmt.Sprintf("yarn logs -applicationId %s  # what the container wrote before it ended", cmp.Or(q.app.id, "APPLICATION_ID"))
}

func readLogs(clause string, next ...string) func(*inquiry, *verdict, *fact) string {
	return func(q *inquiry, v *verdict, _ *fact) string {
		v.next = append([]string{q.collectLogs()}, next...)
		return clause
	}
}

func noAuxService(q *inquiry, v *verdict, told *fact) string {
	service := told.Fields["service"]
	services := q.lookUp(yarnSite, "yarn.nodemanager.aux-services", "")
	v.offer(change(services, "a list that has "+service, "containers then start, given the service's class and jar on every node"))
	if strings.HasPrefix(service, "spark") {
		v.offer(advice("spark.shuffle.service.enabled", "false", applyResubmit, "executors then need no service; dynamic allocation needs shuffle tracking instead"))
	}
	return "YARN grants the containers, and they cannot start because the NodeManagers lack the service " + service
}

func tokenExpired(_ *inquiry, v *verdict, told *fact) string {
	late := value{text: told.Fields["now"]}.int() - value{text: told.Fields["expiry"]}.int()
	v.show(fmt.Sprintf("by the node's clock the token had expired %s s earlier", words.Grouped(late/1000)))
	v.offer(advice("the clocks of the RM and the nodes", "in step", "run NTP on every host", "nodes then accept fresh tokens"))
	return "YARN granted a container, and its node refused the token as expired"
}

func amExited(q *inquiry, v *verdict, told *fact) string {
	v.next = append(v.next, q.collectLogs())
	code := told.Fields["exit_code"]
	meaning := map[string]string{
		"-1000": ", as its files could not be fetched to the node",
		"-101":  ", as the node's disks had failed",
		"-100":  ", as YARN took it back or lost its node",
		"127":   ", which is a command not found, often java",
	}[code]
	return "the AM got its container and ended with exit code " + code + meaning
}

func overMemory(q *inquiry, v *verdict, told *fact) string {
	if usage := told.Fields["usage"]; usage != "" {
		v.show(usage)
	}
	if strings.EqualFold(told.Fields["limit_of"], "virtual") || told.Fields["exit_code"] == "-103" {
		v.offer(change(q.lookUp(yarnSite, "yarn.nodemanager.vmem-check-enabled", ""), "false", "address space that is reserved and unused then kills nothing"))
		v.offer(change(q.lookUp(yarnSite, "yarn.nodemanager.vmem-pmem-ratio", ""), "a larger ratio", "a container may then have more virtual memory"))
		return "YARN granted a container, and its NodeManager killed it for using too much virtual memory"
	}
	v.offer(advice("the container's memory, or its overhead beyond the heap", "a larger amount", applyResubmit, "the process then stays within its container"))
	v.next = append(v.next, q.collectLogs())
	return "YARN granted a container, and its NodeManager killed it for using more memory than it asked for"
}

func otherQueue(format string) func(*inquiry, *verdict, *fact) string {
	return func(_ *inquiry, v *verdict, told *fact) string {
		fix := advice("the application's queue", "a leaf queue that exists", applyResubmit, "the RM then accepts it")
		fix.From = told.Queue
		v.offer(fix)
		v.next = append(v.next, "mapred queue -list")
		return "the RM refused the application, as " + fmt.Sprintf(format, told.Queue)
	}
}

func notPermitted(q *inquiry, v *verdict, told *fact) string {
	path := q.queuePath(told.Queue)
	acl := value{file: capacityXML, key: capacityPrefix + path + ".acl_submit_applications"}
	if q.is(fairScheduler) {
		acl = value{file: fairXML, key: path + "/aclSubmitApps"}
	}
	v.offer(change(acl, "a list that has "+told.User, "the user may then submit, unless Ranger decides instead"))
	v.next = append(v.next, "mapred queue -showacls  # the queues that this user may use")
	return fmt.Sprintf("the RM refused the application, as %s may not submit to %s", told.User, told.Queue)
}

func queueStopped(q *inquiry, v *verdict, told *fact) string {
	state := value{file: capacityXML, key: capacityPrefix + q.queuePath(told.Queue) + ".state", text: "STOPPED"}
	v.offer(change(state, "RUNNING", "the queue then takes applications"))
	return "the RM refused the application, as " + told.Queue + " is stopped"
}

func notPlaced(_ *inquiry, v *verdict, _ *fact) string {
	v.offer(advice("the application's queue", "one that queuePlacementPolicy in "+fairXML+" allows", applyResubmit, "the RM then accepts it"))
	return "the RM refused the application, as no placement rule gives it a queue"
}

func labelsDisabled(q *inquiry, v *verdict, _ *fact) string {
	v.offer(advice("the application's node label expression", "none", applyResubmit, "the RM then accepts the ask"))
	v.offer(change(q.lookUp(yarnSite, "yarn.node-labels.enabled", "false"), "true", "labels can then be defined and used"))
	return "the RM refused the ask, as it names a node label and labels are switched off"
}

func rejected(q *inquiry, v *verdict, told *fact) string {
	v.next = append(v.next, fmt.Sprintf("grep -A 20 %s RM_LOG  # the RM's own account", cmp.Or(q.app.id, "APPLICATION_ID")))
	if because := told.Fields["because"]; because != "" {
		v.show("the RM said: " + because)
	}
	return "the RM refused the application, and no limit on resources is named"
}

func cannotDial(who, key, consequence string) func(*inquiry, *verdict, *fact) string {
	return func(q *inquiry, v *verdict, told *fact) string {
		address := told.Fields["address"]
		v.offer(advice("the ResourceManager", "running, active and reachable", "yarn rmadmin -getAllServiceState, and its log", who+" then gets through"))
		fix := change(q.lookUp(yarnSite, key, ""), "the RM's host and port", who+" then dials the RM")
		fix.Apply = "start " + who + " again, with HADOOP_CONF_DIR set"
		if v.offer(fix); strings.Contains(address, "0.0.0.0") {
			v.show("0.0.0.0 is the default, so the configuration of " + who + " does not name the RM")
			v.options[0], v.options[1] = v.options[1], v.options[0]
		}
		return fmt.Sprintf("%s cannot reach the RM at %s, %s", who, address, consequence)
	}
}
