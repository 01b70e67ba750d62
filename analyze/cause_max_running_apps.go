package analyze

import (
	"cmp"
	"fmt"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// An appLimit bounds how many of some applications may run at once.
type appLimit struct {
	who     string
	setting value
	apps    []*application
}

// maxRunningApps binds when the queue, one above it or the user already runs as many applications as allowed.
// CapacityScheduler says so, and refuses outright past a second limit. FairScheduler logs nothing.
func maxRunningApps(q *inquiry, v *verdict) {
	if refusal := q.told("too_many_apps"); refusal != nil {
		q.tooManyApps(v, refusal)
		return
	}
	steps := q.app.attemptSteps()
	if !q.forAM() || q.is(fifoScheduler) || lastOf(steps, "app_runnable") != nil || q.app.isActive() {
		return
	}
	told := q.told("running_apps")
	var fixes []model.Fix
	for _, limit := range q.appLimits() {
		// Applications are admitted in the order of their ids.
		ahead := slices.DeleteFunc(slices.Clone(limit.apps), func(a *application) bool { return a == q.app || a.id > q.app.id && a.am() == nil })
		if !limit.setting.isSet() || int64(len(ahead)) < limit.setting.int() || told == nil && !q.is(fairScheduler) && q.reported == nil {
			continue
		}
		v.rely(limit.setting)
		v.show(fmt.Sprintf("%s may run %s at once, and %d came first", limit.who, words.Plural(limit.setting.int(), "application"), len(ahead)))
		fixes = append(fixes, change(limit.setting, fmt.Sprint(len(limit.apps)), "all that wait may then run"))
		if v.scope == "" {
			v.scope = limit.who
			v.hold(ahead, everything)
		}
	}
	switch {
	case told != nil:
		v.stated(told)
	case len(fixes) == 0 && q.is(fairScheduler) && !q.given[fairXML] && lastOf(q.logged, "allocation_file", "missing") == nil:
		v.cannotTell("FairScheduler's limits on applications are not in the input", collectFile(fairXML))
		return
	case len(fixes) == 0:
		v.pass(unlimited, "no limit on running applications is reached")
		return
	}
	if len(fixes) == 0 {
		fixes = q.statedAppLimit(v, told)
	}
	v.offer(fixes...)
	v.bind("as many applications run as are allowed", fmt.Sprintf("%s already runs as many applications as it may, so this one is held in ACCEPTED", v.scope))
}

func (q *inquiry) appLimits() []appLimit {
	const none = "2147483647"
	own := q.where(func(a *application) bool { return a.user == q.app.user })
	var limits []appLimit
	for _, path := range lineage(q.app.queue) {
		setting := q.fairSetting(path, "maxRunningApps", "queueMaxAppsDefault", none)
		if !q.is(fairScheduler) {
			setting = q.capacityQueue(path).setting(q.scene, "max-parallel-apps", none, "maxParallelApps", 1)
		}
		limits = append(limits, appLimit{path, setting, q.inQueue(path)})
	}
	setting := q.fairSetting("", "user."+q.app.user+".maxRunningApps", "userMaxAppsDefault", none)
	if !q.is(fairScheduler) {
		if setting = q.lookUp(capacityXML, capacityPrefix+"user."+q.app.user+".max-parallel-apps", none); !setting.isSet() {
			setting = q.lookUp(capacityXML, capacityPrefix+"user.max-parallel-apps", none)
		}
	}
	if q.app.user == "" {
		return limits
	}
	return append(limits, appLimit{q.app.user, setting, own})
}

// statedAppLimit names the setting from YARN's own words, where no file gives its value.
func (q *inquiry) statedAppLimit(v *verdict, told *fact) []model.Fix {
	named := cmp.Or(q.overheard(func(f *fact) bool { return f.State == "running_apps" }), told)
	queue := cmp.Or(fullPath(named.Queue), q.app.queue)
	v.cite(named.cited())
	v.scope = cmp.Or(named.User, queue, "The queue")
	v.show("YARN holds the application until one of those that run has ended")
	key := map[[2]bool]value{ // by: from the RM's log, which means CapacityScheduler; about a user
		{true, false}:  {file: capacityXML, key: capacityPrefix + queue + ".max-parallel-apps"},
		{true, true}:   {file: capacityXML, key: capacityPrefix + "user." + named.User + ".max-parallel-apps"},
		{false, false}: {file: fairXML, key: queue + "/maxRunningApps"},
		{false, true}:  {file: fairXML, key: "/user." + named.User + ".maxRunningApps"},
	}[[2]bool{told.Origin == "rm", named.User != ""}]
	return []model.Fix{change(key, "a larger number", "more applications may then run at once")}
}

func (q *inquiry) tooManyApps(v *verdict, refusal *fact) {
	queue := q.capacityQueue(fullPath(refusal.Queue))
	setting := queue.setting(q.scene, "maximum-applications", "", "maxApplications", 1)
	// A user's limit is a fixed part of the queue's, so doubling one doubles the other.
	to := max(setting.int(), refusal.Count, 1) * 2
	v.stated(refusal)
	v.show(fmt.Sprintf("%s has %s, running or pending, which is its limit", cmp.Or(refusal.User, queue.path), words.Plural(refusal.Count, "application")))
	v.scope = queue.path
	v.offer(change(setting, itoa(to), "the queue then accepts twice as many"))
	v.bind("the queue takes no more applications", queue.path+" has as many applications as it may, so the RM refused this one")
}
