package pipeline_test

import (
	"slices"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/analyze"
	"yarnscope/internal/catalog"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/store"
	"yarnscope/internal/testing/storetest"
	"yarnscope/internal/testing/testkit"
	y "yarnscope/internal/testing/yarntest"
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

func TestAnApplicationIsFoundByNameInTheSpansOfAnEarlierRelease(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	s := storetest.Open(t, url)
	c, named := full()
	c.RM("RMAppManager$ApplicationSummary", "appId=%s,name=rollup,user=ana,queue=default,state=FINISHED", named.ID)
	c.Submit("ben", "default")
	load(t, s, "c", c.Write(t))
	options, err := clickhouse.ParseDSN(url)
	testkit.Must(t, err)
	conn, err := clickhouse.Open(options)
	testkit.Must(t, err)
	defer conn.Close()
	testkit.Must(t, conn.Exec(t.Context(), "ALTER TABLE span_log UPDATE title = NULL WHERE true SETTINGS mutations_sync = 1"))

	find := func(when string) {
		known, err := s.KnownApplications(t.Context(), "c", &store.Sought{Names: []string{"rollup"}}, 0)
		if got := catalog.Catalog(known).IDs(); err != nil || !slices.Equal(got, []string{named.ID}) {
			t.Errorf("%s: got %v: %v", when, got, err)
		}
	}
	find("before they are made anew")
	testkit.Must(t, s.ExtendSpans(t.Context(), "c", time.Now().Add(time.Hour).UnixMilli(), 0))
	testkit.Must(t, conn.Exec(t.Context(), "TRUNCATE TABLE event_log"))
	find("by the spans alone")
}

func TestAScopeHasTheNodesOfItsOwnRunAndOfNoEarlierOne(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	c := y.New().Start("3.3.6", y.Capacity).Nodes(3, 8192, 8)
	early := c.Submit("ana", "default")
	early.State("ACCEPTED", "KILLED")
	c.Pass(time.Hour)
	c.Start("3.3.6", y.Capacity).Nodes(2, 8192, 8).Pass(time.Hour)
	late := c.Submit("ben", "default")
	load(t, s, "c", c.Write(t))
	for id, want := range map[string]uint64{early.ID: 3 + 2, late.ID: 2} {
		scope, err := s.ScopeOf(t.Context(), "c", []string{id}, time.Minute, time.Minute, 0)
		testkit.Must(t, err)
		reading, err := s.Read(t.Context(), "c", scope, nil)
		testkit.Must(t, err)
		var rows []struct {
			Nodes uint64 `ch:"nodes"`
		}
		testkit.Must(t, reading.Select(t.Context(), &rows, "SELECT count() AS nodes FROM _records WHERE type = 'node_registered'", nil))
		if rows[0].Nodes != want {
			t.Errorf("%s: got %d registrations, want %d", id, rows[0].Nodes, want)
		}
	}
}
