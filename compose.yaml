# Groundling's server with OpenSearch, MongoDB and Valkey: see docs/operator/stores.md.
# The stores ask for no password, so their ports are not published.
services:
  groundling:
    build: .
    entrypoint: [groundling]
    command: [serve, --host, 0.0.0.0, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    env_file: [{path: .env, required: false}]
    environment:
      AUTH_KEY: ${AUTH_KEY:?set it in .env, and send it as the api-key header}
      GROUNDLING_DATA: /data
      HF_HOME: /data/models
      OPENSEARCH_NODE: http://opensearch:9200
      MONGODB_URI: mongodb://mongodb:27017/groundling
      REDIS_URL: redis://valkey:6379
    volumes: ["groundling:/data"]
    depends_on:
      opensearch: {condition: service_healthy}
      mongodb: {condition: service_healthy}
      valkey: {condition: service_healthy}

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["opensearch:/usr/share/opensearch/data"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
      interval: 5s
      retries: 40

  mongodb:
    image: mongo:8.0
    volumes: ["mongodb:/data/db"]
    healthcheck:
      test: [CMD, mongosh, --quiet, --eval, "db.runCommand({ping: 1})"]
      interval: 5s
      retries: 40

  valkey:
    image: valkey/valkey:9.1
    command: [valkey-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, volatile-ttl]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
      retries: 40

volumes:
  groundling:
  opensearch:
  mongodb:
