package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// A userBudget is CapacityScheduler's limit for one user of one queue.
type userBudget struct {
	limit resources
	// capped is true if the factor sets the limit, and false if sharing with other users does.
	capped bool
	users  int64
}

// userLimit binds when the user already holds more of the queue than one user may.
// The ask is not added before comparing, so a user can end one container over.
func userLimit(q *inquiry, v *verdict) {
	if !q.is(capacityScheduler) {
		return
	}
	told := cmp.Or(q.told("user_limit"), q.overheard(func(f *fact) bool {
		return f.State == "user_limit" && f.User == q.app.user && q.queuePath(f.Queue) == q.app.queue
	}))
	queue := q.capacityQueue(q.app.queue)
	if q.reportedUserLimit(v, queue, told) {
		user := q.reported.user(q.app)
		v.blame(q.userShare(user.used().minus(q.app.reservation.times(int64(q.app.reserved))), user.size()))
		return
	}
	if q.cluster.mb == 0 || !queue.known || q.app.user == "" {
		if told != nil {
			q.statedUserLimit(v, queue, told)
		} else if len(q.nodes) == 0 || q.cluster.mb > 0 {
			v.cannotTell("the queue's capacity and use are not in the input", collectFile(capacityXML), collectQueues)
		}
		return
	}
	own := slices.DeleteFunc(q.inQueue(q.app.queue), func(a *application) bool { return a.user != q.app.user })
	used := q.charged(own)
	budget := q.userBudget(queue, resources{})
	room := int64(0)
	for ; room < q.pending(); room++ {
		if more := q.ask.times(room); q.compare(used.plus(more), q.userBudget(queue, more).limit) > 0 {
			break
		}
	}
	if user := q.reported.user(q.app); user != nil && user.size().mb > 0 && room == 0 { // the RM has the user within the limit
		room, budget.limit = 1, user.size()
	}
	v.use(queue.capacity.onlyMismatch(), queue.factor.onlyMismatch(), queue.userPercent.onlyMismatch())
	if room == q.pending() && told == nil {
		v.measure(q.userShare(used, budget.limit))
		v.pass(unlimited, q.say("%s holds %v of a limit of %v", q.app.user, used, budget.limit))
		if queue.factor.unseen || !q.complete() {
			v.cannotTell("the queue's user limit or use is not in the input", collectFile(capacityXML), collectQueues)
		}
		return
	}
	if room > 0 && told != nil {
		q.statedUserLimit(v, queue, told)
		return
	}
	v.rely(queue.capacity, queue.factor)
	q.offerUserRoom(v, queue, used, q.userBudget(queue, q.ask.times(room)))
	if room > 0 {
		v.measure(q.userShare(used, budget.limit))
		v.pass(room, q.say("%s may take only %s more under a limit of %v", q.app.user, words.Plural(room, q.noun()), budget.limit))
		return
	}

	v.blame(q.userShare(used, budget.limit))
	v.use(queue.userPercent, q.minMB)
	v.show(queue.describe(q.scene))
	if budget.capped {
		v.show(q.say("user limit = guarantee x factor %s, rounded up = %v; in use %v", queue.factor.text, budget.limit, used))
	} else {
		v.rely(queue.userPercent)
		v.show(q.say("user limit = the queue shared by %d waiting users, at least %s%% each = %v; in use %v", budget.users, queue.userPercent.text, budget.limit, used))
	}
	v.citeGrant(lastGrant(own))
	v.cite(lastOf(q.app.attemptSteps(), "app_activated").cited())
	v.hold(own, everything)
	if last := lastGrant(own); told != nil {
		v.stated(told)
	} else if !queue.factor.logged && budget.capped && last != nil && q.compare(usedBy(own).minus(last.size()), budget.limit) > 0 {
		v.suspect("the RM granted more than " + capacityXML + " allows, so the file may not be what it ran")
	}
	v.scope = q.app.queue + " " + q.app.user
	v.bind(q.say("%s holds %v, above a limit of %v", q.app.user, used, budget.limit),
		q.aboveUserLimit())
}

