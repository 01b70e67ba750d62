# YARN's own client library, inside any AM. Read only where the framework logs no asks itself.
origin: am
framework: amrmclient
patterns:
  # AMRMClientImpl, DEBUG, from 3.1.
  - type: ask_pending
    match: 'Adding request to ask %{ANY_REQUEST}'
    example: 'Adding request to ask {AllocationRequestId: 0, Priority: 1, Capability: <memory:2048, vCores:1>, # Containers: 3, Location: *, Relax Locality: true}'
  # AMRMClientImpl, DEBUG, all. It gives no size.
  - type: ask_target
    match: 'ResourceRequest: applicationId= priority=%{N:priority} resourceName=\* numContainers=%{N:count}'
    example: 'addResourceRequest: applicationId= priority=1 resourceName=* numContainers=3 #asks=1'
  # Any AM that prints, in the library's own forms, a container and the ask that it does not match.
  - type: diagnostic
    match: 'Container: \[ContainerId: %{CONTAINER:application},.*? Resource: %{RESOURCE:granted},.*(?:not |n''t |mis)match.*?Capability\[%{RESOURCE:size}\]'
    hot: true
    set: {state: grant_returned}
    example: 'Container: [ContainerId: container_1700000000000_0007_01_000002, NodeId: n1.example.org:8041, Resource: <memory:2048, vCores:1>, Priority: 1, ] does not match Capability[<memory:2048, vCores:2>]Priority[1]'
  # Not the library's: the RM's attempt page lists the same table of asks, from 2.7.
  - type: ask_pending
    match: '^\s*(?P<priority>[1-9]\d*)\s+\*\s+<memory:%{N:memory_mb}, vCores:%{N:vcores}>\s+%{N:count}\s+(?:true|false)'
    unprefixed: true
    example: "1\t*\t<memory:4096, vCores:1>\t5\ttrue"
