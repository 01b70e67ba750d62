package analyze

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"yarnscope/internal/model"
	"yarnscope/parse"
)

// These tests give the rules what the parser makes of files, with no store in between.

type testFile struct{ path, text string }

func properties(name, prefix string, pairs []string) testFile {
	text := "<configuration>\n"
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		text += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>\n", prefix+key, value)
	}
	return testFile{name, text + "</configuration>\n<!-- " + name + " -->"}
}

func siteFile(pairs ...string) testFile     { return properties(yarnSite, "yarn.", pairs) }
func capacityFile(pairs ...string) testFile { return properties(capacityXML, capacityPrefix, pairs) }
func fairFile(body string) testFile {
	return testFile{fairXML, "<allocations>" + body + "</allocations>"}
}
func sparkFile(lines ...string) testFile {
	return testFile{"spark-defaults.conf", strings.Join(lines, "\n") + "\n"}
}

func fairSite(pairs ...string) testFile {
	return siteFile(append(pairs, "resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler")...)
}

// twoQueues is a and b, half each, with more settings.
func twoQueues(pairs ...string) testFile {
	return capacityFile(append(pairs, "root.queues=a,b", "root.a.capacity=50", "root.b.capacity=50")...)
}

func historyOf(t *testing.T, given ...testFile) fileHistory {
	t.Helper()
	parser, err := parse.New()
	if err != nil {
		t.Fatal(err)
	}
	var h fileHistory
	for _, file := range given {
		batch, err := parser.Parse(&model.Chunk{Path: file.path, Data: []byte(file.text), Document: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range batch.Events {
			h = append(h, settingRow{
				Ref: []uint64{xxhash.Sum64String(file.text), uint64(e.Offset), e.Hash}, Marker: e.Type == model.TypeDocument,
				Path: file.path, Queue: e.Queue, Key: e.Name, Value: e.Fields["value"], File: e.Fields["file"],
			})
		}
	}
	return h
}

// observedNodes is what an RM log shows of an idle cluster, or of nothing if count is zero.
func observedNodes(count int, size resources) *scene {
	var nodes []*node
	for i := range count {
		nodes = append(nodes, &node{id: fmt.Sprint("n", i), size: size, registration: &fact{Ref: []uint64{1, 1, 1}}})
	}
	return new(history).sceneAt(endOfInput, new(survey)).idle(nodes)
}

func TestRiskRules(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../docs/check.md")
	if err != nil {
		t.Fatal(err)
	}
	fired, observed := map[string]bool{}, observedNodes(0, resources{})
	// check wants exactly the given rules, each as "rule cause", and a phrase in their words or fixes.
	check := func(version, want, says string, given ...testFile) {
		t.Helper()
		risks, checked := checkAll(historyOf(t, given...), observed, version)
		var got []string
		text := strings.Join(checked.Skipped, "\n")
		for _, r := range risks {
			got, fired[r.rule] = append(got, r.rule+" "+r.cause), true
			text += fmt.Sprintln(r.summary, r.confidence, r.arithmetic, r.options)
			if r.summary == "" || len(r.arithmetic) == 0 || len(r.options) == 0 || !slices.Contains(Causes(), r.cause) ||
				!slices.ContainsFunc(r.evidence, func(c citation) bool { return len(c.ref) == 3 }) {
				t.Errorf("%s is incomplete: %+v", r.rule, r.verdict)
			}
		}
		if strings.Join(got, ", ") != want || !strings.Contains(text, says) || strings.Contains(text, "%!") || regexp.MustCompile(`\d(,?\d{3}){3}`).MatchString(text) {
			t.Errorf("got %q, want %q saying %q:\n%s", got, want, says, text)
		}
	}
	const fifo = "resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler"
	const fairOn, monitorOn = "scheduler.fair.preemption=true", "resourcemanager.scheduler.monitor.enable=true"
	const timeout = "<defaultFairSharePreemptionTimeout>30</defaultFairSharePreemptionTimeout>"
	queue := func(body string) testFile { return fairFile(`<queue name="a">` + body + `</queue>`) }

	// Sizes.
	check("", "", "sizes against the nodes", siteFile(), twoQueues())
	check("", "minimum-above-maximum max-allocation", "16,384 MB > maximum 8,192", siteFile("scheduler.minimum-allocation-mb=16384"))
	check("", "node-below-minimum no-usable-nodes", "512 MB < minimum allocation 1,024", siteFile("nodemanager.resource.memory-mb=512"))
	check("", "", "", siteFile("nodemanager.resource.memory-mb=-1", "scheduler.maximum-allocation-mb=65536"))
	check("3.3.6", "maximum-above-node max-allocation", "is refused", siteFile("nodemanager.resource.memory-mb=4096", "scheduler.maximum-allocation-mb=4097"))
	check("3.3.6", "", "", siteFile("nodemanager.resource.memory-mb=4096"))
	check("2.6.5", "maximum-above-node max-allocation", "waits forever", siteFile("nodemanager.resource.memory-mb=4096"))
	check("", "one-vcore max-allocation", "1 30 ", siteFile("scheduler.maximum-allocation-vcores=1", "nodemanager.resource.cpu-vcores=30"))
	check("", "one-vcore max-allocation", "nodes offer one", siteFile("nodemanager.resource.cpu-vcores=1"))
	check("2.6.1", "fifo-one-vcore max-allocation", "derived", siteFile(fifo))
	check("", "fifo-one-vcore max-allocation", "suspected", siteFile(fifo))
	check("2.7.3", "", "", siteFile(fifo))
	check("", "queue-above-global-maximum max-allocation", "16,384 MB > the cluster's 8,192", siteFile(), twoQueues("root.a.maximum-allocation-mb=16384"))
	check("", "", "yarn-site.xml was not given", twoQueues("root.a.maximum-allocation-mb=16384"))
	check("", "queue-above-global-maximum max-allocation", "8 vcores", fairSite(), queue("<maxContainerAllocation>4096 mb,8 vcores</maxContainerAllocation>"))
	check("", "increment-above-minimum cluster-full", "256 MB becomes a container of 1,024", fairSite("scheduler.minimum-allocation-mb=256"))
	check("", "wide-reservations reservation-blocking", "100% of the nodes", fairSite("scheduler.fair.reservable-nodes=1"))

	// What applications ask for.
	check("", "ask-above-maximum max-allocation", "heap 8,192 MB + overhead 819 MB = 9,011 MB", siteFile(), sparkFile("spark.executor.memory 8g"))
	check("", "", "", siteFile(), sparkFile("spark.executor.memory 7g", "spark.driver.memory 20g"))
	check("", "ask-above-maximum max-allocation", "Each AM", siteFile(), sparkFile("spark.driver.memory 20g", "spark.submit.deployMode cluster"))
	check("", "ask-above-maximum max-allocation", keyNodeMB, siteFile("nodemanager.resource.memory-mb=4096"), sparkFile("spark.executor.memory 4g"))
	check("", "", "the sizes that spark asks for", sparkFile("spark.executor.memory 80g"))
	check("", "", "", siteFile(), sparkFile("spark.master local[4]", "spark.executor.memory 80g"))
	check("", "vcores-not-counted vcores-ignored", "Dominant", siteFile(), twoQueues(), sparkFile("spark.executor.cores 4"))

	// CapacityScheduler.
	check("", "capacity-sum queue-max", "a 60 + b 50 = 110", capacityFile("root.queues=a,b", "root.a.capacity=60", "root.b.capacity=50"))
	check("", "capacity-sum queue-max", "mix percentages and weights", capacityFile("root.queues=a,b", "root.a.capacity=100", "root.b.capacity=100w"))
	check("", "", "", capacityFile("root.queues=a, b", "root.b.capacity=50.01", "root.a.capacity=50"))
	check("", "zero-maximum queue-max", "holds no container", twoQueues("root.a.maximum-capacity=0"))
	check("", "queue-minimum-above-maximum queue-max", "guaranteed 50% of the cluster, and may reach 40%", twoQueues("root.a.maximum-capacity=40"))
	check("", "factor-below-one user-limit", "50% x factor 0.5 = 25%", twoQueues("root.a.user-limit-factor=0.5"))
	check("", "factor-caps-user user-limit", "3 90 ", capacityFile("root.queues=a,b", "root.a.capacity=1", "root.a.maximum-capacity=90", "root.a.user-limit-factor=3", "root.b.capacity=99"))
	check("", "factor-caps-user user-limit", "3 more queues", capacityFile("root.queues=a,b,c,d", "root.a.capacity=25", "root.b.capacity=25", "root.c.capacity=25", "root.d.capacity=25"))
	check("3.3.6", "factor-minus-one user-limit", "only from Hadoop 3.4", twoQueues("root.a.user-limit-factor=-1"))
	check("3.4.1", "", "", twoQueues("root.a.user-limit-factor=-1"))
	check("", "", "needs Hadoop 3.4", twoQueues("root.a.user-limit-factor=-1"))
	check("", "am-share-above-one self-deadlock", "20 0.2 ", twoQueues("root.a.maximum-am-resource-percent=20"))
	check("", "am-share-too-small am-limit", "one application at a time", twoQueues("root.a.maximum-am-resource-percent=0"))
	check("", "no-applications max-running-apps", "10000 x 0%", capacityFile("root.queues=a,b", "root.a.capacity=0", "root.b.capacity=100"))
	check("3.3.6", "no-applications max-running-apps", "not unlimited", twoQueues("root.a.max-parallel-apps=0"))
	check("", "label-without-capacity partition-mismatch", "partition gpu = 0%", twoQueues("root.a.accessible-node-labels=gpu"))
	check("", "", "", twoQueues("root.a.accessible-node-labels=gpu", "root.a.accessible-node-labels.gpu.capacity=100", "root.b.accessible-node-labels=*"))
	check("", "labels-off partition-mismatch, label-not-accessible partition-mismatch", "may not use",
		siteFile(), twoQueues("root.accessible-node-labels=ssd", "root.a.default-node-label-expression=gpu"))

	// FairScheduler.
	check("", "zero-maximum queue-max", "not unlimited", queue("<maxResources>40000 mb,0vcores</maxResources>"))
	check("3.3.6", "zero-maximum queue-max", "nothing there can start", fairFile("<queueMaxResourcesDefault>40000 mb,0vcores</queueMaxResourcesDefault>"))
	check("2.7.3", "too-new queue-max, zero-maximum queue-max", "from 2.8", fairFile("<queueMaxResourcesDefault>40000 mb,0vcores</queueMaxResourcesDefault>"))
	check("", "default-caps-root queue-max", "whole cluster", fairFile("<queueMaxResourcesDefault>40000 mb,8vcores</queueMaxResourcesDefault>"))
	check("", "default-caps-root max-running-apps", "allow 10 in all", fairFile(`<queueMaxAppsDefault>5</queueMaxAppsDefault><queue name="a"/><queue name="b"/>`))
	check("", "queue-minimum-above-maximum queue-max", "", queue("<minResources>8192 mb,2 vcores</minResources><maxResources>4096 mb,2 vcores</maxResources>"))
	check("", "", "percentages", queue("<minResources>8192 mb,2 vcores</minResources><maxResources>25%</maxResources>"))
	check("", "am-share-too-small am-limit", "x 0.1 = 410 MB", queue("<maxResources>4096 mb,4 vcores</maxResources><maxAMShare>0.1</maxAMShare>"))
	check("", "", "", queue("<maxResources>4096 mb,4 vcores</maxResources><maxAMShare>0.25</maxAMShare>"))
	check("", "no-applications max-running-apps", "", queue("<maxRunningApps>0</maxRunningApps>"))
	check("", "file-not-read unexplained", "suspected", siteFile(), queue(""))

	// Preemption.
	check("3.3.6", "wrong-preemption-switch preemption-inactive", "stops the RM", fairSite(monitorOn), fairFile(timeout))
	check("", "wrong-preemption-switch preemption-inactive", "stays off", siteFile(fairOn), twoQueues())
	check("", "preemption-off preemption-inactive", "sees only memory", fairSite(), fairFile(timeout))
	check("", "preemption-off preemption-inactive", "tuned", siteFile("resourcemanager.monitor.capacity.preemption.max_wait_before_kill=1000"))
	check("", "no-preemption-timeout preemption-inactive", "never", fairSite(fairOn), queue(""))
	check("", "", "", fairSite(fairOn), fairFile(timeout))
	check("", "minimum-on-parent preemption-inactive", "not inherited", fairSite(fairOn),
		queue(`<minSharePreemptionTimeout>1</minSharePreemptionTimeout><minResources>20000 mb,2vcores</minResources><queue name="b"/>`))
	check("", "threshold-out-of-reach preemption-inactive", "8000%", fairSite(fairOn, "scheduler.fair.preemption.cluster-utilization-threshold=80"), fairFile(timeout))
	check("", "threshold-out-of-reach preemption-inactive, policy-ignores-vcores preemption-inactive", "at 67% use", fairFile(timeout), sparkFile("spark.executor.cores 6"),
		fairSite(fairOn, "nodemanager.resource.memory-mb=32768", "nodemanager.resource.cpu-vcores=9", "scheduler.maximum-allocation-vcores=9"))
	check("", "observe-only preemption-inactive", "", siteFile(monitorOn, "resourcemanager.monitor.capacity.preemption.observe_only=true"))
	check("", "no-victims preemption-inactive", "0 of 2", siteFile(monitorOn), twoQueues("root.disable_preemption=true"))
	check("", "", "", siteFile(monitorOn), twoQueues("root.disable_preemption=true", "root.a.disable_preemption=false"))

	// How it is written.
	check("", "misspelt-key max-allocation", keyMaximumMB+" is probably meant", siteFile("schedular.maximum-allocation-mb=65536"))
	check("", "misspelt-key cluster-full", keyNodeMB+" is probably meant", siteFile("nodemanager.resource.memory.mb=65536"))
	check("", "misspelt-key user-limit", "root.a.user-limit-factor is", twoQueues("root.a.user-limit-factr=2"))
	check("", "misspelt-key user-limit", "root.a.user-limit-factor is", twoQueues("a.user-limit-factor=2"))
	check("", "misspelt-key queue-max", "root.a.maximum-capacity is", twoQueues("root.a.maximum.capacity=70"))
	check("", "", "", twoQueues("root.a.minimum-capacity=5", "root.a.acl_submit_jobs=*", "root.a.ordering-policy.fair.enable-size-based-weight=true"))
	check("", "unknown-queue user-limit", "no queue root.c", twoQueues("root.c.user-limit-factor=2"))
	check("3.4.1", "", "", twoQueues("root.a.auto-queue-creation-v2.enabled=true", "root.a.c.user-limit-factor=2"))
	check("", "misplaced-key max-allocation", "no effect in mapred-site.xml", properties("mapred-site.xml", "", []string{keyMaximumMB + "=65536"}))
	check("", "overridden-key max-allocation", "in force: 4096", siteFile("scheduler.maximum-allocation-mb=8192"), properties(capacityXML, "", []string{keyMaximumMB + "=4096"}))
	check("", "repeated-setting max-allocation", "in force: 4096", siteFile("scheduler.maximum-allocation-mb=8192", "scheduler.maximum-allocation-mb=4096"))
	check("", "repeated-setting unexplained", "2 times", queue("<weight>1</weight><weight>2</weight>"))
	check("", "misplaced-element max-running-apps", "inside a queue", queue("<userMaxAppsDefault>5</userMaxAppsDefault>"))
	check("", "unknown-element queue-max", "<maxResources> is probably meant", queue("<maxResource>1 mb,1 vcores</maxResource>"))
	check("", "unreadable-value max-allocation", "no unit", siteFile("scheduler.maximum-allocation-mb=8g"))
	check("", "unreadable-value queue-max", "an amount", queue("<maxResources>40 GB</maxResources>"))
	check("3.1.1", "too-new max-running-apps", "came in 3.3.1", twoQueues("root.a.max-parallel-apps=5"))
	check("2.6.0-cdh5.16.2", "", "", queue("<allowPreemptionFrom>false</allowPreemptionFrom>"))

	// The files of two clusters are judged apart.
	other := twoQueues("root.b.user-limit-factor=0.5", "root.a.maximum-capacity=60")
	other.path = "staging/" + capacityXML
	check("", "queue-minimum-above-maximum queue-max, factor-below-one user-limit", "", twoQueues("root.a.maximum-capacity=40"), other)

	// With the nodes known.
	observed = observedNodes(2, resources{8192, 8})
	check("", "maximum-above-node max-allocation", "largest node 8,192", siteFile("scheduler.maximum-allocation-mb=16384"))
	check("", "am-share-too-small am-limit", "two AMs need 2,048 MB", twoQueues("root.b.maximum-am-resource-percent=0.25"))
	check("", "am-share-too-small am-limit", "x 0.05 = 819 MB", queue("<maxAMShare>0.05</maxAMShare>"))

	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|").FindAllStringSubmatch(string(manual), -1) {
		if !fired[row[1]] {
			t.Errorf("%s is in the manual, and no case fires it", row[1])
		}
		delete(fired, row[1])
	}
	if len(fired) > 0 {
		t.Errorf("not in the manual: %v", fired)
	}
}

func TestOnlyTheFilesNowInForceAreJudged(t *testing.T) {
	t.Parallel()
	h := historyOf(t, twoQueues("root.a.user-limit-factor=0.5"), twoQueues("root.a.maximum-capacity=40"))
	if risks := runAudit(h.deployed(), observedNodes(0, resources{}), "").risks; len(risks) != 1 || risks[0].cause != "queue-max" {
		t.Errorf("got %+v", risks)
	}
}
