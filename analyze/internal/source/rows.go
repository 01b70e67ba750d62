package source

import (
	"unique"

	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/timeline"
	"yarnscope/internal/model"
)

const eventColumns = `source_id, toUInt64(offset) AS place, hash, ifNull(toUnixTimestamp64Milli(time), 0) AS at, last,
	type, origin, framework, subject, application_id, attempt, container_id, node_id, queue, user, state, name,
	toInt64(count) AS number, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields`

// An eventRow has the eventColumns.
type eventRow struct {
	Source      uint64            `ch:"source_id"`
	Offset      uint64            `ch:"place"`
	Hash        uint64            `ch:"hash"`
	At          int64             `ch:"at"`
	Last        int64             `ch:"last"`
	Type        string            `ch:"type"`
	Origin      string            `ch:"origin"`
	Framework   string            `ch:"framework"`
	Subject     string            `ch:"subject"`
	Application string            `ch:"application_id"`
	Attempt     uint32            `ch:"attempt"`
	Container   string            `ch:"container_id"`
	Node        string            `ch:"node_id"`
	Queue       string            `ch:"queue"`
	User        string            `ch:"user"`
	State       string            `ch:"state"`
	Name        string            `ch:"name"`
	Count       int64             `ch:"number"`
	Priority    *int64            `ch:"priority"`
	MemoryMB    *int64            `ch:"memory_mb"`
	VCores      *int64            `ch:"vcores"`
	UsedMB      *int64            `ch:"used_mb"`
	UsedVCores  *int64            `ch:"used_vcores"`
	FreeMB      *int64            `ch:"free_mb"`
	FreeVCores  *int64            `ch:"free_vcores"`
	Fields      map[string]string `ch:"fields"`
}

func (r *eventRow) event() *event.Event {
	e := &event.Event{
		Ref: event.Ref{Source: r.Source, Offset: r.Offset, Hash: r.Hash}, At: r.At, Last: r.Last,
		Type: shared(r.Type), Origin: shared(r.Origin), Framework: shared(r.Framework), Subject: shared(r.Subject), Application: shared(r.Application),
		Attempt: r.Attempt, Container: r.Container, Node: shared(r.Node), Queue: r.Queue, User: r.User, State: r.State, Name: shared(r.Name),
		Count: r.Count, Priority: optional(r.Priority),
	}
	if len(r.Fields) > 0 {
		e.Fields = r.Fields
	}
	e.SetAmounts(amount(r.MemoryMB, r.VCores), amount(r.UsedMB, r.UsedVCores), amount(r.FreeMB, r.FreeVCores))
	return e
}

// shared returns the one copy of a word that many events have. Each row comes with its own.
func shared(word string) string { return unique.Make(word).Value() }

func amount(mb, vcores *int64) model.Amount {
	return model.Amount{MemoryMB: optional(mb), VCores: optional(vcores)}
}

func optional(number *int64) model.Optional {
	if number == nil {
		return model.Optional{}
	}
	return model.Some(*number)
}

// A stepRow is the lines of one kind that the RM logged about an attempt.
type stepRow struct {
	Application string `ch:"application"`
	Attempt     uint32 `ch:"try"`
	Type        string `ch:"a_type"`
	State       string `ch:"a_state"`
	Name        string `ch:"a_name"`
	Queue       string `ch:"a_queue"`
	User        string `ch:"a_user"`
	First       int64  `ch:"first"`
	Last        int64  `ch:"last"`
	Lines       int64  `ch:"lines"`
	Source      uint64 `ch:"first_source"`
	Offset      uint64 `ch:"first_offset"`
	Hash        uint64 `ch:"first_hash"`
}

func (r *stepRow) event() event.Event {
	return event.Event{
		Ref: event.Ref{Source: r.Source, Offset: r.Offset, Hash: r.Hash}, At: r.First, Last: r.Last, Count: r.Lines,
		Type: r.Type, Origin: model.OriginRM, Subject: r.Application, Application: r.Application, Attempt: r.Attempt,
		Queue: r.Queue, User: r.User, State: r.State, Name: r.Name,
	}
}

type leaseRow struct {
	Application string `ch:"application"`
	Attempt     uint32 `ch:"try"`
	ReservedAt  int64  `ch:"reserved_at"`
	AllocatedAt int64  `ch:"allocated_at"`
	EndedAt     int64  `ch:"ended_at"`
	Killed      bool   `ch:"killed"`
	IsAM        bool   `ch:"is_am"`
	Node        string `ch:"node"`
	MemoryMB    *int64 `ch:"size_mb"`
	VCores      *int64 `ch:"size_vcores"`
	Others      string `ch:"size_other"`
}

func (r *leaseRow) lease() *timeline.Lease {
	return &timeline.Lease{Application: r.Application, ReservedAt: r.ReservedAt, EndedAt: r.EndedAt, Killed: r.Killed, Container: timeline.Container{
		Node: r.Node, Attempt: r.Attempt, IsAM: r.IsAM, AllocatedAt: r.AllocatedAt, Size: event.NewAmount(amount(r.MemoryMB, r.VCores), r.Others),
	}}
}

// A containerRow is a line about a container. A size that is not known is negative.
type containerRow struct {
	At          int64  `ch:"at"`
	Source      uint64 `ch:"line_source"`
	Offset      uint64 `ch:"place"`
	Hash        uint64 `ch:"line_hash"`
	Ended       bool   `ch:"ended"`
	Allocated   bool   `ch:"allocated"`
	IsAM        bool   `ch:"for_am"`
	Application string `ch:"application"`
	Attempt     uint32 `ch:"try"`
	Container   string `ch:"container"`
	Node        string `ch:"a_node"`
	MemoryMB    int64  `ch:"mb"`
	VCores      int64  `ch:"cores"`
	Others      string `ch:"size_other"`
}

// fill sets those fields of an event that a row has.
func (r *containerRow) fill(e *event.Event) {
	known := func(value int64) model.Optional { return model.Optional{Value: max(value, 0), Known: value >= 0} }
	e.Ref, e.At, e.Count = event.Ref{Source: r.Source, Offset: r.Offset, Hash: r.Hash}, r.At, 1
	e.Subject, e.Application, e.Attempt, e.Container, e.Node = r.Application, r.Application, r.Attempt, r.Container, r.Node
	e.Size = event.NewAmount(model.Amount{MemoryMB: known(r.MemoryMB), VCores: known(r.VCores)}, r.Others)
	switch e.Origin = model.OriginRM; {
	case r.Ended:
		e.Type = model.TypeContainerReleased
	case r.IsAM:
		e.Type = model.TypeAMContainer
	case r.Allocated:
		e.Type = model.TypeContainerAssigned
	default:
		e.Type, e.Origin = model.TypeAllocated, model.OriginAM
	}
}
