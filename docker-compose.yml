# The gateway, the six services and both stores. docs/production.md explains the settings.
name: inquest

x-inquest: &inquest
  image: inquest:local
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  stop_grace_period: 20s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  # For the files that settings name, such as a CA or provisioning.
  volumes: ['./config:/etc/inquest:ro']
  # All of .env is passed on, with the variables that provisioning files and the OpenTelemetry SDK read.
  env_file: [{ path: .env, required: false }]
  environment: &settings
    DATABASE_URL: postgres://inquest:${POSTGRES_PASSWORD:?put a password in .env, made with openssl rand -hex 32}@postgres:5432/inquest
    REDIS_URL: redis://:${REDIS_PASSWORD:?put a password in .env, made with openssl rand -hex 32}@redis:6379
    INQUEST_SECRET_KEY: ${INQUEST_SECRET_KEY:?put a key in .env, made with openssl rand -hex 32}
    INQUEST_PUBLIC_URL: ${INQUEST_PUBLIC_URL:-http://localhost:${INQUEST_PORT:-7400}}
    INQUEST_RPC_HOST: 0.0.0.0
    INQUEST_RPC_PORT: 7401
    # For a Prometheus on this network. The port is not published.
    INQUEST_METRICS_HOST: 0.0.0.0
    INQUEST_METRICS_PORT: 7402
    # A name with no value is taken from the shell or from .env.
    INQUEST_SECOND_SECRET_KEY:
    INQUEST_LOG_LEVEL:
    INQUEST_REDIS_PREFIX:
    INQUEST_DB_CONNECTIONS:
    INQUEST_RUNS_PER_WORKER:
    INQUEST_SYSTEM_REFRESH_MINUTES:
    INQUEST_RPC_TLS_CA:
    INQUEST_RPC_TLS_CERT:
    INQUEST_RPC_TLS_KEY:
    OTEL_EXPORTER_OTLP_ENDPOINT:
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
    NODE_EXTRA_CA_CERTS:
    HTTPS_PROXY:
    HTTP_PROXY:
    NO_PROXY:
    INQUEST_TRUST_PROXY:
    INQUEST_MAX_REQUESTS:
    INQUEST_PROVISIONING:
    INQUEST_OIDC_ISSUER:
    INQUEST_OIDC_CLIENT_ID:
    INQUEST_OIDC_CLIENT_SECRET:
    INQUEST_OIDC_NAME:
    INQUEST_OIDC_SCOPES:
    INQUEST_OIDC_GROUPS_CLAIM:
    INQUEST_OIDC_ROLES:
    INQUEST_OIDC_ACCESS_DAYS:

x-checked: &checked
  interval: 10s
  timeout: 5s
  start_period: 30s

services:
  gateway:
    <<: *inquest
    build: .
    command: [serve, gateway]
    environment:
      <<: *settings
      INQUEST_HOST: 0.0.0.0
      INQUEST_PORT: 7400
      INQUEST_ADMIN_KEY: ${INQUEST_ADMIN_KEY:-}
    ports: ['${INQUEST_HOST:-127.0.0.1}:${INQUEST_PORT:-7400}:7400']
    healthcheck: { <<: *checked, test: [CMD, inquest, health, gateway] }

  ingestion:
    <<: *inquest
    command: [serve, ingestion]
    healthcheck: { <<: *checked, test: [CMD, inquest, health, ingestion] }

  diagnosis:
    <<: *inquest
    command: [serve, diagnosis]
    healthcheck: { <<: *checked, test: [CMD, inquest, health, diagnosis] }

  tools:
    <<: *inquest
    command: [serve, tools]
    healthcheck: { <<: *checked, test: [CMD, inquest, health, tools] }

  knowledge:
    <<: *inquest
    command: [serve, knowledge]
    healthcheck: { <<: *checked, test: [CMD, inquest, health, knowledge] }

  reporting:
    <<: *inquest
    command: [serve, reporting]
    healthcheck: { <<: *checked, test: [CMD, inquest, health, reporting] }

  feedback:
    <<: *inquest
    command: [serve, feedback]
    healthcheck: { <<: *checked, test: [CMD, inquest, health, feedback] }

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: inquest
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck: { <<: *checked, test: [CMD, pg_isready, -h, 127.0.0.1, -U, inquest] }

  redis:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, '', --maxmemory-policy, noeviction, --requirepass, '${REDIS_PASSWORD}']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck: { <<: *checked, test: [CMD-SHELL, valkey-cli ping | grep -q PONG] }

volumes:
  postgres:
