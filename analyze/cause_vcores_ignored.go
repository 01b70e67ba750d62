package analyze

import (
	"fmt"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// vcoresIgnored binds when an application asks for several vcores and every container it is granted
// has one. It is a risk: the containers do come, but nodes are overloaded, and an AM that checks
// what it is given hands them back.
func vcoresIgnored(q *inquiry, v *verdict) {
	returned := q.told("grant_returned")
	granted, _ := returned.amount("granted")
	handedBack := granted.vcores == 1 && returned.size().vcores > 1
	if q.wait.Kind != kindVCores && !handedBack || q.vcores {
		return
	}
	if handedBack {
		q.asked = returned.size()
		v.cite(returned.cited())
		v.show("the AM hands back each container that it is granted")
	}
	v.standing = true
	v.cite(citation{ref: q.wait.Ref}, q.scheduler.source)
	v.citeGrant(lastGrant([]*application{q.app}))
	v.show(fmt.Sprintf("asked for %s in each container; granted 1", words.Plural(q.asked.vcores, "vcore")))
	fixes := []model.Fix{change(q.calculatorClass, dominantCalculator, "containers then get the vcores they ask for, and nodes fill up by vcores too")}
	if q.is(fifoScheduler) {
		fixes = append(fixes, change(q.scheduler, capacitySchedulerClass, "FifoScheduler cannot count vcores"))
	} else {
		v.use(q.calculatorClass)
		v.cite(q.calculatorClass.source)
	}
	v.offer(fixes...)
	v.bind("the scheduler counts memory only", "The scheduler counts memory only, and grants one vcore whatever is asked")
}
