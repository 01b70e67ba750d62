package model

import "time"

// A Picture is what a finding's page draws: its longest wait, and the cluster at one moment of it.
// Its size does not grow with the cluster's. A part that the input does not show is left out, and a note says why.
type Picture struct {
	At          *time.Time `json:"at,omitempty"`
	Application string     `json:"application,omitempty"`
	// Noun names one of the containers waited for. Ask is its size, or the least that it can be unless Sized.
	Noun  string `json:"noun,omitempty"`
	Ask   Size   `json:"ask"`
	Sized bool   `json:"sized,omitempty"`
	// Partial means that more may be in use than the input shows.
	Partial bool `json:"partial,omitempty"`

	Demand      []Demand    `json:"demand,omitempty"`
	DemandNotes []string    `json:"demand_notes,omitempty"`
	Limits      []Limit     `json:"limits,omitempty"`
	LimitNotes  []string    `json:"limit_notes,omitempty"`
	Nodes       []NodeGroup `json:"nodes,omitempty"`
	NodeNotes   []string    `json:"node_notes,omitempty"`
}

// A Demand counts the containers of one size over a stretch of time. A count that is not known is nil.
type Demand struct {
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Granted *int64    `json:"granted"`
	Pending *int64    `json:"pending"`
	// Shown marks the wait that the rest of the picture is of.
	Shown bool `json:"shown,omitempty"`
}

// Kinds of limit.
const (
	LimitGuarantee = "Guarantee"
	LimitFairShare = "Fair share"
	LimitMaximum   = "Maximum"
	LimitUser      = "User limit"
	LimitAM        = "AM limit"
	LimitContainer = "Largest container"
)

// A Limit is use against a bound, in the dimension that comes nearest to it: vcores, or else MB.
type Limit struct {
	Kind     string `json:"kind" redact:"-"`
	Of       string `json:"of,omitempty"`
	InVCores bool   `json:"in_vcores,omitempty"`
	Used     int64  `json:"used"`
	// Ask is what the scheduler adds to Used before it compares, if anything.
	Ask   int64 `json:"ask,omitempty"`
	Bound int64 `json:"bound"`
	Binds bool  `json:"binds,omitempty"`
}

// A NodeGroup is nodes that are alike, in the dimension in which they have least room: vcores, or else MB.
// Where there are too many kinds to list, the figures are those of the group's roomiest node.
type NodeGroup struct {
	Count    int    `json:"count"`
	Example  string `json:"example"`
	Mixed    bool   `json:"mixed,omitempty"`
	InVCores bool   `json:"in_vcores,omitempty"`
	Size     int64  `json:"size"`
	Held     int64  `json:"held"`
	// Room is how many of the ask would fit, but for a reservation.
	Room int64 `json:"room"`
	// ReservedBy is the application for which what is free is kept.
	ReservedBy string `json:"reserved_by,omitempty"`
}
