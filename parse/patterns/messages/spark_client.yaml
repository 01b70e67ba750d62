# spark-submit.
origin: client
framework: spark
patterns:
  # Client, INFO, all.
  - type: cluster_size
    match: 'Requesting a new application from cluster with %{N:count} NodeManagers'
    example: 'Requesting a new application from cluster with 3 NodeManagers'
  # Client, INFO, all.
  - type: register_response
    match: 'maximum memory capability of the cluster \(%{N:memory_mb} MB per container\)'
    example: 'Verifying our application has not requested more than the maximum memory capability of the cluster (8192 MB per container)'
  # Client, INFO, all.
  - type: am_size
    match: 'Will allocate AM container, with %{N:memory_mb} MB memory including %{N:overhead_mb} MB'
    example: 'Will allocate AM container, with 896 MB memory including 384 MB overhead'
  # Client, an exception, all. The size is the sum of the numbers.
  - type: diagnostic
    match: 'Required (?P<name>executor|AM) memory (?P<parts_mb>\(.*?) is above the max threshold \(%{N:limit_mb} MB\)'
    set: {state: above_maximum}
    example: 'Required executor memory (8192), overhead (819 MB), and PySpark memory (0 MB) is above the max threshold (8192 MB) of this cluster!'
  # YarnClientSchedulerBackend, INFO, all.
  - type: app_report
    match: 'Application %{APP:application} has started running'
    set: {state: RUNNING}
    example: 'Application application_1700000000000_0007 has started running.'
