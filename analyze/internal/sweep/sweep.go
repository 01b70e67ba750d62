// Package sweep moves the cluster forward through the log once, and gives every stretch of unmet demand a
// cause and its holders. It then goes over the few moments that findings show, to explain them.
package sweep

import (
	"context"
	"time"

	"yarnscope/analyze/internal/config"
	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/finding"
	"yarnscope/analyze/internal/state"
	"yarnscope/analyze/internal/timeline"
	"yarnscope/internal/model"
)

// A Source has the events of one cluster. It may leave out those that make no difference.
type Source interface {
	Outline(ctx context.Context) (Outline, error)
	// Applications gives, in any order, the RM's lines about applications, and its diagnostics.
	Applications(ctx context.Context, each func(*event.Event)) error
	// Subjects gives, by subject and then in log order, what a timeline.Subject takes. One of the RM's about a container holds only until each returns.
	Subjects(ctx context.Context, each func(*event.Event)) error
	// Changes gives, in log order, the lines that move the cluster through a span. One about a container holds only until each returns.
	Changes(ctx context.Context, span Span, each func(*event.Event) error) error
	// Leases gives, in any order, the containers of some applications.
	Leases(ctx context.Context, applications []string, each func(*timeline.Lease)) error
	// Turns lists the whole seconds by which the RM had logged a change to its nodes or its settings.
	Turns(ctx context.Context) ([]int64, error)
	// Fill fetches the contents of responses.
	Fill(ctx context.Context, responses []*state.Response) error
	Lines(ctx context.Context, refs []event.Ref) (finding.Lines, error)
}

// An Outline is what holds for all of a cluster's events.
type Outline struct {
	Runs      timeline.Runs
	Clocks    map[uint64]timeline.Clock
	Files     *config.History
	Responses state.Responses
	// Events counts them all. NodeTrouble means that the RM has logged some.
	Events      int64
	NodeTrouble bool
}

// A Span is the time up to some moments. Only the state at those has to come out right.
type Span struct {
	After   int64
	Moments []int64
	// RunStart is that of the run in charge at the first moment. Of earlier lines about nodes, none counts.
	RunStart int64
	// Applications are in the scheduler at one of the moments. None of them was before Entered.
	Applications []string
	Entered      int64
	// NodeUse asks for the last line on each node's use before each moment. Otherwise any line that gives its size will do.
	NodeUse bool
}

// Options say what to report.
type Options struct {
	Cluster string
	MinWait time.Duration
	// Live says that the logs are still growing, so one that ends with an application waiting proves nothing.
	Live bool
	// From is the time before which the source does not show the whole cluster.
	From   int64
	Filter Filter
	// Accounts are the applications to account for. If there are any, only their findings are reported.
	Accounts map[string]bool
	// Usage asks for each queue's, by the minute.
	Usage bool
	// Keeper, unless it is nil, is given the waits and findings, and supplies those that are settled.
	Keeper model.Keeper
}

// A Sweep is one analysis of a cluster.
type Sweep struct {
	Options
	Outline
	Timeline *timeline.Timeline

	source    Source
	views     views
	recording *recording
	// settings are those of the last moment that was judged.
	settings *config.Config
	// singly is for a test that judging requests together makes no difference.
	singly bool
}

// New reads what every analysis starts from.
func New(ctx context.Context, source Source, options Options) (*Sweep, error) {
	outline, err := source.Outline(ctx)
	s := &Sweep{Options: options, Outline: outline, source: source, Timeline: &timeline.Timeline{Runs: outline.Runs}}
	s.views = newViews(s)
	return s, err
}

// readTimeline finds the applications, their waits and the notices.
func (s *Sweep) readTimeline(ctx context.Context) error {
	clocks := timeline.Clocks{Runs: s.Runs, Sources: s.Clocks}
	if list := s.Responses.LastList(); list != nil {
		clocks.LastList, clocks.Polling = list.At, list.State == model.SnapshotPolled
	}
	b := timeline.NewBuilder(clocks, s.MinWait)
	if err := s.source.Applications(ctx, b.AddFromRM); err != nil {
		return err
	}
	var subject *timeline.Subject
	flush := func() {
		if subject != nil {
			b.AddSubject(subject)
		}
	}
	err := s.source.Subjects(ctx, func(e *event.Event) {
		if subject == nil || e.Subject != subject.Name {
			flush()
			subject = &timeline.Subject{Name: e.Subject}
		}
		subject.Add(e)
	})
	if err != nil {
		return err
	}
	flush()
	s.Timeline = b.Finish()
	s.Filter.resolve(s.Timeline)
	return ctx.Err()
}
