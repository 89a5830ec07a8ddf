# Three NATS nodes, PostgreSQL, two copies of each service and a proxy. See docs/cluster.md.
#
#   deploy/make-env && docker compose up --build --wait
name: ramtrail

x-nats: &nats
  image: nats:2.15-alpine
  command: ["--config", "/etc/nats/ramtrail.conf"]
  restart: unless-stopped
  healthcheck:
    test: ["CMD", "wget", "-qO-", "http://127.0.0.1:8222/healthz?js-server-only=true"]
    interval: 5s

x-nats-settings: &nats-settings
  NATS_LISTEN: '"0.0.0.0:4222"'
  NATS_CLUSTER_LISTEN: '"0.0.0.0:6222"'
  NATS_MONITOR: '"127.0.0.1:8222"'
  NATS_STORE: '"/data"'
  NATS_PASSWORD: '"${NATS_PASSWORD:?run deploy/make-env}"'
  NATS_AUDITOR_PASSWORD: '"${NATS_AUDITOR_PASSWORD:?run deploy/make-env}"'
  NATS_ROUTE_PASSWORD: '"${NATS_ROUTE_PASSWORD:?run deploy/make-env}"'
  NATS_ROUTES: >-
    ["nats://route:${NATS_ROUTE_PASSWORD}@nats-1:6222",
    "nats://route:${NATS_ROUTE_PASSWORD}@nats-2:6222",
    "nats://route:${NATS_ROUTE_PASSWORD}@nats-3:6222"]

x-service: &service
  image: ramtrail
  pull_policy: never
  # Any RAM_ setting in .env reaches the services, unless it is set below.
  env_file: .env
  restart: unless-stopped
  # An action in flight may take a minute to finish.
  stop_grace_period: 70s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  healthcheck:
    test: ["CMD", "curl", "-fsS", "http://127.0.0.1:9090/readyz"]
    interval: 5s
    start_period: 90s
  depends_on: &stores
    nats-1: { condition: service_healthy }
    nats-2: { condition: service_healthy }
    nats-3: { condition: service_healthy }
    postgres: { condition: service_healthy }

x-settings: &settings
  RAM_MASTER_KEY: ${RAM_MASTER_KEY:?run deploy/make-env}
  RAM_NATS_URL: nats://ramtrail:${NATS_PASSWORD}@nats-1,nats://ramtrail:${NATS_PASSWORD}@nats-2,nats://ramtrail:${NATS_PASSWORD}@nats-3
  RAM_PUBLIC_URL: https://${RAM_HOST:-localhost}
  # A service gets no secret that it does not need.
  NATS_PASSWORD: ""
  NATS_AUDITOR_PASSWORD: ""
  NATS_ROUTE_PASSWORD: ""
  POSTGRES_PASSWORD: ""
  RAM_BRAIN_API_KEY: ""
  RAM_BRAIN_HEADERS: ""
  RAM_BRAIN_MODELS: ""
  RAM_BRAIN_FALLBACK: ""
  # A name with no value is taken from the shell too.
  RAM_EGRESS_ALLOW:
  RAM_PROXY:
  RAM_NO_PROXY:
  RAM_GOOGLE_CLIENT_ID:
  RAM_GOOGLE_CLIENT_SECRET:

x-sql-settings: &sql-settings
  <<: *settings
  RAM_DATABASE_URL: postgres://ramtrail:${POSTGRES_PASSWORD}@postgres/ramtrail?sslmode=disable

x-gateway: &gateway
  <<: *service
  environment:
    <<: *sql-settings
    RAM_SERVICES: gateway

services:
  nats-1:
    <<: *nats
    environment: { <<: *nats-settings, NATS_NAME: nats-1 }
    volumes: ["./deploy/nats.conf:/etc/nats/ramtrail.conf:ro", "nats-1:/data"]
  nats-2:
    <<: *nats
    environment: { <<: *nats-settings, NATS_NAME: nats-2 }
    volumes: ["./deploy/nats.conf:/etc/nats/ramtrail.conf:ro", "nats-2:/data"]
  nats-3:
    <<: *nats
    environment: { <<: *nats-settings, NATS_NAME: nats-3 }
    volumes: ["./deploy/nats.conf:/etc/nats/ramtrail.conf:ro", "nats-3:/data"]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: ramtrail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "ramtrail"]
      interval: 5s

  projector:
    <<: *service
    build: .
    pull_policy: build
    deploy: { replicas: 2 }
    environment:
      <<: *sql-settings
      RAM_SERVICES: projector
      RAM_RUN_RETENTION:
      RAM_ACTION_RETENTION:

  scheduler:
    <<: *service
    deploy: { replicas: 2 }
    environment:
      <<: *sql-settings
      RAM_SERVICES: scheduler
      RAM_BRAIN_PROVIDER:
      RAM_BRAIN_URL:
      RAM_BRAIN_MODEL:
      RAM_BRAIN_API_KEY:
      RAM_BRAIN_HEADERS:
      RAM_BRAIN_MODELS:
      RAM_BRAIN_FALLBACK:

  browser-executor:
    <<: *service
    deploy: { replicas: 2 }
    shm_size: 1gb
    # Docker's seccomp profile allows the namespaces and the chroot of Chromium's sandbox only
    # to a container that lists these. The process is not root, so it does not hold them.
    cap_add: [SYS_ADMIN, SYS_CHROOT]
    environment:
      <<: *settings
      RAM_SERVICES: browser-executor

  # The first gateway makes the owner, logs a sign-in link and keeps client.json.
  gateway-1:
    <<: *gateway
    volumes: ["gateway-1:/data"]
  gateway-2:
    <<: *gateway
    depends_on:
      <<: *stores
      gateway-1: { condition: service_healthy }

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      RAM_HOST: ${RAM_HOST:-localhost}
    ports: ["${RAM_BIND:-127.0.0.1}:443:443"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "proxy:/data"]
    healthcheck:
      test: ["CMD", "wget", "-qO-", "http://127.0.0.1:2019/reverse_proxy/upstreams"]
      interval: 5s
    depends_on:
      gateway-1: { condition: service_healthy }
      gateway-2: { condition: service_healthy }

volumes:
  nats-1:
  nats-2:
  nats-3:
  postgres:
  gateway-1:
  proxy:
