package analyze

import (
	"fmt"
	"math"
	"strings"
)

// farBelow is the part of a queue's maximum under which a user's limit is a risk. Two even queues on defaults just pass.
const farBelow = 0.5

func userLimitFactors(a *audit) {
	for _, path := range a.leafQueues {
		queue := a.capacityQueue(path)
		factor := queue.factor.float()
		if factor == -1 && !a.version.predates("3.4.0") {
			if a.version.major == 0 {
				a.skip("user-limit-factor -1, which needs Hadoop 3.4: give --hadoop-version")
			}
			continue
		}
		sized := a.judgeable(queue) && queue.fraction > 0
		reach := queue.fraction * float32(factor)
		var v *verdict
		switch {
		case factor == -1:
			v = a.flag("factor-minus-one", "user-limit", path, "A user-limit-factor of -1 means no limit only from Hadoop 3.4; on %s it leaves a user of %s with nothing", a.version.text, path)
			v.show("user limit = guarantee x factor -1, which is below zero")
		case factor < 1:
			v = a.flag("factor-below-one", "user-limit", path, "A lone user of %s cannot reach the queue's capacity, however idle it is", path)
			v.show(fmt.Sprintf("user limit of %s = guarantee x factor %s", path, queue.factor.text))
		case sized && float64(reach) < float64(queue.ceilingAt)*farBelow-1e-6:
			v = a.flag("factor-caps-user", "user-limit", path, "One user of %s is held to %s of the cluster, though the queue may reach %s", path, percent(reach), percent(queue.ceilingAt))
		default:
			continue
		}
		v.rely(queue.factor)
		to := 1.0
		if sized {
			v.cite(queue.capacity.source, queue.maximum.source)
			to = max(math.Ceil(float64(queue.ceilingAt)/float64(queue.fraction)-1e-3), 1)
		}
		if sized && factor >= 0 {
			v.arithmetic = []string{fmt.Sprintf("user limit of %s = guarantee %s x factor %s = %s of the cluster; the queue's maximum is %s",
				path, percent(queue.fraction), queue.factor.text, percent(reach), percent(queue.ceilingAt))}
		}
		effect := "one user may then take the queue's capacity"
		if sized {
			effect = fmt.Sprintf("one user may then take %s of the cluster, the queue's maximum", percent(queue.ceilingAt))
		}
		queue.factor.key = capacityPrefix + path + ".user-limit-factor"
		v.offer(change(queue.factor, decimal(to), effect))
	}
}

// capacityAMShares flags a share that keeps a second application out. The first is always let in.
func capacityAMShares(a *audit) {
	am, sizedBy := a.usualAM()
	for _, path := range a.leafQueues {
		queue := a.capacityQueue(path)
		share := queue.amShare.float()
		if share > 1 {
			v := a.flag("am-share-above-one", "self-deadlock", path, "maximum-am-resource-percent is a fraction, so %s lets AMs fill %s and leave no room for their tasks", queue.amShare.text, path)
			v.rely(queue.amShare)
			v.show(fmt.Sprintf("AM limit of %s = %s of the queue", path, percent(float32(share))))
			v.offer(change(queue.amShare, decimal(min(max(share/100, 0.1), 0.5)), "AMs then leave room for tasks"))
			continue
		}
		if share > 0 && !a.measured {
			a.skip("the share for AMs: no RM log gives the cluster's size")
		}
		if share > 0 && (!a.measured || !a.judgeable(queue) || queue.fraction == 0) {
			continue
		}
		base, perUser := a.larger(queue.guarantee, queue.ceiling), float32(math.Abs(queue.factor.float()))
		queueLimit, userLimit := base.scaledUp(float32(share), a.minimum()), queue.guarantee.scaledUp(float32(share)*perUser, a.minimum())
		limit, who := queueLimit, path
		if a.fits(am.times(2), queueLimit) {
			limit, who = userLimit, "one user of "+path
		}
		if a.fits(am.times(2), limit) {
			continue
		}
		v := a.flag("am-share-too-small", "am-limit", path, "The share for AMs does not hold two, so %s runs one application at a time", who)
		v.rely(queue.amShare)
		for _, setting := range sizedBy {
			v.cite(setting.source)
		}
		if share <= 0 {
			v.show(fmt.Sprintf("AM limit of %s = the queue x %s = nothing; only the first application is exempt", path, queue.amShare.text))
			v.offer(change(queue.amShare, "0.1", "AMs may then take 10% of the queue"))
			continue
		}
		v.cite(queue.capacity.source)
		if who == path {
			v.show(a.say("AM limit of %s = %v x %s, rounded up = %v; two AMs need %v", path, base, queue.amShare.text, limit, am.times(2)))
		} else {
			v.show(a.say("AM limit of one user of %s = %v x %s x factor %s, rounded up = %v; two AMs need %v", path, queue.guarantee, queue.amShare.text, queue.factor.text, limit, am.times(2)))
		}
		a.suppose(path, "").offerAMShare(v, queue, a.ratio(am.times(2), base), a.ratio(am.times(2), queue.guarantee)/float64(max(perUser, 1e-6)))
	}
}

func capacityAppLimits(a *audit) {
	for _, path := range a.leafQueues {
		queue, own := a.capacityQueue(path), a.queueSetting(path, "maximum-applications", "-1")
		total := a.lookUp(capacityXML, capacityPrefix+"maximum-applications", "10000")
		if !a.judgeable(queue) || !queue.capacity.isSet() || a.hasLabelCapacity(path) && !a.version.predates("3.4.0") {
			continue
		}
		if own.int() < 0 {
			if own = a.lookUp(capacityXML, capacityPrefix+"global-queue-max-application", "-1"); own.int() <= 0 {
				own = total
			}
		}
		most, how := own.int(), own.text
		if own.key == total.key {
			most = int64(float32(total.int()) * queue.fraction)
			how = fmt.Sprintf("%s x %s, rounded down = %d", total.text, percent(queue.fraction), most)
		}
		perUser := int64(float64(most) * queue.userPercent.float() / 100 * queue.factor.float())
		if most > 0 && (perUser > 0 || queue.factor.float() <= 0) {
			continue
		}
		v := a.flag("no-applications", "max-running-apps", path, "%s takes no application, so the RM refuses every one submitted to it", path)
		v.rely(own)
		v.cite(queue.capacity.source)
		v.show(fmt.Sprintf("applications in %s = %s", path, how))
		if most > 0 {
			v.show(fmt.Sprintf("for one user = %d x %s%% x factor %s, rounded down = 0", most, queue.userPercent.text, queue.factor.text))
		}
		v.offer(change(a.queueSetting(path, "maximum-applications", ""), "1000", "the queue then takes applications whatever its capacity"))
	}
	for _, row := range a.rowsInUse() {
		if strings.HasSuffix(row.Key, ".max-parallel-apps") && row.Value == "0" && !a.version.predates("3.3.1") {
			a.noneMayRun(row)
		}
	}
}

func (a *audit) noneMayRun(row *settingRow) {
	v := a.flag("no-applications", "max-running-apps", row.Queue, "%s is 0, so the applications that it covers stay in ACCEPTED", row.Key)
	v.scope = row.Key
	v.rely(row.setting())
	v.show("applications that may run at once = 0, which is not unlimited")
	v.offer(change(row.setting(), "removed", "applications may then run"))
}
