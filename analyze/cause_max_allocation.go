package analyze

import (
	"cmp"
	"fmt"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// An excess is an ask above the largest container, in one dimension or both.
type excess struct {
	asked resources
	// limit is the largest container, and is unlimited in a dimension that is not known.
	limit resources
	// configured is the scheduler's own maximum as an exception gave it, or zero.
	configured resources
}

func (e excess) inMemory() bool { return e.asked.mb > e.limit.mb }
func (e excess) inVCores() bool { return e.asked.vcores > e.limit.vcores }

// maxAllocation binds when an ask is larger than any container the RM grants.
// A register response that allows one vcore is the same limit before anyone has hit it.
func maxAllocation(q *inquiry, v *verdict) {
	e := excess{asked: q.asked, limit: resources{unlimited, unlimited}}
	reply := q.readReplies(&e)
	refusal := cmp.Or(q.told("above_maximum"), lastOf(q.words, "diagnostic", "above_maximum"))
	if refusal != nil && q.wait.Kind != kindRefusal && q.sized && refusal.size().mb != q.asked.mb && refusal.size().vcores != q.asked.vcores {
		refusal = nil // it is about another of the application's asks
	}
	largest, example := q.largestNode()
	switch {
	case q.aboveLargestOther(v, refusal):
		return
	case q.wait.Kind == kindReply:
		e.asked = resources{0, 2}
		v.stated(q.notices[0])
	case refusal != nil:
		e.readRefusal(refusal)
		v.stated(refusal)
		v.cite(reply.cited())
	case !q.sized && !q.aboveEveryNode(v, &e):
		return
	case e.inMemory() || e.inVCores():
		v.cite(reply.cited())
	case q.knowsNodes() && !q.unseenNodes && !q.fits(q.ask, largest):
		// Before 2.7, and until a node has registered, the RM accepts such an ask and never grants it.
		e.asked, e.limit = q.ask, largest
		if !q.vcores {
			e.limit.vcores = unlimited
		}
		v.cite(example.registration.cited())
	case q.knowsNodes() || reply != nil:
		v.pass(unlimited, q.say("the ask of %v is within the largest container", q.ask))
		return
	default:
		return
	}
	if q.sizeGuess != "" {
		v.suspect(q.sizeGuess)
	}
	q.explainExcess(v, e)
}

// readReplies takes the limit from the application's register responses, and returns the last of them.
func (q *inquiry) readReplies(e *excess) (last *fact) {
	for _, f := range slices.Concat(q.words, q.notices) {
		if f.Type != "register_response" {
			continue
		}
		if last = f; f.MemoryMB != nil {
			e.limit.mb = *f.MemoryMB
		}
		if f.VCores != nil {
			e.limit.vcores = *f.VCores
		}
	}
	return last
}

func (e *excess) readRefusal(f *fact) {
	e.asked = f.size()
	if limit, ok := f.amount("limit"); ok {
		e.limit = resources{limit.mb, cmp.Or(limit.vcores, unlimited)}
	}
	if text := f.Fields["limit_mb"]; text != "" {
		e.limit.mb = value{text: text}.int()
	}
	if text := f.Fields["limit_vcores"]; text != "" {
		e.limit.vcores = value{text: text}.int()
	}
	e.configured, _ = f.amount("configured")
}

// aboveEveryNode finds the size of an ask in CapacityScheduler's warning that it exceeds a whole node.
// The warning names no application, so it is taken only if no other waits for something unknown.
func (q *inquiry) aboveEveryNode(v *verdict, e *excess) bool {
	largest, _ := q.largestNode()
	warning := q.overheard(func(f *fact) bool { return f.State == "above_node" && !q.fits(f.size(), largest) })
	if warning == nil || !q.app.isActive() {
		return false
	}
	if len(q.where(func(a *application) bool { return a.isActive() && len(a.waits) > 0 })) > 1 {
		v.suspect("the warning about an ask larger than a node names no application; it is taken to be this one's")
	}
	v.cite(warning.cited())
	e.asked, e.limit = warning.size(), largest
	return true
}

func (q *inquiry) explainExcess(v *verdict, e excess) {
	v.standing, v.scope = true, fmt.Sprint(e.inMemory(), e.inVCores(), e.limit.atMost(e.asked))
	shrunk := *q
	shrunk.asked = e.asked
	var raise []model.Fix
	var over string
	if e.inMemory() {
		v.blame(limitIn(false, model.LimitContainer, "", resources{}, e.asked, e.limit))
		over = q.say("%v, and the largest container is %v", memory(e.asked.mb), memory(e.limit.mb))
		v.show(q.say("asked %v > largest container %v", memory(e.asked.mb), memory(e.limit.mb)))
		raise = q.raiseMaximum(v, e, q.dimensions()[0])
	}
	if e.inVCores() {
		over = cmp.Or(over, fmt.Sprintf("%s, and the largest container has %d", words.Plural(e.asked.vcores, "vcore"), e.limit.vcores))
		if q.wait.Kind != kindReply {
			v.blame(limitIn(true, model.LimitContainer, "", resources{}, e.asked, e.limit))
			v.show(fmt.Sprintf("asked %s > largest container %s", words.Plural(e.asked.vcores, "vcore"), words.Plural(e.limit.vcores, "vcore")))
		}
		if e.limit.vcores != 1 || !q.blameFIFO(v) {
			raise = append(raise, q.raiseMaximum(v, e, q.dimensions()[1])...)
		}
	}
	v.offer(raise...)
	if q.wait.Kind == kindReply {
		v.bind("one vcore at most", "The RM allows one vcore in a container (max-cpu: 1), so any ask for more will be refused")
		return
	}
	v.offer(shrunk.shrinkAsk(e.limit.atMost(e.asked), "the ask is then within the largest container")...)
	if over == "" { // the limit was not logged
		v.show("the RM refused the ask; its message gives the figures")
		v.bind("the ask is above the largest container", "The ask exceeds the largest container that the RM grants")
		return
	}
	v.bind("the ask is above the largest container", fmt.Sprintf("Each %s asks for %s, so it can never be granted", q.noun(), over))
}
