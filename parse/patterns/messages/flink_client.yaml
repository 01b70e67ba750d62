# Flink's client.
origin: client
framework: flink
patterns:
  # YarnClusterDescriptor, INFO. Printed for any slow start.
  - type: app_report
    match: 'Deployment took more than 60 seconds'
    set: {state: ACCEPTED}
    example: 'Deployment took more than 60 seconds. Please check if the requested resources are available in the YARN cluster'
  # YarnClusterDescriptor, INFO.
  - type: app_report
    match: 'YARN application has been deployed successfully'
    set: {state: RUNNING}
    example: 'YARN application has been deployed successfully.'
