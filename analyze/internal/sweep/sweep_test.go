package sweep_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"yarnscope/analyze/internal/analyzetest"
	"yarnscope/analyze/internal/event"
	"yarnscope/analyze/internal/sweep"
	"yarnscope/analyze/internal/timeline"
	"yarnscope/internal/model"
	"yarnscope/internal/testing/testkit"
	y "yarnscope/internal/testing/yarntest"
)

// A notebook is a keeper with no past.
type notebook struct {
	model.Keeper
	model.Analysis
}

func (*notebook) Resumption() model.Resumption { return model.Resumption{} }

func (*notebook) KeptFindings(context.Context, int64) ([]model.KeptFinding, error) { return nil, nil }

func (n *notebook) Keep(_ context.Context, analysis model.Analysis) error {
	n.Analysis = analysis
	return nil
}

func kept(t *testing.T, source sweep.Source, prepare func(*sweep.Sweep)) model.Analysis {
	t.Helper()
	notes := new(notebook)
	s := analyzetest.Sweep(t, source, func(o *sweep.Options) { o.Keeper = notes })
	prepare(s)
	_, err := s.Run(t.Context())
	testkit.Must(t, err)
	return notes.Analysis
}

func TestAFindingsCauseIsTheOneThatHoldsMostOfItsTime(t *testing.T) {
	t.Parallel()
	c := y.New().Start("3.3.6", y.Capacity)
	holder, waiting := c.Submit("bo", "default"), c.Submit("ana", "default")
	c.Pass(4 * time.Minute)
	c.Nodes(1, 8192, 8)
	holder.Run(0, 8192).Pass(15 * time.Minute)
	c.Unhealthy(0)
	c.Pass(6 * time.Minute)
	analysis := kept(t, analyzetest.Read(t, c.Write(t)), func(*sweep.Sweep) {})

	var stretches []string
	for _, stretch := range analysis.Waits[1].Stretches {
		length := time.Duration(stretch.Last-stretch.First) * time.Millisecond
		stretches = append(stretches, fmt.Sprint(stretch.Cause, " ", (length+time.Minute-1).Truncate(time.Minute), stretch.Holders))
	}
	if want := []string{"no-usable-nodes 4m0s []", "cluster-full 15m0s [" + holder.ID + "]", "no-usable-nodes 6m0s []"}; !slices.Equal(stretches, want) {
		t.Errorf("got %q, want %q", stretches, want)
	}
	i := slices.IndexFunc(analysis.Findings, func(f model.KeptFinding) bool { return slices.Contains(f.Applications, waiting.ID) })
	if f := analysis.Findings[i]; f.Cause != "cluster-full" || f.WaitedSeconds != 1500 || !strings.Contains(strings.Join(f.Arithmetic, ""), "the cause changed") {
		t.Errorf("got %+v", f)
	}
}

func TestRequestsThatAreAlikeAreJudgedAsEachWouldBe(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		source := analyzetest.Read(t, y.RandomDay(seed).Write(t))
		together, singly := kept(t, source, func(*sweep.Sweep) {}), kept(t, source, (*sweep.Sweep).JudgeSingly)
		if diff := cmp.Diff(singly.Waits, together.Waits); diff != "" || len(singly.Findings) == 0 {
			t.Errorf("seed %d, with %d findings: %s", seed, len(singly.Findings), diff)
		}
	}
}

// An interruption is a source that has the analysis cancelled at its first line, and counts those that are then taken.
type interruption struct {
	sweep.Source
	cancel func()
	taken  int
}

func (i *interruption) Changes(ctx context.Context, span sweep.Span, each func(*event.Event) error) error {
	return i.Source.Changes(ctx, span, func(e *event.Event) error {
		i.cancel()
		i.taken++
		return each(e)
	})
}

func TestACancelledSweepStopsAtItsNextMoment(t *testing.T) {
	t.Parallel()
	c := y.New().Start("3.3.6", y.Capacity)
	for range 100 {
		c.Submit("ana", "default").Pass(time.Minute)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	source := &interruption{Source: analyzetest.Read(t, c.Write(t)), cancel: cancel}
	if _, err := analyzetest.Sweep(t, source).Run(ctx); !errors.Is(err, context.Canceled) || source.taken > 10 {
		t.Errorf("got %v after %d lines of some 500", err, source.taken)
	}
}

func TestContainersThatComeInOneInstantAllCountForTheWaitThatTheyEnd(t *testing.T) {
	t.Parallel()
	c := y.New().Start("3.3.6", y.Capacity).Nodes(1, 65536, 64)
	app := c.Submit("ana", "default").Run(0, 1024).SparkAsks(12, 2048, 1)
	for _, batch := range []int{4, 1, 7} {
		c.Pass(30 * time.Second)
		now := c.Now
		for range batch {
			c.Now = now
			app.Grant(0, 2048, 1)
		}
	}
	s := analyzetest.Sweep(t, analyzetest.Read(t, c.Write(t)))
	_, err := s.Run(t.Context())
	testkit.Must(t, err)
	var got []string
	for _, w := range s.Timeline.Waits {
		if w.Kind == timeline.ForContainers {
			got = append(got, fmt.Sprint(w.Gained(), " of ", w.Pending, " after ", w.Before))
		}
	}
	if want := []string{"4 of 12 after 0", "1 of 8 after 4", "7 of 7 after 5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
