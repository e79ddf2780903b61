# A trial stack: docker compose up -d, then open http://127.0.0.1:5601/app/dashboards.
# Nothing in it asks for a password, so its ports are on loopback only. See docs/search.md.
name: slurm-coroner

x-coroner: &coroner
  build: .
  environment:
    CORONER_BOOTSTRAP_SERVER: kafka:9092
    CORONER_INDEX_URL: http://elasticsearch:9200
    CORONER_KIBANA_URL: http://kibana:5601
    CORONER_HTTP_LISTEN: 0.0.0.0:9470
    CORONER_TIMEZONE: UTC

x-patience: &patience
  interval: 10s
  timeout: 10s
  retries: 12
  start_period: 3m

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:19092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      # Containers reach the broker as kafka:9092, and the host as 127.0.0.1:9092.
      KAFKA_LISTENERS: STACK://:9092,HOST://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: STACK://kafka:9092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STACK:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *patience
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "localhost:9092"]

  elasticsearch:
    image: elasticsearch:8.19.21
    restart: unless-stopped
    ports:
      - 127.0.0.1:9200:9200
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      # Else a nearly full disk gets no index.
      cluster.routing.allocation.disk.threshold_enabled: "false"
      ES_JAVA_OPTS: -Xms512m -Xmx512m
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      <<: *patience
      test: [CMD, curl, -fsS, "http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]

  kibana:
    image: kibana:8.19.21
    restart: unless-stopped
    ports:
      - 127.0.0.1:5601:5601
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      TELEMETRY_OPTIN: "false"
    depends_on:
      elasticsearch: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, curl, -fsS, -o, /dev/null, "http://localhost:5601/api/status"]

  # It does not wait for Elasticsearch: the indexer does that by itself.
  coroner:
    <<: *coroner
    command: [run]
    restart: unless-stopped
    stop_grace_period: 1m
    ports:
      - 127.0.0.1:9470:9470
    volumes:
      - coroner:/var/lib/coroner
    depends_on:
      kafka: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, curl, -fsS, "http://127.0.0.1:9470/ready"]

  # Runs once. The samples are dated the day before the first start, to fall into the dashboards' time range.
  samples:
    <<: *coroner
    entrypoint: [sh, -ec]
    command:
      - |
        if [ ! -d samples ]; then
          cp -rT /opt/coroner/samples undated
          sed -Ei "s/20[0-9]{2}-[0-9]{2}-[0-9]{2}/$$(date -u -d yesterday +%F)/g" undated/*/*
          mv undated samples
        fi
        cd samples
        for log in */slurmctld.log; do
          coroner ship --cluster "$${log%/*}" "$${log%/*}"
        done
    volumes:
      - samples:/var/lib/coroner
    depends_on:
      coroner: {condition: service_healthy}

  # Runs once.
  dashboards:
    <<: *coroner
    command: [dashboards]
    restart: on-failure:5
    depends_on:
      kibana: {condition: service_healthy}

volumes:
  kafka:
  elasticsearch:
  coroner:
  samples:
