apiVersion: 1
datasources:
  - name: yarnscope
    type: grafana-clickhouse-datasource
    jsonData: {host: clickhouse, port: 9000, protocol: native, username: yarnscope_reader, defaultDatabase: yarnscope}
    secureJsonData:
      password: $YARNSCOPE_READER_PASSWORD
