# What the ResourceManager logs about limits and demand. Most of it needs DEBUG.
origin: rm
patterns:
  # LeafQueue, INFO, 2.7. It names no application.
  - type: diagnostic
    match: 'not starting application as amIfStarted exceeds amLimit'
    set: {state: queue_am_limit}
    example: 'not starting application as amIfStarted exceeds amLimit'
  # LeafQueue, INFO, 2.7. It names no application.
  - type: diagnostic
    match: 'not starting application as amIfStarted exceeds userAmLimit'
    set: {state: user_am_limit}
    example: 'not starting application as amIfStarted exceeds userAmLimit'
  # LeafQueue, DEBUG, from 2.8.
  - type: diagnostic
    match: 'Not activating application %{APP:application} as +amIfStarted: %{RESOURCE:if_started} exceeds amLimit: %{RESOURCE:limit}'
    set: {state: queue_am_limit}
    example: 'Not activating application application_1700000000000_0007 as  amIfStarted: <memory:8192, vCores:4> exceeds amLimit: <memory:2048, vCores:1>'
  # LeafQueue, DEBUG, from 2.8.
  - type: diagnostic
    match: 'Not activating application %{APP:application} for user: %{TOKEN:user} as userAmIfStarted: %{RESOURCE:if_started} exceeds userAmLimit: %{RESOURCE:user_limit}'
    set: {state: user_am_limit}
    example: 'Not activating application application_1700000000000_0007 for user: ana as userAmIfStarted: <memory:8192, vCores:4> exceeds userAmLimit: <memory:2048, vCores:1>'
  # LeafQueue, WARN, from 2.7. This application starts; the next one waits.
  - type: diagnostic
    match: 'maximum-am-resource-percent is insufficient to start a single application'
    set: {state: am_limit_waived}
    example: 'maximum-am-resource-percent is insufficient to start a single application in queue, it is likely set too low. skipping enforcement to allow at least one application to start'
  # LeafQueue, INFO, from 2.8.
  - type: diagnostic
    match: 'Skipping activateApplications for %{ATTEMPT:application} since cluster resource is'
    set: {state: cluster_empty}
    example: 'Skipping activateApplications for appattempt_1700000000000_0007_000001 since cluster resource is <memory:0, vCores:0>'
  # LeafQueue, INFO, from 3.3.
  - type: diagnostic
    match: 'Application attempt %{ATTEMPT:application} is not runnable, parallel limit reached'
    set: {state: running_apps}
    example: 'Application attempt appattempt_1700000000000_0007_000001 is not runnable, parallel limit reached'
  # CSMaxRunningAppsEnforcer, INFO, from 3.3.
  - type: diagnostic
    match: 'Maximum runnable apps exceeded for (?:queue %{TOKEN:queue}|user %{TOKEN:user})'
    set: {state: running_apps}
    example: 'Maximum runnable apps exceeded for queue root.etl'
  # CSMaxRunningAppsEnforcer, INFO, from 3.3.
  - type: app_runnable
    match: '%{ATTEMPT:application} is now runnable in'
    example: 'appattempt_1700000000000_0007_000001 is now runnable in root.etl: capacity=1.0'
  # FairScheduler, WARN, from 3.2.
  - type: diagnostic
    match: 'Queue %{TOKEN:queue} cannot handle resource request ?because it has zero available.*?Requested resources: %{RESOURCE:size}, maximum queue resources: %{RESOURCE:limit}'
    set: {state: queue_zero}
    example: 'Queue root.etl cannot handle resource requestbecause it has zero available amount of resource for a requested resource type, so the resource request is ignored! Requested resources: <memory:2048, vCores:1>, maximum queue resources: <memory:8192, vCores:0>'
  # LeafQueue, then RegularContainerAllocator. WARN, all. It names no application.
  - type: diagnostic
    match: 'Node : %{TOKEN:node} does not have sufficient resource for (?:request|ask) : .*?%{RESOURCE:size}.* node total capability : %{RESOURCE:limit}'
    set: {state: above_node}
    example: 'Node : n1.example.org:8041 does not have sufficient resource for ask : <per-allocation-resource=<memory:8192, vCores:4>,repeat=1> node total capability : <memory:2048, vCores:1>'
  # LeafQueue, DEBUG, all.
  - type: diagnostic
    match: 'User %{TOKEN:user} in queue %{TOKEN:queue} will exceed limit.*? consumed: %{RESOURCE:used}.*? limit: %{RESOURCE:limit}'
    set: {state: user_limit}
    example: 'User ana in queue etl will exceed limit -  consumed: <memory:8192, vCores:4> limit: <memory:2048, vCores:1>'
  # AbstractCSQueue, DEBUG, from 2.9.
  - type: diagnostic
    match: 'Used resource=%{RESOURCE:used} exceeded maxResourceLimit of the queue ?=%{RESOURCE:limit}'
    set: {state: queue_max}
    example: 'Used resource=<memory:8192, vCores:4> exceeded maxResourceLimit of the queue =<memory:8192, vCores:4>'
  # FSQueue, DEBUG, CDH and from 2.9.
  - type: diagnostic
    match: 'Resource usage plus resource request: %{RESOURCE:if_started} exceeds maximum resource allowed:%{RESOURCE:limit} in queue %{TOKEN:queue}'
    set: {state: queue_max}
    example: 'Resource usage plus resource request: <memory:8192, vCores:4> exceeds maximum resource allowed:<memory:2048, vCores:1> in queue root.etl'
  # FSAppAttempt, DEBUG, CDH and from 2.9.
  - type: diagnostic
    match: 'AM resource request: %{RESOURCE:size} exceeds maximum AM resource allowed(?:, \{Name: %{TOKEN:queue},.*?MaxAMResource: %{RESOURCE:limit}, AMResourceUsage: %{RESOURCE:used})?'
    set: {state: am_share}
    example: 'AM resource request: <memory:2048, vCores:1> exceeds maximum AM resource allowed, {Name: root.etl, MaxAMShare: 0.5, MaxAMResource: <memory:2048, vCores:1>, AMResourceUsage: <memory:2048, vCores:1>}'
  # AppSchedulingInfo and SchedulerApplicationAttempt, DEBUG, to 2.8.
  - type: ask_pending
    match: '(?:update|showRequests): application=%{APP:application} request=%{ANY_REQUEST}'
    example: 'update: application=application_1700000000000_0007 request={Priority: 1, Capability: <memory:2048, vCores:1>, # Containers: 3, Location: *, Relax Locality: true}'
  # LocalityAppPlacementAllocator, DEBUG, from 3.1. The showRequests line before it names the application.
  - type: ask_pending
    match: '^\s*Request=%{ANY_REQUEST}'
    example: "\tRequest={AllocationRequestId: 0, Priority: 1, Capability: <memory:2048, vCores:1>, # Containers: 3, Location: *, Relax Locality: true}"
  # SchedulerApplicationAttempt, DEBUG, all.
  - type: headroom
    match: 'showRequests: application=%{APP:application} headRoom=%{RESOURCE:free}'
    example: 'showRequests: application=application_1700000000000_0007 headRoom=<memory:2048, vCores:1> currentConsumption=2048'
  # FSAppAttempt, DEBUG, CDH and from 2.7.
  - type: headroom
    match: 'Headroom calculation for %{APP:application}:.*Headroom=%{RESOURCE:free}'
    example: 'Headroom calculation for application_1700000000000_0007:Min((queueFairShare=<memory:8192, vCores:4> - queueUsage=<memory:2048, vCores:1>), maxAvailableResource=<memory:2048, vCores:1>Headroom=<memory:2048, vCores:1>'
  # LeafQueue, then UsersManager. DEBUG, all.
  - type: user_limit
    match: 'User limit computation for %{TOKEN:user},? +in queue:? %{TOKEN:queue}.*?consumed[:=] ?%{RESOURCE:used}.*?(?:limit: |user-limit-resource[:=] ?)%{RESOURCE:size}'
    example: 'User limit computation for ana,  in queue: etl,  userLimitPercent=100,  userLimitFactor=1.0,  required=<memory:2048, vCores:1>,  consumed=<memory:2048, vCores:1>,  user-limit-resource=<memory:8192, vCores:4>,  queueCapacity=<memory:8192, vCores:4>'
  # LeafQueue, DEBUG, all.
  - type: user_limit
    match: 'Headroom calculation for user (?P<user>[^\s:]+): +userLimit=%{RESOURCE:size}.*? consumed=%{RESOURCE:used}'
    example: 'Headroom calculation for user ana:  userLimit=<memory:8192, vCores:4> queueMaxAvailRes=<memory:8192, vCores:4> consumed=<memory:2048, vCores:1> partition='
  # FSLeafQueue and FSParentQueue, DEBUG, all.
  - type: queue_demand
    match: 'The updated demand for %{TOKEN:queue} is %{RESOURCE:size}; the max is %{RESOURCE:limit}'
    example: 'The updated demand for root.etl is <memory:2048, vCores:1>; the max is <memory:8192, vCores:4>'
  # FairScheduler.statedump, DEBUG, 3.4.
  - type: queue_demand
    match: '\{Name: %{TOKEN:queue}, Weight: .*? FairShare: %{RESOURCE:fair_share}, .*?MaxShare: %{RESOURCE:limit}, .*?ResourceUsage: %{RESOURCE:used}, Demand: %{RESOURCE:size}'
    example: '{Name: root.etl, Weight: 1.0, Policy: fair, FairShare: <memory:8192, vCores:4>, SteadyFairShare: <memory:8192, vCores:4>, MaxShare: <memory:8192, vCores:4>, MinShare: <memory:0, vCores:0>, ResourceUsage: <memory:2048, vCores:1>, Demand: <memory:2048, vCores:1>, Runnable: 1}'
