package pipeline_test

import (
	"slices"
	"testing"
	"time"

	"yarnscope/analyze"
	"yarnscope/internal/catalog"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/testing/storetest"
	"yarnscope/internal/testing/testkit"
)

func TestApplicationsAreKnownBeforeAndAfterAnAnalysis(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	c, analyzed := full()
	load(t, s, "c", c.Write(t))
	later := c.Submit("ben", "default")
	_, err := pipeline.Load{Cluster: "c", Timezone: "UTC"}.Run(t.Context(), s, []string{c.Write(t)})
	testkit.Must(t, err)

	known, err := s.KnownApplications(t.Context(), "c", nil, 0)
	testkit.Must(t, err)
	if got, want := slices.Sorted(slices.Values(catalog.Catalog(known).IDs())), []string{analyzed.ID, later.ID}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnApplicationWhoseRecordsHaveExpiredGetsNoAllClear(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	c, _ := full()
	gone := c.Submit("ben", "default")
	gone.State("ACCEPTED", "KILLING")
	_, err := pipeline.Load{Cluster: "c", Timezone: "UTC"}.Run(t.Context(), s, []string{c.Write(t)})
	testkit.Must(t, err)
	inserts, err := s.InsertsSince(t.Context(), "c", 0)
	testkit.Must(t, err)
	// Its span is younger than its records, and so outlasts them.
	_, err = pipeline.Refresh(t.Context(), s, "c", time.Minute)
	testkit.Must(t, err)
	_, err = s.Expire(t.Context(), time.UnixMilli(inserts[0].Stamp+1))
	testkit.Must(t, err)

	why, err := pipeline.Why(t.Context(), s, analyze.Options{Cluster: "c", Application: gone.ID, MinWait: time.Minute})
	testkit.Must(t, err)
	if len(why.Applications) != 1 || len(why.Applications[0].Unseen) == 0 || why.Applications[0].Since != nil {
		t.Errorf("got %+v", why.Applications)
	}
}
