package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnscope/internal/model"
)

func TestPlans(t *testing.T) {
	t.Parallel()
	nodes := func(count int, mb, vcores int64) []model.Size {
		return slices.Repeat([]model.Size{{MemoryMB: mb, VCores: vcores}}, count)
	}
	ask := func(count, mb, vcores int64, on ...[]model.Size) Proposal {
		return Proposal{Containers: count, Size: model.Size{MemoryMB: mb, VCores: vcores}, Nodes: slices.Concat(on...)}
	}
	// check wants "granted limit largest-fit", or part of an error. The largest fit must hold, and one step more must not.
	check := func(want string, proposal Proposal, given ...testFile) {
		t.Helper()
		p, err := newPlanner(proposal, new(history).sceneAt(endOfInput, new(survey)), historyOf(t, given...).deployed())
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			return
		}
		plan := p.plan()
		if got := fmt.Sprint(plan.Granted, " ", *cmp.Or(plan.Limit, new("none")), " ", plan.LargestFit); got != want {
			t.Errorf("got %s, want %s: %s %q", got, want, plan.Summary, p.notes.arithmetic)
		}
		if fit := plan.LargestFit; fit != nil {
			if p.try(resources{fit.MemoryMB, fit.VCores}).granted != plan.Containers || p.try(resources{fit.MemoryMB + 1, fit.VCores}).granted == plan.Containers {
				t.Errorf("%v is not the largest size that fits", fit)
			}
		}
	}
	six := nodes(6, 204800, 64)
	check("18 node-fragmentation &{50176 4}", ask(24, 61036, 4, six))
	check("18 none &{67584 4}", ask(18, 61036, 4, six))
	check("0 max-allocation &{204800 1}", ask(1, 204801, 1, six))
	check("0 max-allocation &{204800 64}", ask(1, 1024, 65, six))
	check("11 cluster-full &{101376 31}", ask(12, 1024, 32, six))
	check("3 cluster-full <nil>", ask(4, 1024, 1, nodes(1, 4096, 8)))
	check("5 node-fragmentation &{5120 1}", ask(6, 6144, 1, nodes(1, 16384, 8), nodes(3, 8192, 8)))

	alone := ask(4, 1024, 1, nodes(1, 4096, 8))
	alone.AM = &model.Size{}
	check("4 none &{1024 1}", alone)

	// Files add the scheduler's limits. CapacityScheduler's default calculator ignores vcores, and lets a user go one container over.
	check("0 max-allocation &{8192 4}", ask(24, 61036, 4, six), siteFile())
	check("20 none &{8192 4}", ask(20, 8192, 4, nodes(1, 204800, 4)), siteFile())
	inA := ask(12, 8192, 1, nodes(2, 65536, 8))
	check("give --queue one of root.a, root.b", inA, twoQueues())
	inA.Queue = "a"
	check("8 user-limit &{5120 1}", inA, twoQueues())
	check("9 queue-max &{6144 1}", inA, twoQueues("root.a.user-limit-factor=2", "root.a.maximum-capacity=60"))
	check("0 am-limit <nil>", inA, fairFile(`<queue name="a"><maxAMShare>0.001</maxAMShare></queue>`))
	check("0 queue-max <nil>", inA, fairFile(`<queue name="a"><maxResources>40000 mb,0vcores</maxResources></queue>`))
	check("root.a is not a queue", inA, fairFile(`<queue name="b"/>`))
	check("give --nodes", ask(1, 1024, 1), siteFile())
}
