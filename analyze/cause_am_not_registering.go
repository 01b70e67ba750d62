package analyze

import (
	"cmp"
	"strings"
)

// amNotRegistering binds when the AM has its container and never reaches the RM. No limit of the scheduler is involved.
func amNotRegistering(q *inquiry, v *verdict) {
	placed := q.toldPlaced()
	if q.wait.isDemand() && placed == nil {
		return
	}
	if placed != nil {
		v.final = true
		v.cite(placed.cited())
		v.show("YARN says that the AM has its container")
		if q.wait.Until-q.wait.Since < DefaultMinWait.Milliseconds() {
			v.suspect("the input ends within a minute, and a healthy AM can take that long to start")
		}
	}
	v.scope, v.standing = q.wait.Subject, true
	v.citeGrant(q.app.am())
	if q.wait.Kind == kindRegistration {
		v.show("the AM's container was granted, and no registration followed")
	}
	dialling := cmp.Or(q.told("scheduler_unreachable"), lastOf(q.words, "diagnostic", "scheduler_unreachable"))
	if dialling == nil {
		v.next = append(v.next, "yarn logs -applicationId "+cmp.Or(q.app.id, "APPLICATION_ID")+" -am ALL  # what the AM did instead of registering")
		v.bind("the AM does not register", "The AM has its container and never registers, so the application stays in ACCEPTED")
		return
	}
	address := dialling.Fields["address"] + ":8030"
	v.cite(dialling.cited())
	v.show("the AM keeps dialling " + address)
	effect := "the AM then dials the RM; check that the port is open to the workers"
	if strings.Contains(address, "0.0.0.0") {
		v.show("0.0.0.0 is the default, so the AM's configuration does not name the RM")
		effect = "the AM then dials the RM; the file must be on every worker, and on the AM's class path"
	}
	fix := change(q.lookUp(yarnSite, "yarn.resourcemanager.scheduler.address", ""), "RM_HOST:8030", effect)
	fix.Apply = applyResubmit
	v.offer(fix)
	v.bind("the AM cannot reach the RM", "The AM is running and cannot reach the RM at "+address+", so it never asks for anything")
}

// toldPlaced returns the diagnostic in which a client, whose application stays ACCEPTED, was told that the AM has its container.
func (q *inquiry) toldPlaced() *fact {
	if !q.forAM() || q.wait.InRMLog {
		return nil
	}
	return q.told("am_placed")
}
