# The whole pipeline on one host, with its ports on loopback. Set these, in the environment or in .env:
#   YARN_LOGS, HADOOP_CONF_DIR      the folders to follow
#   YARNSCOPE_STORE_PASSWORD, YARNSCOPE_READER_PASSWORD, YARNSCOPE_WEB_TOKEN, GRAFANA_PASSWORD
# and, if the logs are not in UTC or not open to all, YARN_TIMEZONE and YARN_GID.
name: yarnscope

x-yarnscope: &yarnscope
  image: yarnscope
  build: {context: ../.., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]

services:
  agent:
    <<: *yarnscope
    command: [agent, '--brokers=kafka:9092', --state=/var/lib/yarnscope, '--timezone=${YARN_TIMEZONE:-UTC}', /logs, '/conf/*.xml']
    group_add: ['${YARN_GID:-948}']
    volumes:
      - ${YARN_LOGS:?}:/logs:ro
      - ${HADOOP_CONF_DIR:?}:/conf:ro
      - agent:/var/lib/yarnscope
    depends_on: [kafka]

  yarnscope:
    <<: *yarnscope
    command: [serve]
    environment:
      YARNSCOPE_BROKERS: kafka:9092
      YARNSCOPE_STORE: clickhouse://yarnscope_writer@clickhouse:9000/yarnscope
      YARNSCOPE_STORE_PASSWORD: ${YARNSCOPE_STORE_PASSWORD:?}
      YARNSCOPE_ALERTMANAGER: http://alertmanager:9093
      YARNSCOPE_LISTEN: :9480
      YARNSCOPE_EXTERNAL_URL: http://127.0.0.1:9480
      YARNSCOPE_WEB_TOKEN: ${YARNSCOPE_WEB_TOKEN:?}
    ports: ['127.0.0.1:9480:9480']
    depends_on: [kafka, clickhouse, alertmanager]

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ['kafka:/var/lib/kafka/data']

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    environment:
      YARNSCOPE_STORE_PASSWORD: ${YARNSCOPE_STORE_PASSWORD:?}
      YARNSCOPE_READER_PASSWORD: ${YARNSCOPE_READER_PASSWORD:?}
    volumes:
      - ../clickhouse/users.xml:/etc/clickhouse-server/users.d/yarnscope.xml:ro
      - clickhouse:/var/lib/clickhouse

  alertmanager:
    image: prom/alertmanager:v0.28.1
    restart: unless-stopped
    volumes: ['./alertmanager.yaml:/etc/alertmanager/alertmanager.yml:ro']
    ports: ['127.0.0.1:9093:9093']

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
      YARNSCOPE_READER_PASSWORD: ${YARNSCOPE_READER_PASSWORD:?}
    volumes:
      - ./grafana-datasource.yaml:/etc/grafana/provisioning/datasources/yarnscope.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/yarnscope.yaml:ro
      - ../grafana:/etc/grafana/dashboards:ro
    ports: ['127.0.0.1:3000:3000']
    depends_on: [clickhouse]

volumes: {agent: {}, kafka: {}, clickhouse: {}}
