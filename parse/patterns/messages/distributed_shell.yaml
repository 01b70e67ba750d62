# DistributedShell's ApplicationMaster, from which many others are copied.
origin: am
framework: distributed-shell
patterns:
  # ApplicationMaster, INFO, all.
  - type: am_start
    match: 'Application master for app, appId=%{N:sequence}, clustertimestamp=%{N:cluster_timestamp}, attemptId=%{N:attempt}'
    example: 'Application master for app, appId=7, clustertimestamp=1700000000000, attemptId=1'
  # The same, INFO. The misspelling lasts to 2.7.
  - type: register_response
    match: 'Max mem capabili\w+ of resources in this cluster %{N:memory_mb}'
    example: 'Max mem capabililty of resources in this cluster 8192'
  # The same, INFO.
  - type: register_response
    match: 'Max (?:vcores|virtual cores) capabili\w+ of resources in this cluster %{N:vcores}'
    example: 'Max vcores capability of resources in this cluster 4'
  # The same, INFO. The AM goes on with the smaller size.
  - type: diagnostic
    match: 'specified above max threshold of cluster\. Using max value\., specified=%{N:specified}, max=%{N:max}'
    set: {state: ask_reduced}
    example: 'Container memory specified above max threshold of cluster. Using max value., specified=16384, max=8192'
  # The same, INFO.
  - type: ask
    match: 'Requested container ask: %{ASK}'
    set: {count: 1}
    example: 'Requested container ask: Capability[<memory:2048, vCores:1>]Priority[0]AllocationRequestId[0]'
  # The same, INFO.
  - type: grant
    match: 'Got response from RM for container ask, allocatedCnt=%{N:count}'
    example: 'Got response from RM for container ask, allocatedCnt=2'
  # The same, INFO.
  - type: am_end
    match: 'Application completed\. Signalling finish'
    example: 'Application completed. Signalling finish to RM'
  # The same, INFO. It gives the node, which some RMs do not log.
  - type: container_launched
    match: 'Launching shell command on a new container\., containerId=%{CONTAINER:container},.*? containerNode=%{TOKEN:node}'
    example: 'Launching shell command on a new container., containerId=container_1700000000000_0007_01_000002, containerNode=n1.example.org:8041, containerNodeURI=n1.example.org:8042'
