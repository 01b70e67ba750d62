# Causes in the scheduler's limits.
- name: user-limit-workers
  scheduler: capacity
  nodes: &four [{count: 4, mb: 32768, vcores: 32}]
  queues: {root.queues: "a,b", root.a.capacity: "20", root.b.capacity: "80"}
  apps: [{queue: a, asks: [{count: 12, mb: 4096}]}]
  cause: user-limit
  twin: {queues: {root.a.user-limit-factor: "2"}}
- name: user-limit-2.7
  hadoop: 2.7.3
  scheduler: capacity
  nodes: *four
  queues: {root.queues: "d,b", root.d.capacity: "50", root.b.capacity: "50", root.d.queues: "a,c", root.d.a.capacity: "30", root.d.c.capacity: "70"}
  apps: [{queue: a, asks: [{count: 12, mb: 4096}]}]
  cause: user-limit
  twin: {queues: {root.d.a.user-limit-factor: "3"}}
- name: queue-max-capacity-parent
  scheduler: capacity
  nodes: *four
  queues: {root.queues: "d,b", root.d.capacity: "20", root.d.maximum-capacity: "30", root.b.capacity: "80",
           root.d.queues: a, root.d.a.capacity: "100", root.d.a.user-limit-factor: "10"}
  apps: [{queue: a, asks: [{count: 12, mb: 4096}]}]
  cause: queue-max
  twin: {queues: {root.d.maximum-capacity: "40"}}
- name: queue-max-fair-2.7
  hadoop: 2.7.3
  scheduler: fair
  nodes: *four
  fair: {root.a/maxResources: "20480 mb,100 vcores"}
  apps: [{queue: root.a, asks: [{count: 12, mb: 4096}]}]
  cause: queue-max
  twin: {fair: {root.a/maxResources: "50176 mb,100 vcores"}}
- name: queue-max-zero-vcores
  scheduler: fair
  nodes: *four
  fair: {/queueMaxResourcesDefault: "40000 mb,0vcores"}
  apps: [{queue: root.a}]
  cause: queue-max
  twin: {fair: {/queueMaxResourcesDefault: "40000 mb,40vcores"}}
- name: unexplained-large-am
  scheduler: fair
  nodes: *four
  fair: {root.a/maxResources: "8192 mb,100 vcores", root.a/maxAMShare: "0.5"}
  apps: [{queue: root.a, am: 6144}]
  cause: unexplained
  then: am-limit
  twin: {apps: [{queue: root.a, am: 4096}]}
- name: am-limit-queue
  scheduler: capacity
  nodes: *four
  apps: &three [{am: 6144}, {user: ben, am: 6144}, {user: cy, am: 6144}]
  cause: am-limit
  twin: &half {queues: {maximum-am-resource-percent: "0.5"}}
- name: am-limit-user
  scheduler: capacity
  nodes: *four
  queues: {root.queues: "a,b", root.a.capacity: "10", root.b.capacity: "90"}
  apps: [{queue: a, am: 2048}, {queue: a, am: 2048}]
  cause: am-limit
  twin: *half
- name: am-limit-2.7
  hadoop: 2.7.3
  scheduler: capacity
  nodes: *four
  apps: *three
  cause: am-limit
  twin: *half
- name: am-limit-fair
  scheduler: fair
  nodes: *four
  fair: {root.a/maxAMShare: "0.03"}
  apps: &pair [{queue: root.a, am: 3072}, {queue: root.a, am: 3072}]
  cause: am-limit
  twin: {fair: {root.a/maxAMShare: "0.1"}}
- name: max-running-apps-fair
  scheduler: fair
  nodes: *four
  fair: {root.a/maxRunningApps: "1"}
  apps: *pair
  cause: max-running-apps
  twin: {fair: {root.a/maxRunningApps: "2"}}
- name: max-running-apps-fair-user
  hadoop: 2.7.3
  scheduler: fair
  nodes: *four
  fair: {/userMaxAppsDefault: "1"}
  apps: *pair
  cause: max-running-apps
  twin: {fair: {/userMaxAppsDefault: "2"}}
- name: max-running-apps-parallel
  scheduler: capacity
  nodes: *four
  queues: {root.default.max-parallel-apps: "1"}
  apps: [{}, {}]
  cause: max-running-apps
  twin: {queues: {root.default.max-parallel-apps: "2"}}
- name: max-running-apps-refused
  scheduler: capacity
  nodes: *four
  queues: {root.default.maximum-applications: "1"}
  apps: [{}, {}]
  cause: max-running-apps
  twin: {queues: {root.default.maximum-applications: "2"}}
- name: partition-no-share
  scheduler: capacity
  nodes: [{mb: 16384, vcores: 8}, {mb: 16384, vcores: 8, label: gpu}]
  site: &labels {yarn.node-labels.enabled: "true"}
  apps: [{style: samza, asks: [{count: 2, mb: 2048, label: gpu}]}]
  cause: partition-mismatch
  twin: {queues: {root.accessible-node-labels.gpu.capacity: "100", root.default.accessible-node-labels.gpu.capacity: "100"}}
- name: partition-every-node-labelled
  scheduler: capacity
  nodes: [{count: 2, mb: 16384, vcores: 8, label: core}]
  site: *labels
  apps: [{}]
  cause: partition-mismatch
  twin: {nodes: [{mb: 16384, vcores: 8, label: core}, {mb: 16384, vcores: 8}]}
