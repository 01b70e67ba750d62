package main

import (
	"regexp"
	"slices"
	"strings"
)

// recorded is a real RM's log in which one application is submitted, placed and granted its containers.
const recorded = "lab/recordings/user-limit-workers/rm.log.gz"

// A wording is that log cut into steps, with ${name} for whatever differs from one use to the next.
type wording struct{ start, node, submit, held, am, grant string }

// The recording stops while all is running, so these follow the RM's source.
const (
	rm       = "${time} INFO org.apache.hadoop.yarn.server.resourcemanager."
	released = rm + "rmcontainer.RMContainerImpl: container_${app}_01_${container} Container Transitioned from RUNNING to COMPLETED\n" +
		rm + "RMAuditLogger: USER=${user}\tOPERATION=AM Released Container\tTARGET=SchedulerApp\tRESULT=SUCCESS\tAPPID=application_${app}\t" +
		"CONTAINERID=container_${app}_01_${container}\tRESOURCE=${size}\tQUEUENAME=${queue}\n"
	ended = rm + "rmapp.attempt.RMAppAttemptImpl: appattempt_${app}_000001 State change from RUNNING to FINAL_SAVING on event = UNREGISTERED\n" +
		rm + "rmapp.RMAppImpl: application_${app} State change from FINISHING to FINISHED on event = ATTEMPT_FINISHED\n"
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
	{`(cluster|clusterResource)(=|: )<[^<>]*>`, "$1$2$${cluster}"},
	{`(of capacity |RESOURCE=|Resource: |capability: )<[^<>]*>`, "$1$${size}"},
}

func readWording() wording {
	log := string(readGzip(recorded))
	grants := regexp.MustCompile(`(?m)^.*assignedContainer application`).FindAllStringIndex(log, 3)
	submitted := regexp.MustCompile(`(?m)^.*Allocated new applicationId`).FindStringIndex(log)[0]
	keep := func(text string, test func(line string) bool) string {
		return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return !test(line) }), "")
	}
	w := wording{
		start:  keep(log[:submitted], regexp.MustCompile(`STARTUP_MSG|Using Scheduler|Initialized CapacityScheduler|Transitioned to active`).MatchString),
		node:   keep(log[:submitted], func(line string) bool { return strings.Contains(line, "127.0.1.1:") }),
		submit: log[submitted:grants[0][0]], am: log[grants[0][0]:grants[1][0]], grant: log[grants[1][0]:grants[2][0]],
	}
	w.held = strings.NewReplacer("pending-applications: 0", "pending-applications: 1").
		Replace(keep(w.submit, func(line string) bool { return !strings.Contains(line, "activated in queue") }))
	for _, step := range []*string{&w.start, &w.node, &w.submit, &w.held, &w.am, &w.grant} {
		for _, blank := range blanks {
			*step = regexp.MustCompile(blank[0]).ReplaceAllString(*step, blank[1])
		}
	}
	return w
}
