# Spark's driver. It shows that no executor has come, and is read only where the AM's asks are missing.
origin: am
framework: spark-driver
patterns:
  # YarnScheduler and YarnClusterScheduler, WARN, all. Other cluster managers print it under other loggers.
  - type: ask_pending
    match: 'Initial job has not accepted any resources'
    set: {name: executor, count: 1}
    logger: [Yarn]
    example: 'Initial job has not accepted any resources; check your cluster UI to ensure that workers are registered and have sufficient resources'
  # YarnSchedulerBackend, INFO, all.
  - type: grant
    match: 'Registered executor'
    set: {name: executor, count: 1}
    logger: [Yarn]
    example: 'Registered executor NettyRpcEndpointRef(spark-client://Executor) (192.0.2.7:40112) with ID 1'
  # TaskSetManager, INFO, all. A stage's first task shows that an executor has come.
  - type: ask_pending
    match: 'Starting task 0\.0 in stage'
    set: {name: executor, count: 0}
    example: 'Starting task 0.0 in stage 0.0 (TID 0, n1.example.org, executor 1, partition 0, PROCESS_LOCAL, 7870 bytes)'
