# Flink's JobManager. Its asks give no size that YARN would recognise.
origin: am
framework: flink
patterns:
  # YarnResourceManager, later YarnResourceManagerDriver. INFO.
  - type: ask
    match: 'Requesting new TaskExecutor container with resource'
    set: {name: taskmanager, count: 1}
    example: 'Requesting new TaskExecutor container with resource TaskExecutorProcessSpec {cpuCores=1.0}, priority 1.'
  # The same, INFO.
  - type: grant
    match: 'Received %{N:count} containers with (?:resource %{RESOURCE:size}|priority %{N:priority}), \d+ pending container requests'
    set: {name: taskmanager}
    example: 'Received 1 containers with resource <memory:2048, vCores:1>, 2 pending container requests.'
  # The same, INFO.
  - type: ask_pending
    match: 'excess containers, %{N:count} pending container requests of resource %{RESOURCE:size}'
    set: {name: taskmanager}
    example: 'Accepted 1 requested containers, returned 0 excess containers, 1 pending container requests of resource <memory:2048, vCores:1>.'
  # ActiveResourceManager, INFO, after 1.11. It counts workers that are starting too.
  - type: ask_target
    match: 'Requesting new worker with resource spec .*current pending count: %{N:count}'
    set: {name: taskmanager}
    example: 'Requesting new worker with resource spec WorkerResourceSpec {cpuCores=1.0}, current pending count: 2.'
  # NoResourceAvailableException. A time-out, not a reason.
  - type: diagnostic
    match: 'Could not allocate the required slot within slot request timeout'
    set: {state: slots_timed_out}
    example: 'Could not allocate the required slot within slot request timeout. Please make sure that the cluster has enough resources.'
  # NoResourceAvailableException, after 1.11.
  - type: diagnostic
    match: 'Could not acquire the minimum required resources'
    set: {state: slots_timed_out}
    example: 'Could not acquire the minimum required resources.'
  # YarnResourceManager and YarnResourceManagerDriver, INFO.
  - type: am_end
    match: 'Unregister application from the YARN Resource Manager with final status %{STATE:state}'
    example: 'Unregister application from the YARN Resource Manager with final status SUCCEEDED.'
