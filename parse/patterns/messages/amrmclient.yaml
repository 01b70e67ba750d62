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
