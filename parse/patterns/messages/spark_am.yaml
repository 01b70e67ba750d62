# Spark's ApplicationMaster. It logs no register response.
origin: am
framework: spark
patterns:
  # ApplicationMaster, INFO, all.
  - type: am_start
    match: 'ApplicationAttemptId: %{ATTEMPT:application}'
    example: 'ApplicationAttemptId: appattempt_1700000000000_0007_000001'
  # YarnAllocator, INFO, all. An increment.
  - type: ask
    match: 'Will request %{N:count} executor container.*?, each with %{N:vcores} core\S* and %{N:memory_mb} MB memory(?: \(?including %{N:overhead_mb} MB)?(?:.*? with custom resources: %{RESOURCE:other})?'
    set: {name: executor}
    example: 'Will request 4 executor container(s), each with 2 core(s) and 4480 MB memory (including 384 MB of overhead)'
  # YarnAllocator, INFO, EMR's 2.4.
  - type: ask
    match: 'Will request up to %{N:count} executor container\(s\), each with %{RESOURCE:size}'
    set: {name: executor}
    example: 'Will request up to 4 executor container(s), each with <memory:2048, vCores:1>'
  # YarnAllocator, INFO, all.
  - type: ask_cancel
    match: 'Canceling requests for %{N:count} executor container'
    set: {name: executor}
    example: 'Canceling requests for 3 executor container(s) to have a new desired total 1 executors.'
  # YarnAllocator, INFO, all. An ask or a cancellation follows.
  - type: ask_target
    match: 'Driver requested a total number of %{N:count} executor'
    set: {name: executor}
    example: 'Driver requested a total number of 4 executor(s).'
  # YarnAllocator, INFO, all. EMR says Allocated.
  - type: grant
    match: '(?:Launching|Allocated) container %{CONTAINER:container} (?:for )?on host %{TOKEN:node}'
    set: {name: executor, count: 1}
    logger: [YarnAllocator]
    example: 'Launching container container_1700000000000_0007_01_000002 on host n1.example.org for executor with ID 1'
  # YarnAllocator, INFO, all. It sums up the grants above.
  - type: grant_total
    match: 'Received %{N:received} containers from YARN, launching executors on %{N:count} of them'
    example: 'Received 3 containers from YARN, launching executors on 2 of them.'
  # YarnAllocator, DEBUG, from 2.4.
  - type: headroom
    match: 'Allocated containers: \d+\. Current executor count: .*Cluster resources: %{RESOURCE:free}'
    example: 'Allocated containers: 1. Current executor count: 0. Launching executor count: 0. Cluster resources: <memory:2048, vCores:1>.'
  # ApplicationMaster, INFO, all.
  - type: am_end
    match: 'Final app status: %{STATE:state}'
    example: 'Final app status: SUCCEEDED, exitCode: 0'
  # ApplicationMaster, from 2.4. From 3.1 it says excluded.
  - type: diagnostic
    match: 'Due to executor failures all available nodes are (?:blacklisted|excluded)'
    set: {state: all_blacklisted}
    example: 'exitCode: 11, (reason: Due to executor failures all available nodes are blacklisted)'
