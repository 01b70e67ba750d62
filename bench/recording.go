package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A recording is a real RM's log in which one application is submitted, placed and granted its containers.
type recording struct {
	path string
	// allocation is part of the first line that is logged for each container.
	allocation string
	// The log stops while all is running, so these steps follow the RM's source.
	released, killed string
}

var (
	capacityRecording = recording{"lab/recordings/user-limit-workers/rm.log.gz", "assignedContainer application", released, killed}
	// fairRecording is of Hadoop 2.7, because FairScheduler in 3.4 does not log a container's node.
	fairRecording = recording{
		"lab/recordings/queue-max-fair-2.7/rm.log.gz", "Transitioned from NEW to ALLOCATED",
		releasedInHadoop27, regexp.MustCompile(` on event = \w+`).ReplaceAllString(killed, ""),
	}
)

// A wording is that log cut into steps, with ${name} for whatever differs from one use to the next.
type wording struct{ start, node, submit, held, am, grant, released, killed string }

const (
	rm       = "${time} INFO org.apache.hadoop.yarn.server.resourcemanager."
	released = rm + "rmcontainer.RMContainerImpl: container_${app}_01_${container} Container Transitioned from RUNNING to COMPLETED\n" +
		rm + "RMAuditLogger: USER=${user}\tOPERATION=AM Released Container\tTARGET=SchedulerApp\tRESULT=SUCCESS\tAPPID=application_${app}\t" +
		"CONTAINERID=container_${app}_01_${container}\tRESOURCE=${size}\tQUEUENAME=${queue}\n"
	ended = rm + "rmapp.attempt.RMAppAttemptImpl: appattempt_${app}_000001 State change from RUNNING to FINAL_SAVING on event = UNREGISTERED\n" +
		rm + "rmapp.RMAppImpl: application_${app} State change from FINISHING to FINISHED on event = ATTEMPT_FINISHED\n" +
		rm + "RMAppManager$$ApplicationSummary: appId=application_${app},name=job-${app},user=${user},queue=${queue},state=FINISHED," +
		"trackingUrl=N/A,appMasterHost=N/A,finalStatus=SUCCEEDED,applicationType=MAPREDUCE\n"

	releasedInHadoop27 = rm + "rmcontainer.RMContainerImpl: container_${app}_01_${container} Container Transitioned from RUNNING to COMPLETED\n" +
		rm + "RMAuditLogger: USER=${user}\tOPERATION=AM Released Container\tTARGET=SchedulerApp\tRESULT=SUCCESS\tAPPID=application_${app}\t" +
		"CONTAINERID=container_${app}_01_${container}\n" +
		rm + "scheduler.SchedulerNode: Released container container_${app}_01_${container} of capacity ${size} on host ${host}:8041, " +
		"which currently has ${node_containers} containers, ${used} used and ${free} available, release resources=true\n"
	killed = rm + "rmapp.RMAppImpl: application_${app} State change from ${state} to KILLING on event = KILL\n" +
		rm + "rmapp.attempt.RMAppAttemptImpl: appattempt_${app}_000001 State change from ${attempt_state} to FINAL_SAVING on event = KILL\n" +
		rm + "rmapp.attempt.RMAppAttemptImpl: appattempt_${app}_000001 State change from FINAL_SAVING to KILLED on event = ATTEMPT_UPDATE_SAVED\n" +
		rm + "rmapp.RMAppImpl: application_${app} State change from KILLING to FINAL_SAVING on event = ATTEMPT_KILLED\n" +
		rm + "rmapp.RMAppImpl: application_${app} State change from FINAL_SAVING to KILLED on event = APP_UPDATE_SAVED\n"
)

var blanks = [][2]string{
	{`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+`, "$${time}"},
	{`(container_\d{13}_0001_01_)\d+`, "$1$${container}"},
	{`\d{13}_0001`, "$${app}"},
	{`127\.0\.1\.\d+`, "$${host}"},
	{`\bana\b`, "$${user}"},
	{`(queue[=: ]+|QUEUENAME=|root\.)a\b`, "$1$${queue}"},
	{`<[^<>]*> used and <[^<>]*> available`, "$${used} used and $${free} available"},
	{`used=<[^<>]*>`, "used=$${in_use}"},
	{`(cluster|clusterResource|cluster capacity)(=|: )<[^<>]*>`, "$1$2$${cluster}"},
	{`(of capacity |RESOURCE=|Resource: |capability: )<[^<>]*>`, "$1$${size}"},
}

// figureBlanks are for a log that keeps its own counts and largest container, instead of repeating the recording's.
var figureBlanks = [][2]string{
	{`which has \d+`, "which has $${node_containers}"},
	{`(num of applications|#applications): \d+`, "$1: $${applications}"},
	{`(#user-active-applications): \d+`, "$1: $${user_applications}"},
	{`(#queue-active-applications): \d+`, "$1: $${queue_applications}"},
	{`maximumAllocation=<[^<>]*>`, "maximumAllocation=$${largest}"},
}

func (r recording) wording() wording {
	log := string(readGzip(r.path))
	grants := regexp.MustCompile(`(?m)^.*`+r.allocation).FindAllStringIndex(log, 3)
	submitted := regexp.MustCompile(`(?m)^.*Allocated new applicationId`).FindStringIndex(log)[0]
	keep := func(text string, test func(line string) bool) string {
		return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return !test(line) }), "")
	}
	w := wording{
		start:  keep(log[:submitted], regexp.MustCompile(`STARTUP_MSG|Using Scheduler|Initialized CapacityScheduler|Transitioned to active`).MatchString),
		node:   keep(log[:submitted], func(line string) bool { return strings.Contains(line, "127.0.1.1:") }),
		submit: log[submitted:grants[0][0]], am: log[grants[0][0]:grants[1][0]], grant: log[grants[1][0]:grants[2][0]],
		released: r.released, killed: r.killed,
	}
	w.held = strings.NewReplacer("pending-applications: 0", "pending-applications: 1").
		Replace(keep(w.submit, func(line string) bool { return !strings.Contains(line, "activated in queue") }))
	return w.with(blanks)
}

// with returns the wording with each match of a blank's expression replaced.
func (w wording) with(blanks [][2]string) wording {
	for _, step := range []*string{&w.start, &w.node, &w.submit, &w.held, &w.am, &w.grant} {
		for _, blank := range blanks {
			*step = regexp.MustCompile(blank[0]).ReplaceAllString(*step, blank[1])
		}
	}
	return w
}

// fill returns a step as it is logged at a time.
func fill(step string, at time.Time, values map[string]string) string {
	now := at.Format("2006-01-02 15:04:05,000")
	return os.Expand(step, func(name string) string {
		switch name {
		case "time":
			return now
		case "$":
			return name
		}
		return values[name]
	})
}
