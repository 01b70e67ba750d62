# What the ResourceManager logs about containers, reservations and preemption.
origin: rm
patterns:
  # RMContainerImpl, INFO, all. ACQUIRED and RUNNING change nothing for the scheduler.
  - type: container_state
    match: '%{CONTAINER:container} Container Transitioned from %{STATE} to (?P<state>ALLOCATED|RESERVED|COMPLETED|RELEASED|KILLED|EXPIRED)'
    hot: true
    example: 'container_1700000000000_0007_01_000002 Container Transitioned from NEW to ALLOCATED'
  # SchedulerNode. INFO to 2.8 and under CapacityScheduler from 3.1; otherwise DEBUG.
  - type: container_assigned
    match: 'Assigned container %{CONTAINER:container} of capacity %{RESOURCE:size} on host %{TOKEN:node}, which (?:currently )?has \d+ containers, %{RESOURCE:used} used and %{RESOURCE:free} available'
    hot: true
    example: 'Assigned container container_1700000000000_0007_01_000002 of capacity <memory:2048, vCores:1> on host n1.example.org:8041, which has 1 containers, <memory:2048, vCores:1> used and <memory:6144, vCores:3> available after allocation'
  # SchedulerNode, INFO to 2.8, then DEBUG.
  - type: container_released
    match: 'Released container %{CONTAINER:container} of capacity %{RESOURCE:size} on host %{TOKEN:node}, which currently has \d+ containers, %{RESOURCE:used} used and %{RESOURCE:free} available'
    hot: true
    example: 'Released container container_1700000000000_0007_01_000002 of capacity <memory:2048, vCores:1> on host n1.example.org:8041, which currently has 0 containers, <memory:0, vCores:0> used and <memory:8192, vCores:4> available, release resources=true'
  # RMAuditLogger, INFO. From 2.9 it has the size, which may be logged nowhere else.
  - type: container_assigned
    match: 'USER=%{DATA:user}\s+(?:IP=\S+\s+)?OPERATION=AM Allocated Container\s.*?CONTAINERID=%{CONTAINER:container}\s+RESOURCE=%{RESOURCE:size}(?:\s+QUEUENAME=%{TOKEN:queue})?'
    hot: true
    example: "USER=ana\tOPERATION=AM Allocated Container\tTARGET=SchedulerApp\tRESULT=SUCCESS\tAPPID=application_1700000000000_0007\tCONTAINERID=container_1700000000000_0007_01_000002\tRESOURCE=<memory:2048, vCores:1>\tQUEUENAME=etl"
  # AMLauncher, INFO, all.
  - type: am_container
    match: 'Setting up container Container: \[ContainerId: %{CONTAINER:container},.*? NodeId: %{TOKEN:node},.*? Resource: %{RESOURCE:size}'
    hot: true
    example: 'Setting up container Container: [ContainerId: container_1700000000000_0007_01_000002, NodeId: n1.example.org:8041, NodeHttpAddress: n1.example.org:8042, Resource: <memory:2048, vCores:1>, Priority: 0, Token: null, ] for AM appattempt_1700000000000_0007_000001'
  # ParentQueue, INFO, all. The size is the cluster total, which outlasts the start-up lines.
  - type: queue_usage
    match: '(?:assigned|completed)Container queue=%{TOKEN:queue} usedCapacity=\S+ absoluteUsedCapacity=\S+ used=%{RESOURCE:used} cluster=%{RESOURCE:size}'
    hot: true
    example: 'assignedContainer queue=root usedCapacity=0.25 absoluteUsedCapacity=0.25 used=<memory:2048, vCores:1> cluster=<memory:8192, vCores:4>'
  # FSSchedulerNode, INFO, all.
  - type: reservation
    match: '[Rr]eserved container %{CONTAINER:container} on node %{NODE_DUMP}'
    hot: true
    example: 'Reserved container container_1700000000000_0007_01_000002 on node host: n1.example.org:8041 #containers=1 available=<memory:6144, vCores:3> used=<memory:2048, vCores:1> for application application_1700000000000_0007'
  # FiCaSchedulerApp, INFO in 3.1 and 3.2, then DEBUG.
  - type: reservation
    match: 'Reserved container=%{CONTAINER:container}, on node=%{NODE_DUMP} with resource=%{RESOURCE:size}'
    hot: true
    example: 'Reserved container=container_1700000000000_0007_01_000002, on node=host: n1.example.org:8041 #containers=1 available=<memory:6144, vCores:3> used=<memory:2048, vCores:1> with resource=<memory:8192, vCores:4>'
  # LeafQueue, INFO, 2.4.
  - type: reservation
    match: 'Reserved container +application attempt=%{ATTEMPT:application} resource=%{RESOURCE:size} .*? node=%{NODE_DUMP}'
    hot: true
    example: 'Reserved container  application attempt=appattempt_1700000000000_0007_000001 resource=<memory:8192, vCores:4> queue=etl: capacity=1.0 node=host: n1.example.org:8041 #containers=1 available=<memory:6144, vCores:3> used=<memory:2048, vCores:1> clusterResource=<memory:8192, vCores:4>'
  # LeafQueue, then AbstractContainerAllocator. INFO from 2.6 to 2.9; it names no node.
  - type: reservation_size
    match: 'Reserved container +application=%{APP:application} resource=%{RESOURCE:size}'
    hot: true
    example: 'Reserved container  application=application_1700000000000_0007 resource=<memory:8192, vCores:4> queue=etl cluster=<memory:8192, vCores:4>'
  # CapacityScheduler, INFO to 2.9, at each heartbeat of the node.
  - type: reservation
    match: 'Trying to fulfill reservation for application (?P<application>%{APP}|%{ATTEMPT}) on node: (?:host: )?%{TOKEN:node}'
    hot: true
    example: 'Trying to fulfill reservation for application application_1700000000000_0007 on node: n1.example.org:8041'
  # CapacityScheduler, INFO to 2.8.
  - type: reservation
    match: 'Skipping scheduling since node %{TOKEN:node} is reserved by application %{ATTEMPT:application}'
    hot: true
    example: 'Skipping scheduling since node n1.example.org:8041 is reserved by application appattempt_1700000000000_0007_000001'
  # FiCaSchedulerApp and FSAppAttempt, INFO, all. Logged when it is met and when it is dropped.
  - type: reservation_end
    match: 'Application %{APP:application} unreserved +on node host: %{TOKEN:node}'
    hot: true
    example: 'Application application_1700000000000_0007 unreserved  on node host: n1.example.org:8041 #containers=1 available=<memory:6144, vCores:3> used=<memory:2048, vCores:1>, currently has 0 at priority 1; currentReservation <memory:0, vCores:0>'
  # RMAppAttemptMetrics, INFO, from 2.6.
  - type: container_preempted
    match: 'AM container preempted, current appAttemptId=\S+ containerId=%{CONTAINER:container}, resource=%{RESOURCE:size}'
    example: 'Non-AM container preempted, current appAttemptId=appattempt_1700000000000_0007_000001, containerId=container_1700000000000_0007_01_000002, resource=<memory:2048, vCores:1>'
  # FairScheduler, INFO, to 2.8. It names the starved queue.
  - type: preemption
    match: 'Should preempt %{RESOURCE:size} res for queue (?P<queue>[^\s:]+)'
    set: {state: wanted}
    example: 'Should preempt <memory:2048, vCores:1> res for queue root.etl: resDueToMinShare = <memory:0, vCores:0>, resDueToFairShare = <memory:2048, vCores:1>'
  # FairScheduler, INFO, to 2.8. It names the victim's queue.
  - type: preemption
    match: 'Preempting container \(prio=%{N:priority}res=%{RESOURCE:size}\) from queue %{TOKEN:queue}'
    set: {state: chosen}
    example: 'Preempting container (prio=20res=<memory:2048, vCores:1>) from queue root.etl'
  # FSPreemptionThread, INFO, CDH and from 2.9.
  - type: preemption
    match: 'Preempting container %{CONTAINER:container} from queue:? %{TOKEN:queue}'
    set: {state: chosen}
    example: 'Preempting container container_1700000000000_0007_01_000002 from queue: root.etl'
  # FairScheduler, then FSPreemptionThread. INFO, all.
  - type: preemption
    match: 'Killing container ?%{CONTAINER:container}'
    set: {state: killed}
    logger: [FairScheduler, FSPreemptionThread]
    example: 'Killing containercontainer_1700000000000_0007_01_000002 (after waiting for preemption for 15000ms)'
