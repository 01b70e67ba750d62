# skein's ApplicationMaster, which dask-yarn uses. Its asks give no size.
origin: am
framework: skein
patterns:
  # skein.ApplicationMaster, INFO.
  - type: am_start
    match: 'Starting Skein version %{TOKEN:version}'
    example: 'Starting Skein version 0.8.2'
  # The same, INFO.
  - type: ask_target
    match: 'Scaling service ''%{DATA:name}'' to %{N:count} instances'
    example: 'Scaling service ''dask.worker'' to 8 instances, a delta of 8.'
  # The same, INFO.
  - type: ask
    match: '^REQUESTED: (?P<name>\S+)_\d+\s*$'
    set: {count: 1}
    example: 'REQUESTED: dask.worker_3'
  # The same, INFO.
  - type: grant
    match: '^RUNNING: (?P<name>\S+)_\d+ on %{CONTAINER:container}'
    set: {count: 1}
    example: 'RUNNING: dask.worker_3 on container_1700000000000_0007_01_000002'
  # The same, INFO. Scaling down stops the waiting instances before the running ones.
  - type: ask_cancel
    match: '^KILLED: (?P<name>\S+)_\d+ - '
    set: {count: 1}
    example: 'KILLED: dask.worker_3 - Killed by user request.'
  # The same, INFO.
  - type: am_end
    match: 'Unregistering application with status %{STATE:state}'
    example: 'Unregistering application with status SUCCEEDED'
  # The same, WARN, from 0.7.
  - type: diagnostic
    match: '%{CONTAINER:application} with %{RESOURCE:granted}, priority \d+ doesn''t meet requested resource requirements %{RESOURCE:size}'
    set: {state: grant_returned}
    example: 'container_1700000000000_0007_01_000002 with <memory:1024, vCores:1>, priority 1 doesn''t meet requested resource requirements <memory:1024, vCores:2>, releasing'
