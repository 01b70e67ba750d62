# Samza's job coordinator and client.
origin: am
framework: samza
patterns:
  # YarnClusterResourceManager, INFO, 0.14.
  - type: am_start
    match: 'ContainerID str %{CONTAINER:application}'
    example: 'ContainerID str container_1700000000000_0007_01_000001, Nodehost  n1.example.org , Nodeport  8041 , NodeHttpport 8042'
  # YarnClusterResourceManager, INFO, all.
  - type: am_start
    match: 'Initialized YarnAppState: .*?appAttemptId=%{ATTEMPT:application}'
    example: 'Initialized YarnAppState: YarnAppState{, taskId=-1, appAttemptId=appattempt_1700000000000_0007_000001, coordinatorUrl=null}'
  # SamzaYarnAppMasterLifecycle, INFO, all.
  - type: register_response
    match: 'The YARN RM supports container requests with max-mem: %{N:memory_mb}, max-cpu: %{N:vcores}'
    example: 'Got AM register response. The YARN RM supports container requests with max-mem: 8192, max-cpu: 1'
  # SamzaYarnAppMasterLifecycle, ERROR, all. The limit is in the register response.
  - type: diagnostic
    match: 'unsatisfiable resource requirements\. You asked for mem: %{N:memory_mb}, and cpu: %{N:vcores}'
    set: {state: above_maximum}
    example: 'The YARN cluster is unable to run your job due to unsatisfiable resource requirements. You asked for mem: 4096, and cpu: 2.'
  # ClientHelper, an exception, 0.14.
  - type: diagnostic
    match: 'You''re asking for more CPU \(%{N:vcores}\) than is allowed by YARN: %{N:limit_vcores}'
    set: {state: above_maximum, name: AM}
    example: 'You''re asking for more CPU (2) than is allowed by YARN: 1'
  # ClientHelper, an exception, 0.14.
  - type: diagnostic
    match: 'You''re asking for more memory \(%{N:memory_mb}\) than is allowed by YARN: %{N:limit_mb}'
    set: {state: above_maximum, name: AM}
    example: 'You''re asking for more memory (16384) than is allowed by YARN: 8192'
  # YarnClusterResourceManager, INFO, 0.14. It gives no size.
  - type: ask
    match: 'Requesting resources on +\S+ for container'
    set: {name: container, count: 1}
    example: 'Requesting resources on  ANY_HOST for container 0'
  # YarnClusterResourceManager, INFO, 1.x.
  - type: ask
    match: 'Requesting resources for Processor ID: .*?(?:on nodes: \[%{DATA:hosts}\].*?)? with capability: %{RESOURCE:size}, priority: %{N:priority}(?:, relaxLocality: %{TOKEN:relax_locality}, nodeLabelsExpression: %{TOKEN:partition})?'
    set: {name: container, count: 1}
    example: 'Requesting resources for Processor ID: 0 on nodes: null on racks: null with capability: <memory:2048, vCores:1>, priority: 1, relaxLocality: true, nodeLabelsExpression: null'
  # YarnClusterResourceManager, INFO, 0.14. ContainerProcessManager repeats it.
  - type: grant
    match: 'Container allocated from RM on'
    set: {name: container, count: 1}
    logger: [YarnClusterResourceManager]
    example: 'Container allocated from RM on n1.example.org'
  # YarnClusterResourceManager, INFO, 1.x.
  - type: grant
    match: 'Got allocation notification for Container ID: %{CONTAINER:container} on host: %{TOKEN:node}'
    set: {name: container, count: 1}
    example: 'Got allocation notification for Container ID: container_1700000000000_0007_01_000002 on host: n1.example.org'
  # SamzaYarnAppMasterLifecycle, INFO, all.
  - type: am_end
    match: 'Unregistering AM from the RM'
    example: 'Unregistering AM from the RM.'
