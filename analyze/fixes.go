package analyze

import (
	"cmp"
	"fmt"
	"strings"

	"yarnscope/internal/model"
)

// How a change takes effect.
const (
	applyRefresh   = "yarn rmadmin -refreshQueues"
	applyReload    = "save fair-scheduler.xml, which the RM rereads by itself"
	applyRestartRM = "restart the ResourceManagers"
	applyRestartNM = "restart the NodeManagers"
	applyResubmit  = "submit the application again"
)

// Commands that collect what is missing.
const (
	collectWholeLog = "yarnscope diagnose RM_LOG_DIR  # the RM's log from its last start, rotated files included"
	collectNodes    = "yarn node -list -all"
	collectQueues   = "curl http://RM_HOST:8088/ws/v1/cluster/scheduler  # each queue's and user's limits and use"
)

func collectFile(name string) string {
	return fmt.Sprintf("yarnscope diagnose ... $HADOOP_CONF_DIR/%s", name)
}

func (q *inquiry) collectStatus() string {
	return fmt.Sprintf("yarn application -status %s  # its Diagnostics name the limit while it waits", cmp.Or(q.app.id, "APPLICATION_ID"))
}

// Classes that fixes name.
const (
	capacitySchedulerClass = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler"
	dominantCalculator     = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
)

// advice is a fix that is not a setting of Hadoop's.
func advice(what, to, apply, effect string) model.Fix {
	return model.Fix{Property: what, To: to, Apply: apply, Effect: effect}
}

func relabel(node, label string) model.Fix {
	return advice("the label of "+node, cmp.Or(label, "none"), "yarn rmadmin -replaceLabelsOnNode HOST="+label, "the partition then has a node")
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// change sets a value anew, in the file and the way that its key calls for.
func change(v value, to, effect string) model.Fix {
	fix := model.Fix{File: v.file, Property: v.key, From: v.text, To: to, Effect: effect, Apply: applyRestartRM}
	switch {
	case v.file == fairXML:
		fix.Queue, fix.Property, _ = strings.Cut(v.key, "/")
		fix.Apply = applyReload
	case v.file == capacityXML && v.key != keyCalculator:
		fix.Apply = applyRefresh
	case strings.HasPrefix(v.key, "yarn.nodemanager."):
		fix.Apply = applyRestartNM
	}
	if v.unseen {
		fix.From = "" // a default that may not be in force
	}
	return fix
}

// nodeSetting is a NodeManager's setting, as the nodes registered it if they are known.
func (s *scene) nodeSetting(key string, registered int64, example *node) value {
	v := s.lookUp(yarnSite, key, "")
	if example != nil && registered > 0 {
		v = v.asLogged(itoa(registered), cmp.Or(example.registration, example.usage).cited())
	}
	return v
}

// growNodes makes every node at least a given size.
func (s *scene) growNodes(v *verdict, to resources, effect string) []model.Fix {
	largest, example := s.largestNode()
	smallest := largest
	for _, n := range s.usableNodes() {
		smallest = smallest.atMost(n.size)
	}
	var fixes []model.Fix
	for _, dimension := range []struct {
		key      string
		from, to int64
	}{{keyNodeMB, smallest.mb, to.mb}, {keyNodeVCores, smallest.vcores, to.vcores}} {
		if dimension.to > dimension.from {
			setting := s.nodeSetting(dimension.key, dimension.from, example)
			if smallest == largest {
				v.use(setting.onlyMismatch())
			}
			fixes = append(fixes, change(setting, itoa(dimension.to), effect))
		}
	}
	return fixes
}

// sizeSettings names what sets the memory and vcores of a framework's containers.
var sizeSettings = map[string][2]string{
	"spark/executor":       {"spark.executor.memory", "spark.executor.cores"},
	"spark/AM":             {"spark.driver.memory (spark.yarn.am.memory in client mode)", "spark.driver.cores"},
	"mapreduce/map":        {"mapreduce.map.memory.mb", "mapreduce.map.cpu.vcores"},
	"mapreduce/reduce":     {"mapreduce.reduce.memory.mb", "mapreduce.reduce.cpu.vcores"},
	"mapreduce/AM":         {"yarn.app.mapreduce.am.resource.mb", "yarn.app.mapreduce.am.resource.cpu-vcores"},
	"tez/task":             {"tez.task.resource.memory.mb", "tez.task.resource.cpu.vcores"},
	"tez/AM":               {"tez.am.resource.memory.mb", "tez.am.resource.cpu.vcores"},
	"flink/taskmanager":    {"taskmanager.memory.process.size", "yarn.containers.vcores"},
	"flink/AM":             {"jobmanager.memory.process.size", "yarn.appmaster.vcores"},
	"samza/container":      {"cluster-manager.container.memory.mb", "cluster-manager.container.cpu.cores"},
	"samza/AM":             {"yarn.am.container.memory.mb", "yarn.am.container.cpu.cores"},
	"skein/dask.worker":    {"worker_memory", "worker_vcores"},
	"skein/dask.scheduler": {"scheduler_memory", "scheduler_vcores"},

	"distributed-shell/container": {"--container_memory", "--container_vcores"},
	"distributed-shell/AM":        {"--master_memory", "--master_vcores"},
}

// shrinkAsk makes the application ask for a smaller container, in its framework's own terms.
func (q *inquiry) shrinkAsk(to resources, effect string) []model.Fix {
	return resize(q.framework(), q.noun(), q.asked, to, q.sparkOverhead(), effect)
}

func resize(framework, noun string, from, to resources, overhead int64, effect string) []model.Fix {
	names, known := sizeSettings[framework+"/"+noun]
	if !known && framework == "skein" {
		names = [2]string{"services." + noun + ".resources.memory", "services." + noun + ".resources.vcores"}
	} else if !known {
		names = [2]string{"the memory of each " + noun + ", in MB", "the vcores of each " + noun}
	}
	amount := func(mb int64) string {
		switch framework {
		case "spark": // YARN is asked for the heap plus a tenth, and at least 384 MB
			if overhead > max(384, (from.mb-overhead)/10) {
				return itoa(mb-overhead) + "m"
			}
			return itoa(min(mb-384, (mb*10+9)/11)) + "m"
		case "flink":
			return itoa(mb) + "m"
		case "skein":
			return itoa(mb) + " MiB"
		}
		return itoa(mb)
	}
	var fixes []model.Fix
	if to.mb > 0 && to.mb < from.mb {
		fixes = append(fixes, model.Fix{Property: names[0], From: amount(from.mb), To: amount(to.mb), MemoryMB: to.mb})
		if framework == "spark" && overhead > 0 {
			fixes[0].From = itoa(from.mb-overhead) + "m"
		} else if framework == "spark" {
			fixes[0].From = "" // the heap cannot be told from the container
		}
	}
	if to.vcores > 0 && to.vcores < from.vcores {
		fixes = append(fixes, model.Fix{Property: names[1], From: itoa(from.vcores), To: itoa(to.vcores), VCores: to.vcores})
	}
	for i := range fixes {
		fixes[i].Apply, fixes[i].Effect = applyResubmit, effect
	}
	return fixes
}

// sparkOverhead is the memory that Spark logged as added to the heap, or zero.
func (q *inquiry) sparkOverhead() int64 {
	for _, f := range q.words {
		if f.Fields["overhead_mb"] != "" && f.size().mb == q.asked.mb {
			return value{text: f.Fields["overhead_mb"]}.int()
		}
	}
	return 0
}
