package report

import "yarnscope/internal/model"

// Idle is the capacity that the nodes had free while any application waited, summed over clusters.
type Idle struct {
	// The two are nil if what was free is known for none of that time.
	MemoryMBSeconds *int64 `json:"memory_mb_seconds"`
	VCoreSeconds    *int64 `json:"vcore_seconds"`
	// These divide the time in which any application waited by whether what was free is known.
	KnownSeconds   int64 `json:"known_seconds"`
	UnknownSeconds int64 `json:"unknown_seconds"`
}

// idleDuring takes what was free in an incident's longest wait to hold for all its waits.
// Incidents that overlap saw the same nodes, so the least that any of them saw counts, once.
func idleDuring(waits []wait) (idle Idle) {
	var total model.Size
	for _, ofCluster := range groupBy(waits, func(w wait) string { return w.finding.Cluster }) {
		sweep(ofCluster, func(seconds int64, holding map[*model.Finding]int) {
			var least *model.Size
			for f := range holding {
				if least == nil {
					least = f.Idle
				} else if f.Idle != nil {
					least = &model.Size{MemoryMB: min(least.MemoryMB, f.Idle.MemoryMB), VCores: min(least.VCores, f.Idle.VCores)}
				}
			}
			if least == nil {
				idle.UnknownSeconds += seconds
				return
			}
			idle.KnownSeconds += seconds
			total.MemoryMB += least.MemoryMB * seconds
			total.VCores += least.VCores * seconds
		})
	}
	if idle.KnownSeconds > 0 || idle.UnknownSeconds == 0 {
		idle.MemoryMBSeconds, idle.VCoreSeconds = &total.MemoryMB, &total.VCores
	}
	return idle
}
