# Causes in what is asked for.
- name: max-allocation-setting
  scheduler: capacity
  nodes: &two [{count: 2, mb: 32768, vcores: 8}]
  apps: [{asks: [{count: 2, mb: 12288}]}]
  cause: max-allocation
  twin: {site: {yarn.scheduler.maximum-allocation-mb: "12288"}}
- name: max-allocation-node
  scheduler: fair
  nodes: [{count: 3, mb: 4096, vcores: 8}]
  apps: [{asks: [{count: 1, mb: 6144}]}]
  cause: max-allocation
  twin: {nodes: *two}
- name: max-allocation-one-vcore-nodes
  hadoop: 2.7.3
  scheduler: fifo
  nodes: [{count: 3, mb: 8192, vcores: 1}]
  apps: [{style: samza, asks: [{count: 1, mb: 1024, vcores: 2}]}]
  cause: max-allocation
  twin: {nodes: *two}
- name: max-allocation-above-every-node
  hadoop: 2.6.1
  scheduler: capacity
  nodes: [{count: 3, mb: 4096, vcores: 8}]
  apps: [{asks: [{count: 1, mb: 6144}]}]
  cause: max-allocation
  twin: {nodes: *two}
- name: vcores-ignored-capacity
  scheduler: capacity
  nodes: *two
  apps: &cores [{asks: [{count: 2, mb: 2048, vcores: 3}]}]
  cause: vcores-ignored
  kind: risk
  twin: {queues: {resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator}}
- name: vcores-ignored-fifo
  hadoop: 2.7.3
  scheduler: fifo
  nodes: *two
  apps: *cores
  cause: vcores-ignored
  kind: risk
  twin: {scheduler: fair}
- name: mixed-size-fair
  scheduler: fair
  nodes: *two
  apps: &mixed [{asks: [{count: 4, mb: 1024}, {count: 2, mb: 3072}]}]
  cause: mixed-size-priority
  twin: &apart {apps: [{asks: [{count: 4, mb: 1024, priority: 2}, {count: 2, mb: 3072}]}]}
- name: mixed-size-fifo
  hadoop: 2.7.3
  scheduler: fifo
  nodes: *two
  apps: *mixed
  cause: mixed-size-priority
  twin: *apart
- name: placement-capacity
  scheduler: capacity
  nodes: &uneven [{mb: 8192, vcores: 8}, {count: 2, mb: 32768, vcores: 8}]
  apps: &pinned [{style: samza, asks: [{count: 3, mb: 6144, host: 127.0.1.1}]}]
  cause: placement-constraint
  twin: &roomy {nodes: *two}
- name: placement-fair
  scheduler: fair
  nodes: *uneven
  apps: *pinned
  cause: placement-constraint
  twin: *roomy
- name: self-deadlock-capacity
  scheduler: capacity
  nodes: &one [{mb: 9216, vcores: 16}]
  apps: &reducers [{style: mapreduce, asks: [{count: 1, mb: 8192, priority: 10}, {count: 2, mb: 2048, priority: 20, later: true}]}]
  cause: self-deadlock
  promised: 3 # both maps; with slow start the reducers come after them
  twin: *roomy
- name: self-deadlock-fair
  scheduler: fair
  nodes: *one
  apps: *reducers
  cause: self-deadlock
  promised: 3
  twin: *roomy
- name: am-not-registering-capacity
  scheduler: capacity
  nodes: *two
  apps: [{lost: true}]
  cause: am-not-registering
  twin: {apps: [{}]}
- name: am-not-registering-fair
  scheduler: fair
  nodes: *two
  apps: [{lost: true}]
  cause: am-not-registering
  twin: {apps: [{}]}
- name: am-not-registering-fifo
  scheduler: fifo
  nodes: *two
  apps: [{lost: true}]
  cause: am-not-registering
  twin: {apps: [{}]}
- name: self-deadlock-fifo
  scheduler: fifo
  nodes: *one
  apps: *reducers
  cause: self-deadlock
  promised: 3
  twin: *roomy
