# MapReduce's job client.
origin: client
framework: mapreduce
patterns:
  # Job, INFO, all. Nothing more is printed until the AM runs.
  - type: app_report
    match: 'Running job: %{JOB:application}'
    set: {state: ACCEPTED}
    example: 'Running job: job_1700000000000_0007'
  # Job, INFO, all.
  - type: app_report
    match: 'Job %{JOB:application} running in uber mode'
    set: {state: RUNNING}
    example: 'Job job_1700000000000_0007 running in uber mode : false'
  # Job, INFO, all.
  - type: app_report
    match: 'Job %{JOB:application} completed successfully'
    set: {state: FINISHED}
    example: 'Job job_1700000000000_0007 completed successfully'
  # Job, INFO, all.
  - type: app_report
    match: 'Job %{JOB:application} failed with state %{STATE:state}'
    example: 'Job job_1700000000000_0007 failed with state KILLED due to: Application killed by user.'
