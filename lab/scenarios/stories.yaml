# The founding stories, with their own numbers.
- name: story-18-of-24-packing
  scheduler: fair
  nodes: [{count: 6, mb: 204800, vcores: 64}]
  site: &large {yarn.scheduler.maximum-allocation-mb: "102400", yarn.scheduler.maximum-allocation-vcores: "32"}
  apps: &dask [{queue: root.etl, asks: [{count: 1, mb: 1024, priority: 1}, {count: 24, mb: 61036, vcores: 4, priority: 2}]}]
  cause: node-fragmentation
  twin: {nodes: [{count: 6, mb: 331776, vcores: 64}]}
- name: story-18-of-24-memory-cap
  scheduler: fair
  nodes: [{count: 6, mb: 331776, vcores: 64}]
  site: *large
  fair: {root.etl/maxResources: "1126400 mb,384 vcores"}
  apps: *dask
  cause: queue-max
  twin: {fair: {root.etl/maxResources: "1476608 mb,384 vcores"}}
- name: story-18-of-24-vcore-cap
  scheduler: fair
  nodes: [{count: 6, mb: 331776, vcores: 64}]
  site: *large
  fair: {root.etl/maxResources: "1990656 mb,76 vcores"}
  apps: *dask
  cause: queue-max
  twin: {fair: {root.etl/maxResources: "1990656 mb,98 vcores"}}
- name: story-max-cpu-1
  hadoop: 2.6.1
  scheduler: fifo
  nodes: [{count: 3, mb: 16384, vcores: 8}]
  site: {yarn.scheduler.minimum-allocation-mb: "256", yarn.scheduler.maximum-allocation-mb: "16384", yarn.scheduler.maximum-allocation-vcores: "16"}
  apps: [{style: samza, asks: [{count: 2, mb: 4096, vcores: 2}]}]
  cause: max-allocation
  twin: {scheduler: capacity}
- name: story-stuck-in-accepted
  scheduler: capacity
  nodes: [{count: 5, mb: 261120, vcores: 32}]
  site: {yarn.scheduler.maximum-allocation-mb: "16384"}
  queues: {root.queues: "main,q4", root.main.capacity: "99", root.q4.capacity: "1", root.q4.maximum-capacity: "90",
           root.q4.user-limit-factor: "3", root.q4.maximum-am-resource-percent: "0.2"}
  apps: [{queue: q4, am: 2048, asks: [{count: 4, mb: 12288}]}, {queue: q4, am: 2048}]
  cause: user-limit
  hold: 65 # the README's example, so it must pass the default --min-wait
  twin: {apps: [{queue: q4, am: 2048, asks: [{count: 4, mb: 12288}]}, {user: ben, queue: q4, am: 2048}]}
- name: story-no-preemption
  scheduler: fair
  nodes: [{count: 6, mb: 32768, vcores: 9}]
  site: {yarn.scheduler.maximum-allocation-vcores: "9", yarn.scheduler.fair.waitTimeBeforeKill: "200", yarn.scheduler.fair.waitTimeBeforeNextStarvationCheck: "500"}
  fair: {/defaultMinSharePreemptionTimeout: "1", /defaultFairSharePreemptionTimeout: "1", /defaultQueueSchedulingPolicy: fair,
         /defaultFairSharePreemptionThreshold: "0.5", root.team1/minResources: "20000 mb,2vcores", root.team2/minResources: "20000 mb,2vcores",
         root.team1.aa/weight: "1", root.team2.aa/weight: "1"}
  apps: [{queue: root.team2.aa, asks: [{count: 25, mb: 2048, vcores: 6}]}, {user: ben, queue: root.team1.aa, asks: [{count: 10, mb: 2048, vcores: 4}]}]
  cause: preemption-inactive
  promised: 2 # one executor is taken back, which makes room for one or two, as the AMs lie
  twin: {apps: [{queue: root.team2.aa, asks: [{count: 3, mb: 2048, vcores: 6}]}, {user: ben, queue: root.team1.aa, asks: [{count: 4, mb: 2048, vcores: 4}]}]}
- name: story-4gb-starves-2gb
  scheduler: capacity
  nodes: [{count: 3, mb: 8192, vcores: 4}]
  queues: {resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator}
  apps: [{asks: [{count: 9, mb: 2048}, {count: 1, mb: 4096}]}]
  cause: mixed-size-priority
  twin: {apps: [{asks: [{count: 9, mb: 2048, priority: 2}, {count: 1, mb: 4096}]}]}
