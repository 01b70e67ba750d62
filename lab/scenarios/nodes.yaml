# Causes in what the nodes have free.
- name: no-nodes-bad-disks
  scheduler: capacity
  nodes: &bad [{count: 2, mb: 8192, vcores: 8, bad-disks: true}]
  apps: [{}]
  cause: no-usable-nodes
  twin: &good {nodes: [{count: 2, mb: 8192, vcores: 8}]}
- name: no-nodes-too-small
  hadoop: 2.7.3
  scheduler: fifo
  nodes: [{count: 2, mb: 512, vcores: 8}]
  apps: [{}]
  cause: no-usable-nodes
  twin: *good
- name: no-nodes-fair
  scheduler: fair
  nodes: *bad
  apps: [{}]
  cause: no-usable-nodes
  twin: *good
- name: cluster-full-capacity
  scheduler: capacity
  nodes: &small [{count: 2, mb: 8192, vcores: 16}]
  apps: &filling [{am: 2048, asks: [{count: 9, mb: 2048}]}]
  cause: cluster-full
  twin: &larger {nodes: [{count: 2, mb: 16384, vcores: 16}]}
- name: cluster-full-fair-vcores
  scheduler: fair
  nodes: [{count: 2, mb: 65536, vcores: 4}]
  apps: [{asks: [{count: 9, mb: 1024}]}]
  cause: cluster-full
  twin: *larger
- name: cluster-full-fifo
  hadoop: 2.7.3
  scheduler: fifo
  nodes: *small
  apps: *filling
  cause: cluster-full
  twin: *larger
- name: fragmentation-capacity
  scheduler: capacity
  nodes: &tens [{count: 4, mb: 10240, vcores: 16}]
  apps: &sixes [{asks: [{count: 6, mb: 6144}]}]
  cause: node-fragmentation
  twin: &wider {nodes: [{count: 4, mb: 13312, vcores: 16}]}
- name: fragmentation-fifo
  hadoop: 2.7.3
  scheduler: fifo
  nodes: *tens
  apps: *sixes
  cause: node-fragmentation
  twin: *wider
- name: reservation-fair-2.7
  hadoop: 2.7.3
  scheduler: fair
  nodes: &sixteens [{count: 3, mb: 16384, vcores: 16}]
  site: &twelve {yarn.scheduler.maximum-allocation-mb: "16384"}
  apps: &blocked
    - {queue: root.a, asks: [{count: 3, mb: 9216}]}
    - {user: ben, queue: root.b, asks: [{count: 3, mb: 12288, later: true}]}
    - {user: cy, queue: root.c, asks: [{count: 3, mb: 2048, later: true}]}
  cause: reservation-blocking
  twin: &doubled {nodes: [{count: 3, mb: 32768, vcores: 16}]}
- name: reservation-fair
  scheduler: fair
  nodes: *sixteens
  site: {yarn.scheduler.maximum-allocation-mb: "16384", yarn.scheduler.fair.reservable-nodes: "1.0"}
  apps: *blocked
  cause: reservation-blocking
  twin: *doubled
- name: reservation-capacity
  scheduler: capacity
  nodes: &thirties [{count: 2, mb: 16384, vcores: 16}, {count: 6, mb: 2048, vcores: 16}]
  site: *twelve
  queues: &ams {maximum-am-resource-percent: "0.5", root.default.user-limit-factor: "10"}
  apps: &held
    - {asks: [{count: 2, mb: 9216}]}
    - {user: ben, asks: [{count: 2, mb: 8192, later: true}]}
    - {user: cy, asks: [{count: 2, mb: 3072, later: true}]}
  cause: reservation-blocking
  twin: *doubled
- name: preemption-no-timeout
  scheduler: fair
  nodes: &eights [{count: 2, mb: 16384, vcores: 32}]
  site: &fast {yarn.scheduler.fair.preemption: "true", yarn.scheduler.fair.waitTimeBeforeKill: "100",
               yarn.scheduler.fair.waitTimeBeforeNextStarvationCheck: "300"}
  fair: {root.a/weight: "1", root.b/weight: "1"}
  apps: &hogged
    - {queue: root.a, am: 2048, asks: [{count: 14, mb: 2048}]}
    - {user: ben, queue: root.b, am: 2048, asks: [{count: 2, mb: 2048}]}
  cause: preemption-inactive
  twin: &shared {nodes: [{count: 3, mb: 16384, vcores: 32}]}
- name: preemption-capacity-exempt
  scheduler: capacity
  nodes: *eights
  site: &monitor
    yarn.resourcemanager.scheduler.monitor.enable: "true"
    yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval: "100"
    yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill: "100"
    yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round: "1"
    yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor: "1"
  queues: {root.queues: "a,b", root.a.capacity: "50", root.b.capacity: "50", root.a.user-limit-factor: "2", root.a.disable_preemption: "true"}
  apps: *hogged
  cause: preemption-inactive
  twin: *shared
- name: churn-capacity
  scheduler: capacity
  nodes: *eights
  site: *monitor
  queues: {root.queues: "a,b", root.a.capacity: "20", root.b.capacity: "80", root.a.user-limit-factor: "5"}
  apps: &visited
    - {queue: root.a, am: 2048, asks: [{count: 7, mb: 4096}], subject: true}
    - {user: ben, queue: root.b, am: 2048, asks: [{count: 3, mb: 4096}], visits: 6}
  cause: preemption-churn
  twin: &ample {nodes: [{count: 4, mb: 16384, vcores: 32}]}
- name: churn-fair
  scheduler: fair
  nodes: *eights
  site: *fast
  fair: {root.a/weight: "1", root.b/weight: "4", /defaultFairSharePreemptionTimeout: "0", /defaultFairSharePreemptionThreshold: "1.0"}
  apps: *visited
  cause: preemption-churn
  twin: *ample
