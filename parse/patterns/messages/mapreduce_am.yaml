# MapReduce's ApplicationMaster.
origin: am
framework: mapreduce
patterns:
  # MRAppMaster, INFO, all.
  - type: am_start
    match: 'Created MRAppMaster for application %{ATTEMPT:application}'
    example: 'Created MRAppMaster for application appattempt_1700000000000_0007_000001'
  # RMContainerAllocator, INFO, all. The client repeats it.
  - type: diagnostic
    match: 'capability (?:required )?is more than the supported max container capability.*? (?P<name>map|reduce)ResourceReq\w+: ?%{AMOUNT:size} maxContainerCapability: ?%{AMOUNT:limit}'
    set: {state: above_maximum}
    example: 'REDUCE capability required is more than the supported max container capability in the cluster. Killing the Job. reduceResourceRequest: <memory:8192, vCores:4> maxContainerCapability:<memory:2048, vCores:1>'
  # RMCommunicator, INFO, all.
  - type: register_response
    match: 'maxContainerCapability: %{AMOUNT:size}'
    example: 'maxContainerCapability: <memory:8192, vCores:4>'
  # RMContainerAllocator, INFO, all.
  - type: ask_size
    match: '\b(?P<name>map|reduce)ResourceReq(?:t|uest):%{AMOUNT:size}'
    example: 'mapResourceRequest:<memory:2048, vCores:1>'
  # RMContainerAllocator, INFO, all.
  - type: am_end
    match: 'Final Stats: PendingReds:'
    example: 'Final Stats: PendingReds:0 ScheduledMaps:0 ScheduledReds:0 AssignedMaps:0 AssignedReds:1'
  # RMContainerAllocator, INFO, all. Scheduled tasks are those waiting for a container.
  - type: task_counts
    match: 'Scheduling: PendingReds:\d+ ScheduledMaps:%{N:maps} ScheduledReds:%{N:reduces} AssignedMaps:%{N:running_maps} AssignedReds:%{N:running_reduces}'
    hot: true
    example: 'Before Scheduling: PendingReds:1 ScheduledMaps:5 ScheduledReds:0 AssignedMaps:2 AssignedReds:0 CompletedMaps:0'
  # RMContainerAllocator, INFO, all.
  - type: grant
    match: 'Assigned container %{CONTAINER:container} to attempt_\d+_\d+_m_'
    hot: true
    set: {name: map, count: 1}
    example: 'Assigned container container_1700000000000_0007_01_000002 to attempt_1700000000000_0007_m_000000_0'
  # RMContainerAllocator, INFO, all.
  - type: grant
    match: 'Assigned container %{CONTAINER:container} to attempt_\d+_\d+_r_'
    hot: true
    set: {name: reduce, count: 1}
    example: 'Assigned container container_1700000000000_0007_01_000002 to attempt_1700000000000_0007_r_000000_0'
  # RMContainerRequestor, INFO, all. Its ask= counts changed rows, not containers.
  - type: headroom
    match: '%{APP:application}: ask=.*? resource[lL]imit=%{RESOURCE:free} knownNMs=%{N:count}'
    hot: true
    example: 'getResources() for application_1700000000000_0007: ask=3 release= 0 newContainers=0 finishedContainers=0 resourcelimit=<memory:2048, vCores:1> knownNMs=2'
  # RMContainerAllocator, INFO, all.
  - type: headroom
    match: 'Recalculating schedule, headroom=%{AMOUNT:free}'
    hot: true
    example: 'Recalculating schedule, headroom=<memory:2048, vCores:1>'
  # RMContainerRequestor, INFO, all.
  - type: blacklist
    match: '^Blacklisted host %{TOKEN:name}'
    set: {state: added}
    example: 'Blacklisted host n1.example.org'
  # RMContainerRequestor, INFO, all. The AM ignores its blacklist once that covers a third of the nodes.
  - type: blacklist
    match: 'Ignore blacklisting set to (?P<state>true|false)'
    example: 'Ignore blacklisting set to true. Known: 3, Blacklisted: 1, 33%'
  # RMContainerAllocator, INFO, all. It is logged only while maps are outstanding and none fits.
  - type: diagnostic
    match: 'Going to preempt %{N:count}(?: due to lack of space for maps|\s*$)'
    set: {state: maps_blocked, name: map}
    example: 'Going to preempt 1 due to lack of space for maps'
  # RMContainerAllocator, all; the job history repeats it.
  - type: diagnostic
    match: 'Reducer preempted to make room for pending map attempts'
    set: {state: reducer_preempted, name: map}
    example: 'Reducer preempted to make room for pending map attempts'
