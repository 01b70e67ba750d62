package analyze

import (
	"fmt"

	"yarnscope/internal/model"
)

// fairAMLimit works out maxAMShare, which FairScheduler applies silently and even to a queue's first application.
func (q *inquiry) fairAMLimit(v *verdict, told *fact) {
	setting := q.fairSetting(q.app.queue, "maxAMShare", "queueMaxAMShareDefault", "0.5")
	if q.version.before(2, 5) || setting.float() == -1 && told == nil {
		v.pass(unlimited, "the queue has no limit on AMs")
		return
	}
	if entry := q.reported.queue(q.app.queue); entry != nil && entry.Fields["amLimit"] != "" {
		q.reportedFairAMLimit(v, told, entry, setting)
		return
	}
	apps := q.inQueue(q.app.queue)
	used, _ := q.amUseOf(apps)
	base, drf := q.fairShare(q.app.queue), isDRF(q.fairPolicy(q.app.queue))
	sums := calculator{vcores: drf || q.hasFairOf2(9)}
	if most, _ := q.fairMaximum(q.app.queue); !drf {
		base.vcores = min(q.cluster.minus(q.inUse()).vcores, most.vcores) // the fair policy gives no share of vcores
	}
	limit := base.scaledUp(float32(setting.float()), resources{1, 1})
	if sums.fits(used.plus(q.ask), limit) {
		q.passIfSure(v, sums.count(q.ask, limit.minus(used)), sums.say("AMs use %v of a limit of %v", used, limit))
		switch {
		case told != nil:
			q.statedAMLimit(v, told)
		case setting.unseen:
			v.cannotTell("the queue's maxAMShare is not in the input", collectFile(fairXML))
		default:
			v.measure(sums.limit(model.LimitAM, q.app.queue, used, resources{}, limit))
		}
		return
	}
	if (base.mb <= 0 || sums.vcores && base.vcores <= 0) && told == nil {
		return // no share of nothing would admit it: the queue's maximum or the cluster is what binds
	}
	v.rely(setting)
	v.blame(sums.limit(model.LimitAM, q.app.queue, used, q.ask, limit))
	q.showAsk(v)
	v.show(sums.say("AM limit of %s = fair share %v x %s = %v", q.app.queue, base, setting.text, limit),
		sums.say("running AMs %v + this one %v = %v, above the limit", used, q.ask, used.plus(q.ask)))
	v.hold(apps, q.amUse)
	if told != nil {
		v.stated(told)
	}
	setting.key = q.app.queue + "/maxAMShare"
	if share := twentieths(sums.ratio(q.amsWanted(apps), base)); share <= 1 && (q.sized || used.mb > 0) {
		v.offer(change(setting, decimal(share), "the AMs that wait then fit in the queue's share"))
	}
	q.notPlacedForShare(v, setting)
}

// notPlacedForShare binds, and offers last the fix that always works.
func (q *inquiry) notPlacedForShare(v *verdict, share value) {
	v.offer(change(share, "-1", "AMs are then not limited, and many at once could fill the queue"))
	v.bind(amShareUsedUp, fmt.Sprintf("The AM does not fit in the share that %s may spend on AMs, so it is not placed", q.app.queue))
}
