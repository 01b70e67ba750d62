# Tez's ApplicationMaster. It reuses containers, so a task that is given one counts as a grant.
origin: am
framework: tez
patterns:
  # DAGAppMaster, INFO, all.
  - type: am_start
    match: 'Created DAGAppMaster for application %{ATTEMPT:application}'
    example: 'Created DAGAppMaster for application appattempt_1700000000000_0007_000001, versionInfo=[ component=tez-dag ]'
  # YarnTaskSchedulerService, INFO, all.
  - type: headroom
    match: 'App total resource memory: %{N:free}'
    example: 'App total resource memory: 6144 cpu: 3 taskAllocations: 0'
  # YarnTaskSchedulerService, INFO, all.
  - type: ask
    match: 'Allocation request for task: \S+ with request: %{ASK}'
    set: {name: task, count: 1}
    example: 'Allocation request for task: attempt_1700000000000_0007_1_00_000000_0 with request: Capability[<memory:2048, vCores:1>]Priority[2] host: null rack: null'
  # YarnTaskSchedulerService, INFO, all.
  - type: grant
    match: 'Assigning container to task[:,] .*?%{CONTAINER:container}'
    set: {name: task, count: 1}
    example: 'Assigning container to task: containerId=container_1700000000000_0007_01_000002, task=attempt_1700000000000_0007_1_00_000000_0, reusedContainer=false'
  # YarnTaskSchedulerService and DagAwareYarnTaskScheduler, INFO, periodically.
  - type: ask_pending
    match: 'Allocated: %{RESOURCE:used} Free: %{RESOURCE:free} pendingRequests: %{N:count}'
    set: {name: task}
    example: 'Allocated: <memory:2048, vCores:1> Free: <memory:0, vCores:0> pendingRequests: 3 delayedContainers: 0 heartbeats: 51 lastPreemptionHeartbeat: 50'
  # DAGImpl, ERROR, 0.9.
  - type: diagnostic
    match: 'beyond the cluster container capability,.*?Requested TaskResource=%{RESOURCE:size}, Cluster MaxContainerCapability=%{RESOURCE:limit}'
    set: {state: above_maximum, name: task}
    example: 'Vertex''s TaskResource is beyond the cluster container capability,Vertex=vertex_1700000000000_0007_1_00 [Map 1], Requested TaskResource=<memory:8192, vCores:4>, Cluster MaxContainerCapability=<memory:2048, vCores:1>'
  # YarnTaskSchedulerService, INFO, all.
  - type: am_end
    match: 'Successfully unregistered application from RM'
    example: 'Successfully unregistered application from RM'
