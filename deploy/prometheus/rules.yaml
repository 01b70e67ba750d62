# The health of the pipeline itself. Scrape every agent, consumer and serve under a job whose name begins with yarnscope.
groups:
  - name: yarnscope
    rules:
      - alert: YarnscopeDown
        expr: up{job=~"yarnscope.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} does not answer.'
      - alert: YarnscopeDependencyFailing
        expr: increase(yarnscope_failures_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} keeps failing at {{ $labels.dependency }}; its /readyz says why.'
      - alert: YarnscopeAgentBehind
        expr: min_over_time(yarnscope_agent_lag_bytes[15m]) > 50e6
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} has {{ humanize $value }}B unsent, which rotation may delete.'
      - alert: YarnscopeConsumerBehind
        expr: min_over_time(yarnscope_consumer_lag_messages[15m]) > 1000
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} is {{ $value }} messages behind, so findings are late.'
      - alert: YarnscopeMessagesLost
        expr: increase(yarnscope_consumer_missing_messages_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: Kafka deleted messages before they were consumed; see the gaps view.
      - alert: YarnscopeMessagesUnreadable
        expr: increase(yarnscope_consumer_rejects_total[1h]) > 0
        labels: {severity: info}
        annotations:
          summary: Some messages could not be read; see the dead_letters view.
      - alert: YarnscopeAnalysisStalled
        expr: time() - yarnscope_analysis_last_success_timestamp_seconds > 600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} analyzes nothing, so starvation goes unnoticed.'
      - alert: YarnscopeAlertsUndelivered
        expr: increase(yarnscope_alert_delivery_failures_total[5m]) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} cannot deliver alerts to {{ $labels.receiver }}.'
      - alert: YarnscopeRulesBroken
        expr: yarnscope_alert_rules_last_reload_successful == 0 or increase(yarnscope_alert_rule_failures_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} has a rule that fails, or a rules file that does not load.'
      - alert: YarnscopeReportUndelivered
        expr: increase(yarnscope_report_failures_total[15m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} cannot deliver a report.'
