# Two limits at once. Lifting only the first would not bring the containers.
- name: queue-max-and-user-limit
  scheduler: capacity
  nodes: &four [{count: 4, mb: 32768, vcores: 32}]
  queues: {root.queues: "a,b", root.a.capacity: "20", root.b.capacity: "80", root.a.maximum-capacity: "25", root.a.user-limit-factor: "1.4"}
  apps: [{queue: a, asks: [{count: 16, mb: 4096}]}]
  cause: queue-max
  also: [user-limit]
  twin: {queues: {root.a.maximum-capacity: "60", root.a.user-limit-factor: "3"}}
- name: queue-max-and-fragmentation
  scheduler: fair
  nodes: [{count: 4, mb: 15360, vcores: 32}]
  fair: {root.a/maxResources: "33792 mb,100 vcores"}
  apps: [{queue: root.a, asks: [{count: 6, mb: 8192}]}]
  cause: queue-max
  also: [node-fragmentation]
  twin: {nodes: *four, fair: {root.a/maxResources: "65536 mb,100 vcores"}}
- name: am-limit-and-cluster-full
  scheduler: capacity
  nodes: [{mb: 8192, vcores: 8}]
  apps: [{asks: [{count: 7, mb: 1024}]}, {user: ben}]
  cause: am-limit
  also: [cluster-full]
  twin: {nodes: *four}
