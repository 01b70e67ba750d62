# Alerts show on Alertmanager's page. Give the receiver somewhere to send them.
route:
  receiver: on-call
  group_by: [cluster, cause]
receivers:
  - name: on-call
