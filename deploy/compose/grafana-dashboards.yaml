apiVersion: 1
providers:
  - name: yarnscope
    options: {path: /etc/grafana/dashboards}
