package analyze

import (
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/model"
)

// vast stands in for a cluster of unknown size: no amount in a file reaches a percentage of it.
var vast = resources{1 << 40, 1 << 30}

// An audit is one set of configuration files being held against the rules. docs/check.md lists them.
type audit struct {
	*scene          // an idle cluster under the files
	observed *scene // what the logs show
	deployed deployment
	// measured is false if the cluster's size is not known.
	measured    bool
	queues      []string
	leafQueues  []string
	fileIsInUse bool // false while a scheduler's file is judged on the chance that it is meant to be

	risks   []*risk
	skipped []string
}

// The rules for any scheduler, and for each one's own file.
var (
	commonRules = []func(*audit){
		minimumAboveMaximum, nodeBelowMinimum, maximumAboveNode, oneVCore, fifoOneVCore, vcoresNotCounted, applicationSizes,
		misplacedKeys, overriddenKeys, misspeltKeys, repeatedSettings, unreadableNumbers, settingsTooNew,
		wrongPreemptionSwitch, wideReservations,
	}
	schedulerRules = map[string][]func(*audit){
		capacityScheduler: {
			capacitySums, capacityMaximums, queueAboveGlobalMaximum, userLimitFactors, capacityAMShares, capacityAppLimits,
			labelCapacities, strayQueueKeys, capacityPreemption,
		},
		fairScheduler: {
			fairMaximums, fairDefaults, fairAMShares, fairAppLimits, queueAboveGlobalMaximum, fairIncrement,
			ignoredElements, allocationFileMissing, fairPreemption,
		},
	}
)

func runAudit(d deployment, observed *scene, hadoop string) *audit {
	a := &audit{observed: observed, deployed: d, measured: observed.knowsNodes() && !observed.unseenNodes, fileIsInUse: true}
	f := d.files()
	a.enter(observed.under(f, hadoop))
	for _, rule := range commonRules {
		rule(a)
	}
	chosen := a.scene
	for _, own := range [][2]string{{capacityScheduler, capacityXML}, {fairScheduler, fairXML}} {
		scheduler, file := own[0], own[1]
		a.fileIsInUse = chosen.is(scheduler)
		switch {
		case a.fileIsInUse:
			a.enter(chosen)
			if !f.given[file] {
				a.skip("the queues: %s was not given", file)
			}
		case !f.given[file]:
			continue
		case chosen.scheduler.isSet():
			a.enter(chosen)
			a.schedulerFileUnused(file, scheduler)
			a.skip("%s: the scheduler is %s, which does not read it", file, className(chosen.scheduler.text))
			continue
		default: // vendors change the default scheduler, so the file may well be the one in use
			a.enter(chosen)
			a.schedulerFileUnused(file, scheduler)
			other := d.files()
			other.byKey[keyScheduler] = &settingRow{Key: keyScheduler, Value: scheduler}
			a.enter(observed.under(other, hadoop))
		}
		for _, rule := range schedulerRules[scheduler] {
			rule(a)
		}
	}
	return a
}

func (a *audit) enter(s *scene) {
	if a.measured {
		a.scene = s.idle(a.observed.usableNodes())
	} else {
		a.scene = s.idle(nil)
		a.cluster = vast
	}
	a.queues, a.leafQueues = a.queueTree()
}

// flag records a risk, and returns its verdict for the arithmetic, evidence and fixes.
func (a *audit) flag(rule, cause, queue, format string, args ...any) *verdict {
	v := &verdict{confidence: model.Derived, summary: a.say(format, args...)}
	a.risks = append(a.risks, &risk{verdict: v, rule: rule, cause: cause, queue: queue})
	return v
}

// skip records something that could not be judged.
func (a *audit) skip(format string, args ...any) {
	a.skipped = append(a.skipped, fmt.Sprintf(format, args...))
}

// rowsInUse returns the settings that the scheduler under audit reads.
func (a *audit) rowsInUse() []*settingRow {
	return slices.DeleteFunc(a.deployed.rows(), func(row *settingRow) bool {
		return a.byKey[row.id()] != row || a.scheduler.isSet() && (row.File == fairXML && !a.is(fairScheduler) || row.File == capacityXML && !a.is(capacityScheduler))
	})
}

// nodeSize is the largest node in one dimension, from the RM's log or from yarn-site.xml. Its figure is zero if neither tells.
func (a *audit) nodeSize(d dimension) value {
	written := a.lookUp(yarnSite, d.nodeKey, "0")
	if largest, example := a.largestNode(); example != nil && d.of(largest) >= written.int() {
		return a.nodeSetting(d.nodeKey, d.of(largest), example)
	}
	if written.int() < 0 { // the NodeManager works it out
		written.text = "0"
	}
	return written
}

// relyOnNode cites a node's size. One file cannot show that other hosts have the same.
func relyOnNode(v *verdict, size value) {
	v.cite(size.source)
	if !size.logged {
		v.assumed = append(v.assumed, "every NodeManager has this "+size.key)
	}
}

// schedulerFileUnused flags the only scheduler file given, if it is not that of the scheduler in use.
func (a *audit) schedulerFileUnused(file, scheduler string) {
	if a.scheduler.unseen || a.given[capacityXML] && a.given[fairXML] || a.is(fifoScheduler) && file == capacityXML {
		return
	}
	rows := a.deployed.rows()
	first := rows[slices.IndexFunc(rows, func(row *settingRow) bool { return row.File == file })]
	if first.File == capacityXML && !slices.ContainsFunc(a.deployed, func(c *configFile) bool { return c.role == capacityXML }) {
		return // a stray key or two, as in the RM's own /conf
	}
	v := a.flag("file-not-read", causeUnexplained, "", "The scheduler is %s, so nothing in %s takes effect", className(a.scheduler.text), file)
	v.rely(a.scheduler, first.setting())
	if !a.scheduler.isSet() {
		v.suspect("the build keeps Hadoop's default scheduler; some vendors change it")
	}
	class := capacitySchedulerClass
	if scheduler == fairScheduler {
		class = strings.Replace(class, "capacity."+capacityScheduler, "fair."+fairScheduler, 1)
	}
	v.show(fmt.Sprintf("%s is read by %s alone", file, scheduler))
	v.offer(change(a.scheduler, class, "the file then takes effect"))
}
