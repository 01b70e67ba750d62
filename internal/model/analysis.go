package model

import (
	"context"
	"fmt"
	"time"
)

// Lookback is how long before the time that it judges a resumed analysis reads the logs.
const Lookback = 10 * time.Minute

// A Run is the time for which one RM process was in charge, in Unix milliseconds. Started is zero if its start is not in the log.
type Run struct {
	Started int64 `ch:"started" json:"started"`
	Last    int64 `ch:"last" json:"last"`
	Ended   bool  `ch:"ended" json:"ended"`
	// Followed means that Last is as far as an agent has vouched for.
	Followed bool `ch:"followed" json:"followed"`
}

// A Streamer is a store that can hand over a query's rows one by one. It fills row, a pointer to a struct, and calls each.
type Streamer interface {
	Stream(ctx context.Context, row any, query string, parameters map[string]any, each func() error) error
}

// A Scoped is a store whose queries see only some of the records. How far each log reaches must still be known.
type Scoped interface {
	// SelectAll is Select over all records.
	SelectAll(ctx context.Context, into any, query string, parameters map[string]any) error
	// KeptRuns returns the runs as the last analysis found them, or nil.
	KeptRuns() []Run
}

// A Rereader is a store that may have left the text of a record in its file.
type Rereader interface {
	Text(source uint64, offset int64, hash uint64, stored string) (string, error)
}

// SourceSubject begins the subject of a record that names no application. The rest is its source, in hexadecimal.
const SourceSubject = "source "

// A Keeper is a store that keeps what an analysis finds, for its views and for the next analysis to resume from.
type Keeper interface {
	// Resumption says what the store shows of the cluster, and what it has kept of the time before.
	Resumption() Resumption
	// KeptStretches returns those of the waits of some subjects.
	KeptStretches(ctx context.Context, subjects []string) (map[WaitKey]Judged, error)
	// KeptFindings returns those that are standing, or were not over by a time.
	KeptFindings(ctx context.Context, since int64) ([]KeptFinding, error)
	// KeptCauses returns those of the findings that were over by a time.
	KeptCauses(ctx context.Context, before int64) ([]CauseInQueue, error)
	Keep(ctx context.Context, analysis Analysis) error
}

// A CauseInQueue is one that has held an application there. The queue is empty if it is not known.
type CauseInQueue struct {
	Cause string `ch:"cause"`
	Queue string `ch:"queue"`
}

// A Resumption says from when an analysis judges anew. The zero value is from the beginning.
type Resumption struct {
	// Settled is that time, in Unix milliseconds. What came before is taken from the store.
	Settled int64
	// Whole reports whether the store shows all the records of an application or, if that is empty, of a log.
	// If it is nil, it does for all.
	Whole func(application string, source uint64) bool
	// MakeDo means that the store cannot show an earlier time, so the analysis must not fail with NeedsEarlier.
	MakeDo bool
}

// NeedsEarlier is the error of an analysis that must be resumed from an earlier time, as what was kept no longer holds.
type NeedsEarlier struct{ Settled int64 }

func (e *NeedsEarlier) Error() string {
	return fmt.Sprint("the analysis must go back to ", time.UnixMilli(e.Settled).UTC())
}

// An Analysis is what there is to keep.
type Analysis struct {
	Runs  []Run
	Waits []KeptWait
	// Accounts are of the same applications as the waits, and have no Findings or EarlierRuns.
	Accounts []Account
	Usage    []Sample
	// QueuePaths are by the short names under which the RM may log queues. One that several share has none.
	QueuePaths map[string]string
	// Findings take the place of those in Replaced.
	Findings, Replaced []KeptFinding
}

// A WaitKey tells a wait from all others of a cluster, and does not change while it lasts.
type WaitKey struct {
	Subject, Kind, Name string
	Attempt             uint32
	Since               int64
	MemoryMB, VCores    int64
	InResponses         bool
}

