package analyze

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A defaultAsk is a container whose size an application's configuration sets.
type defaultAsk struct {
	framework, noun string
	size            resources
	overhead        int64 // the part of the memory that Spark adds to the heap
	settings        []value
}

var sparkSize = regexp.MustCompile(`^(\d{1,12})\s*([kmgt]?)b?$`)

// sparkMB reads a size as Spark does: in binary units, and in MiB if it has none.
func sparkMB(text string) int64 {
	match := sparkSize.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return 0
	}
	return min(value{text: match[1]}.int(), 1<<30) * map[string]int64{"k": 1, "": 1 << 10, "m": 1 << 10, "g": 1 << 20, "t": 1 << 30}[match[2]] >> 10
}

func (f files) own(key string) value { return f.lookUp("", key, "") }

// defaultAsks lists the containers that the files give a size.
func (f files) defaultAsks() []defaultAsk {
	var asks []defaultAsk
	if master := f.own("spark.master"); !master.isSet() || strings.HasPrefix(master.text, "yarn") {
		am := f.sparkAsk("AM", "spark.yarn.am", "512m")
		if f.own("spark.submit.deployMode").text == "cluster" || master.text == "yarn-cluster" {
			am = f.sparkAsk("AM", "spark.driver", "1g")
		}
		asks = append(asks, f.sparkAsk("executor", "spark.executor", "1g"), am)
	}
	for _, name := range []string{"mapreduce/map", "mapreduce/reduce", "mapreduce/AM", "tez/task", "tez/AM"} {
		framework, noun, _ := strings.Cut(name, "/")
		mb, vcores := f.own(sizeSettings[name][0]), f.own(sizeSettings[name][1])
		asks = append(asks, defaultAsk{framework: framework, noun: noun, size: resources{max(mb.int(), 0), max(vcores.int(), 1)}, settings: []value{mb, vcores}})
	}
	return slices.DeleteFunc(asks, func(ask defaultAsk) bool { return !slices.ContainsFunc(ask.settings, value.isSet) })
}

func (f files) sparkAsk(noun, prefix, defaultHeap string) defaultAsk {
	heap, cores, factor := f.own(prefix+".memory"), f.own(prefix+".cores"), f.own(prefix+".memoryOverheadFactor")
	extra, old := f.own(prefix+".memoryOverhead"), f.own(strings.Replace(prefix, "spark.", "spark.yarn.", 1)+".memoryOverhead")
	ask := defaultAsk{framework: "spark", noun: noun, settings: []value{heap, cores, extra, old, factor}}
	heapMB := sparkMB(cmp.Or(heap.text, defaultHeap))
	ask.overhead = cmp.Or(sparkMB(cmp.Or(extra.text, old.text)), max(384, int64(float64(heapMB)*cmp.Or(factor.float(), 0.1))))
	if offHeap := f.own("spark.memory.offHeap.size"); noun == "executor" && f.own("spark.memory.offHeap.enabled").isTrue() {
		mb := sparkMB(offHeap.text)
		if isNumber(offHeap.text) { // this one is in bytes
			mb = offHeap.int() >> 20
		}
		ask.overhead, ask.settings = ask.overhead+mb, append(ask.settings, offHeap)
	}
	ask.size = resources{heapMB + ask.overhead, max(cores.int(), 1)}
	return ask
}

// applicationSizes holds the sizes in spark-defaults.conf and its like against the largest container.
func applicationSizes(a *audit) {
	for _, ask := range a.defaultAsks() {
		queue := a.own(map[string]string{"spark": "spark.yarn.queue", "mapreduce": "mapreduce.job.queuename", "tez": "tez.queue.name"}[ask.framework])
		q := a.suppose(a.queuePath(cmp.Or(queue.text, "default")), "")
		q.request(kindContainers, ask.size, 1)
		q.wait.Framework, q.wait.Ask = ask.framework, ask.noun
		q.words = []*fact{{MemoryMB: &ask.size.mb, Fields: map[string]string{"overhead_mb": itoa(ask.overhead)}}}
		e, sides := excess{asked: ask.size, limit: q.largestContainer()}, a.dimensions()
		e.limit = e.limit.atMost(resources{cmp.Or(a.nodeSize(sides[0]).int(), unlimited), cmp.Or(a.nodeSize(sides[1]).int(), unlimited)})
		if e.limit.mb == unlimited {
			a.skip("the sizes that %s asks for: %s was not given", ask.framework, yarnSite)
		}
		if !e.inMemory() && !e.inVCores() {
			continue
		}
		v := a.flag("ask-above-maximum", "max-allocation", "", "")
		if ask.overhead > 0 && e.inMemory() {
			v.show(a.say("one %s = heap %v + overhead %v = %v", ask.noun, memory(ask.size.mb-ask.overhead), memory(ask.overhead), memory(ask.size.mb)))
		}
		for _, setting := range ask.settings {
			v.cite(setting.source)
		}
		for _, d := range sides {
			if d.of(e.asked) > d.maximum.int() && !d.maximum.unseen {
				v.rely(d.maximum)
			}
		}
		q.explainExcess(v, e)
		v.scope = fmt.Sprint(ask.framework, ask.noun)
	}
}

// usualAM is the largest AM that the files give a size, else the smallest container.
func (a *audit) usualAM() (size resources, settings []value) {
	for _, ask := range a.defaultAsks() {
		if ask.noun == "AM" && ask.size.mb > size.mb {
			size, settings = ask.size, ask.settings
		}
	}
	return a.normalize(size), settings
}