// userBudget works out the limit as it would be with more granted to this user.
func (q *inquiry) userBudget(queue *capacityQueue, more resources) userBudget {
	required := q.minimum()
	if q.version.before(2, 8) {
		required = q.ask
	}
	users := q.activeUsers()
	apps := q.inQueue(queue.path)
	guarantee, used := q.larger(queue.guarantee, required), q.charged(apps).plus(more)
	current := guarantee
	if q.compare(used.up(q.minimum()), guarantee) >= 0 {
		current = used.up(q.minimum()).plus(required)
	}
	shared := current
	if !q.version.before(2, 9) {
		active := slices.DeleteFunc(apps, func(a *application) bool { return !slices.Contains(users, a.user) })
		shared = q.charged(active).plus(more).plus(required)
	}
	n := int64(len(users))
	share := q.larger(divideUp(shared, n), divideUp(current.scaled(float32(queue.userPercent.float())), 100))
	most := guarantee.scaled(float32(queue.factor.float()))
	if queue.factor.float() == -1 {
		most = queue.ceiling
	}
	return userBudget{limit: q.smaller(share, most).up(q.minimum()), capped: q.compare(most, share) <= 0, users: n}
}

func (q *inquiry) offerUserRoom(v *verdict, queue *capacityQueue, used resources, budget userBudget) {
	// A factor of -1 would do the same, but only from 3.4.
	toCeiling := math.Ceil(float64(queue.ceilingAt)/math.Max(float64(queue.fraction), 1e-6) - 1e-3)
	reach := fmt.Sprintf("one user may then take %s of the cluster, the queue's maximum", percent(queue.ceilingAt))
	if !budget.capped {
		fixes := []model.Fix{change(queue.userPercent, "100", "users are then served in turn of arrival, not in equal shares")}
		if toCeiling > queue.factor.float() && queue.factor.float() != -1 {
			fixes = append(fixes, change(queue.factor, decimal(toCeiling), reach))
		}
		v.offer(fixes...)
		return
	}
	least := math.Ceil(q.ratio(used.plus(q.wanted()), q.larger(queue.guarantee, q.minimum())))
	v.offer(change(queue.factor, decimal(max(toCeiling, least)), reach))
	if least < toCeiling {
		v.offer(change(queue.factor, decimal(least), "just enough for what waits now, unless the user's other applications take the room first"))
	}
}

func (q *inquiry) statedUserLimit(v *verdict, queue *capacityQueue, told *fact) {
	to := "the queue's maximum capacity divided by its capacity"
	capacity, maximum := value{text: told.Fields["capacity"]}.float(), value{text: told.Fields["max_capacity"]}.float()
	if capacity > 0 {
		to = decimal(math.Ceil(maximum/capacity - 1e-3))
		v.show(fmt.Sprintf("the queue is guaranteed %s%% of the cluster, may reach %s%%, and uses %s%%",
			decimal(capacity), decimal(maximum), decimal(value{text: told.Fields["used_capacity"]}.float())))
	}
	if limit, ok := told.amount("limit"); ok {
		v.show(q.say("user limit = %v; in use %v", limit, told.used()))
		if told.UsedMB != nil {
			v.blame(q.userShare(told.used(), limit))
		}
	}
	v.show("one user may hold the queue's guarantee x user-limit-factor")
	v.stated(told)
	v.scope = q.app.queue + " " + q.app.user
	v.offer(change(queue.factor.named(), to, "one user may then reach the queue's maximum"))
	v.bind("the user is at the limit", fmt.Sprintf("%s already holds more of %s than one user may, so %s",
		cmp.Or(q.app.user, "The user"), cmp.Or(q.app.queue, "the queue"), q.shortfall()))
}

func (q *inquiry) aboveUserLimit() string {
	return fmt.Sprintf("%s already holds more of %s than one user may, so %s", cmp.Or(q.app.user, "The user"), cmp.Or(q.app.queue, "the queue"), q.shortfall())
}