// A KeptWait is a row of the waits view. Times are Unix milliseconds, and zero where the input gives none.
type KeptWait struct {
	WaitKey
	Judged
	Period                         uint32
	Application, Framework         string
	Size                           Amount
	Priority                       Optional
	Pending, Allocated             int64
	Until                          int64
	Outcome                        string
	InRMLog, CutShort              bool
	Ref                            [3]uint64
	FirstSeen, LastSeen, Submitted int64
}

// Judged is the causes of a wait over its time.
type Judged struct {
	// Premises is a hash of what the judgements took from later in the log. If that changes, they no longer hold.
	Premises  uint64
	Stretches []Stretch
}

// A Stretch is a part of a wait that one cause held, from the first to the last moment at which it was judged so.
type Stretch struct {
	First    int64    `json:"first"`
	Last     int64    `json:"last"`
	Kind     string   `json:"kind"`
	Cause    string   `json:"cause"`
	Scope    string   `json:"scope,omitempty"`
	Standing bool     `json:"standing,omitempty"`
	Run      int64    `json:"run,omitempty"`
	Queue    string   `json:"queue,omitempty"`
	User     string   `json:"user,omitempty"`
	Holders  []string `json:"holders,omitempty"` // at its first moment, largest first
	// These are of the first of the holders.
	HolderQueue string `json:"holder_queue,omitempty"`
	HolderUser  string `json:"holder_user,omitempty"`
	Severity    string `json:"severity,omitempty"` // at its first moment
	// Throttles means that room which fits the request sat idle, or its queue had under half its guarantee.
	Throttles bool `json:"throttles,omitempty"`
}

// A KeptFinding is a finding with what a later analysis needs to go on with its incident.
type KeptFinding struct {
	Finding
	// Basis is nil for a risk in the configuration, and for a finding from before format 5.
	Basis *Basis
}

// Explanation returns the finding, and how much of it is of its moment. A nil one has neither.
func (k *KeptFinding) Explanation() (Finding, *Explained) {
	switch {
	case k == nil:
		return Finding{}, nil
	case k.Basis == nil:
		return k.Finding, nil
	}
	return k.Finding, k.Basis.Explained
}

// A Basis is the key of an incident, and the case and the moment that its finding explains.
type Basis struct {
	Scope    string `json:"scope"`
	Run      int64  `json:"run"`
	Standing bool   `json:"standing"`
	Shown    int    `json:"shown"` // among the finding's Waits
	Moment   int64  `json:"moment"`
	// Explained is nil if the explanation is from before format 5.
	Explained *Explained `json:"explained"`
	// Members has one for each of the finding's Waits.
	Members []Member `json:"members"`
}

// Explained says how much of a finding is of its moment alone. The rest changes as the wait goes on, and is worked out anew.
type Explained struct {
	Confidence string `json:"confidence"`
	Severity   string `json:"severity,omitempty"`
	// These count the lines that come first.
	Arithmetic int `json:"arithmetic"`
	Assumed    int `json:"assumed"`
	// Backlog is nil unless the picture draws demand over time.
	Backlog *Backlog `json:"backlog,omitempty"`
}

// A Backlog is how many containers were pending at a moment, and when those before them were allocated.
type Backlog struct {
	Pending     int64        `json:"pending"`
	Allocations []Allocation `json:"allocations,omitempty"`
}

// An Allocation is the moment at which the count of containers allocated reached a figure.
type Allocation struct {
	At    int64 `json:"at"`
	Count int64 `json:"count"`
}

// A Member is what decides the incident of a wait, beyond what its finding shows.
type Member struct {
	Since int64 `json:"since"`
	Until int64 `json:"until"`
	// Subject is empty if it is the application. Fragment is the source of a log that names none.
	Subject      string `json:"subject,omitempty"`
	Fragment     uint64 `json:"fragment,omitempty"`
	Unnamed      bool   `json:"unnamed,omitempty"`
	OutsideRMLog bool   `json:"outside_rm_log,omitempty"`
	Refusal      bool   `json:"refusal,omitempty"`
	Vagueness    int    `json:"vagueness,omitempty"`
}
