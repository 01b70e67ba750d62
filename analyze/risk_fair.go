package analyze

import (
	"fmt"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

func fairMaximums(a *audit) {
	for _, path := range a.queues {
		setting, floor := a.fairElement(path, "maxResources", ""), a.fairElement(path, "minResources", "")
		most, ok := a.fairAmount(setting.text, unlimited)
		if !ok {
			continue
		}
		if !a.measured && strings.Contains(setting.text, "%") {
			a.skip("maximums given as percentages: no RM log gives the cluster's size")
		}
		least := a.fairMinimum(path)
		if lifted, _ := a.fairMaximum(path); !a.fits(a.normalize(resources{}), lifted) {
			a.zeroMaximum(path, path, setting, most)
		} else if !a.fits(least, most) && (a.measured || !strings.Contains(floor.text, "%")) {
			outcome := "the minimum is taken as the maximum"
			if !a.hasFairOf2(8) {
				outcome = "it can never have its minimum"
			}
			v := a.flag("queue-minimum-above-maximum", "queue-max", path, "The minimum of %s is above its maximum, so %s", path, outcome)
			v.rely(floor, setting)
			v.show(fmt.Sprintf("minResources of %s %s > maxResources %s", path, floor.text, setting.text))
			v.offer(change(setting, a.fairTextOf(most.atLeast(least)), "the file then says what the queue may have"))
			v.offer(change(floor, fairText(least.atMost(most)), "the queue is then held to its maximum"))
		}
	}
}

// fairTextOf writes an amount whose dimensions may be unlimited, or part of a cluster of unknown size.
func (a *audit) fairTextOf(r resources) string {
	if r.mb >= vast.mb/1000 || r.vcores >= vast.vcores/1000 {
		return "no less than minResources"
	}
	return fairText(r)
}

func (a *audit) zeroMaximum(queue, who string, setting value, most resources) *verdict {
	outcome := "nothing there can start"
	if !a.hasFairOf2(8) {
		outcome = "only one container there can start"
	}
	v := a.flag("zero-maximum", "queue-max", queue, "The maximum of %s, %s, holds no container, so %s", who, setting.text, outcome)
	v.rely(setting)
	v.show(a.say("maximum of %s = %s, below the smallest container of %v", who, setting.text, a.normalize(resources{})))
	if most.mb == 0 || most.vcores == 0 {
		v.show("zero means none at all, not unlimited, under the fair policy as under drf")
	}
	if most.vcores == 0 && most.mb >= a.minMB.int() && most.mb < vast.mb/1000 {
		v.offer(change(setting, fairText(resources{most.mb, most.mb / max(a.normalize(resources{}).mb, 1)}), "memory is then the only limit for containers of one vcore"))
	}
	v.offer(change(setting, "removed", "there is then no such maximum"))
	if queue == "root.default" {
		v.offer(advice("the queue of every application", "one other than default", applyResubmit, "if the queue is closed on purpose, nothing then waits in it"))
	}
	return v
}

// fairDefaults flags the file's defaults, which also hold for root and every other parent.
func fairDefaults(a *audit) {
	setting := a.lookUp(fairXML, "/queueMaxResourcesDefault", "")
	most, ok := a.fairAmount(setting.text, unlimited)
	if !ok {
		return
	}
	ignored := !a.hasFairOf2(8) || !a.fairElement("", "queueMaxResourcesDefault", "").isSet()
	switch {
	case !a.fits(a.normalize(resources{}), most):
		v := a.zeroMaximum("", "every queue without one of its own", setting, most)
		if ignored {
			v.summary = fmt.Sprintf("This Hadoop ignores queueMaxResourcesDefault; from 2.8 its value, %s, stops every application", setting.text)
		} else if a.version.major == 0 {
			v.show("Hadoop 2.7 and older ignore the element, until they are upgraded")
		}
	case !ignored && !a.fairElement("root", "maxResources", "").isSet() && !a.fits(a.cluster, most.atLeast(a.fairMinimum("root"))):
		v := a.flag("default-caps-root", "queue-max", "", "queueMaxResourcesDefault also applies to root, so the whole cluster is held to %s", setting.text)
		v.rely(setting)
		v.show("maximum of root = queueMaxResourcesDefault = " + setting.text)
		to := "100%"
		if a.measured {
			to = fairText(a.cluster)
		} else {
			v.assumed = append(v.assumed, "the cluster is larger than that")
		}
		v.offer(change(a.fairElement("root", "maxResources", ""), to, "the default then holds only for the queues under root"))
	}
}

// fairAMShares puts one AM to the gate in each queue of an idle cluster.
func fairAMShares(a *audit) {
	if a.version.before(2, 5) || !a.given[fairXML] {
		return
	}
	am, sizedBy := a.usualAM()
	leaves := a.leafQueues
	if len(leaves) == 0 {
		leaves = []string{"root.default"}
	}
	for _, path := range leaves {
		share := a.fairSetting(path, "maxAMShare", "queueMaxAMShareDefault", "0.5")
		most, maximum := a.fairMaximum(path)
		if share.float() == 0 {
			v := a.flag("am-share-too-small", "am-limit", path, "%s has no share for AMs, so no application in it starts", path)
			v.rely(share)
			v.show(fmt.Sprintf("AM limit of %s = fair share x 0 = nothing; not even the first application is exempt", path))
			v.offer(change(share, "0.5", "AMs may then take half of the queue's share"))
			continue
		}
		if !a.measured && (most.mb >= vast.mb/1000 || most.vcores >= vast.vcores/1000) {
			a.skip("the share for AMs in queues with no fixed maximum: no RM log gives the cluster's size")
			continue
		}
		q, gate := a.suppose(path, ""), &verdict{confidence: model.Derived}
		q.request(kindAM, am, 1)
		if q.fairAMLimit(gate, nil); gate.status != binds || !a.fits(am, most) {
			continue
		}
		v := a.flag("am-share-too-small", "am-limit", path, "The share that %s may spend on AMs does not hold one, so no application in it starts", path)
		gate.summary = v.summary
		*v = *gate
		v.cite(maximum.source, a.fairElement(path, "queue", "").source)
		for _, setting := range sizedBy {
			v.cite(setting.source)
		}
	}
}

func fairAppLimits(a *audit) {
	for _, row := range a.rowsInUse() {
		if row.File == fairXML && row.Value == "0" && (strings.HasSuffix(row.Key, "maxRunningApps") || strings.HasSuffix(row.Key, "MaxAppsDefault")) {
			a.noneMayRun(row)
		}
	}
	usual := a.fairElement("", "queueMaxAppsDefault", "0")
	if usual.int() <= 0 || a.fairElement("root", "maxRunningApps", "").isSet() {
		return
	}
	var total int64
	for _, path := range a.leafQueues {
		total += a.fairSetting(path, "maxRunningApps", "queueMaxAppsDefault", "0").int()
	}
	if total > usual.int() {
		v := a.flag("default-caps-root", "max-running-apps", "", "queueMaxAppsDefault also applies to root, so the whole cluster runs only %s at once", words.Plural(usual.int(), "application"))
		v.rely(usual)
		v.show(fmt.Sprintf("the queues allow %s in all; root allows %s", words.Grouped(total), usual.text))
		v.offer(change(a.fairElement("root", "maxRunningApps", ""), itoa(total), "each queue directly under root may then reach its own limit"))
	}
}

// allocationFileMissing reports that the RM, by its log, runs without the file that was given.
func allocationFileMissing(a *audit) {
	line := lastOf(a.observed.logged, "allocation_file")
	if line == nil || line.State != "missing" || !a.given[fairXML] {
		return
	}
	name := a.lookUp(yarnSite, "yarn.scheduler.fair.allocation.file", fairXML)
	v := a.flag("file-not-read", causeUnexplained, "", "The RM found no allocation file, so it runs on defaults and nothing in %s takes effect", fairXML)
	v.stated(line)
	v.cite(name.source)
	v.show("a relative name is looked for on the RM's classpath only")
	v.offer(change(name, "the file's absolute path", "the RM then loads it"))
}
