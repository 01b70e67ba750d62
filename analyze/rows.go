package analyze

import (
	"yarnscope/internal/model"
)

// Times are Unix milliseconds throughout, and zero where the input gives none.

// A fact is a stored event, without its text.
type fact struct {
	Ref         []uint64          `ch:"ref"`
	At          int64             `ch:"at"`
	Type        string            `ch:"type"`
	Origin      string            `ch:"origin"`
	Framework   string            `ch:"framework"`
	Subject     string            `ch:"subject"`
	Application string            `ch:"application_id"`
	Attempt     uint32            `ch:"attempt"`
	Node        string            `ch:"node_id"`
	Queue       string            `ch:"queue"`
	User        string            `ch:"user"`
	State       string            `ch:"state"`
	Name        string            `ch:"name"`
	Count       int64             `ch:"count"`
	Priority    *int64            `ch:"priority"`
	MemoryMB    *int64            `ch:"memory_mb"`
	VCores      *int64            `ch:"vcores"`
	UsedMB      *int64            `ch:"used_mb"`
	UsedVCores  *int64            `ch:"used_vcores"`
	FreeMB      *int64            `ch:"free_mb"`
	FreeVCores  *int64            `ch:"free_vcores"`
	Fields      map[string]string `ch:"fields"`
}

const factColumns = `ref, ifNull(toUnixTimestamp64Milli(time), 0) AS at, type, origin, framework, subject, application_id, attempt,
	node_id, queue, user, state, name, count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields`

func (f *fact) size() resources { return amountOf(f.MemoryMB, f.VCores) }
func (f *fact) used() resources { return amountOf(f.UsedMB, f.UsedVCores) }
func (f *fact) free() resources { return amountOf(f.FreeMB, f.FreeVCores) }

// amount reads a field that holds a resource. A nil fact has none.
func (f *fact) amount(field string) (resources, bool) {
	if f == nil {
		return resources{}, false
	}
	parsed, err := model.ParseAmount(f.Fields[field])
	return resources{parsed.MemoryMB.Value, parsed.VCores.Value}, err == nil
}

// Kinds of wait. SQL finds the first five; the rest are moments that are studied in the same way.
const (
	kindAM           = "am"
	kindContainers   = "containers"
	kindRegistration = "registration" // the AM has its container, and has not registered
	kindChurn        = "churn"        // containers are preempted again and again
	kindVCores       = "vcores"       // several vcores were asked for, and one granted
	kindRefusal      = "refusal"      // YARN refused an ask
	kindReply        = "reply"        // a register response allows one vcore
	kindClash        = "clash"        // two sizes were asked for at one priority
	kindLogEnd       = "log end"      // the state in which the RM's log leaves the cluster

	outcomeOpen = "open"
)

// A wait is a period of unmet demand.
type wait struct {
	Subject     string   `ch:"subject"`
	Application string   `ch:"application_id"`
	Attempt     uint32   `ch:"attempt"`
	Kind        string   `ch:"kind"`
	Ask         string   `ch:"ask"`
	Framework   string   `ch:"framework"`
	MemoryMB    *int64   `ch:"memory_mb"`
	VCores      *int64   `ch:"vcores"`
	Priority    *int64   `ch:"priority"`
	Pending     int64    `ch:"pending"`
	Granted     int64    `ch:"granted"`
	Since       int64    `ch:"first_at"`
	Until       int64    `ch:"last_at"`
	Outcome     string   `ch:"outcome"`
	InRMLog     bool     `ch:"in_rm_log"`
	Ref         []uint64 `ch:"ref"`
}

const waitColumns = `subject, application_id, attempt, kind, ask, framework, memory_mb, vcores, priority, pending, granted,
	ifNull(toUnixTimestamp64Milli(since), 0) AS first_at, ifNull(toUnixTimestamp64Milli(until), 0) AS last_at, outcome, in_rm_log, ref`

type run = model.Run

type lifetime struct {
	Application string `ch:"application_id"`
	Queue       string `ch:"queue"`
	User        string `ch:"user"`
	Title       string `ch:"title"`
	First       int64  `ch:"first"`
	Last        int64  `ch:"last"`
}

type container struct {
	Application string   `ch:"application_id"`
	Node        string   `ch:"node"`
	MemoryMB    *int64   `ch:"size_mb"`
	VCores      *int64   `ch:"size_vcores"`
	Other       string   `ch:"size_other"` // as model.Others writes it
	IsAM        bool     `ch:"is_am"`
	First       int64    `ch:"first"`
	Last        int64    `ch:"last"`
	Ref         []uint64 `ch:"grant_ref"`
}

func (c *container) size() resources { return amountOf(c.MemoryMB, c.VCores) }
