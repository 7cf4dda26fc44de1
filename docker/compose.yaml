name: bakeoff

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # It rotates, so logs cannot fill the disk.

x-site: &site
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    BAKEOFF_URL: ${BAKEOFF_URL:?set it in .env}
    BAKEOFF_SECRET_KEY: ${BAKEOFF_SECRET_KEY:?set it in .env}
    BAKEOFF_EMAIL_FROM: ${BAKEOFF_EMAIL_FROM:?set it in .env}
    EMAIL_URL: ${EMAIL_URL:?set it in .env}
    DATABASE_URL: postgres://bakeoff:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/bakeoff
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    BAKEOFF_LOG: json
    BAKEOFF_HEARTBEAT: /tmp/heartbeat
  volumes:
    - files:/data
    - /tmp # On disk, since large uploads pass through it.
  depends_on:
    upgrade: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

# For the services that run organizers' scorers. They still have no capability, and /proc stays masked.
# Docker's own two profiles forbid the sandbox's namespaces and mounts. On a host with AppArmor, custom scorers
# are off until the profile in ./apparmor is loaded and named in .env.
x-sandboxing: &sandboxing
  <<: *site
  security_opt:
    - no-new-privileges:true
    - seccomp=./seccomp.json
    - apparmor=${BAKEOFF_APPARMOR:-docker-default}

x-health: &health
  interval: 15s
  timeout: 10s
  retries: 4
  start_period: 60s

x-heartbeat: &heartbeat
  <<: *health
  test: [CMD-SHELL, 'find "$$BAKEOFF_HEARTBEAT" -mmin -2 | grep -q .']

services:
  proxy:
    <<: *service
    image: caddy:2.11
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      BAKEOFF_URL: ${BAKEOFF_URL:?set it in .env}
      BAKEOFF_UPSTREAMS: ${BAKEOFF_UPSTREAMS:-web:8000}
      BAKEOFF_FRONT_PROXY: ${BAKEOFF_FRONT_PROXY:-}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
    depends_on: [web]

  web:
    <<: *sandboxing
    command: [bakeoff-site, run, web, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]

  worker:
    <<: *sandboxing
    command: [bakeoff-site, run, worker]
    healthcheck: *heartbeat
    stop_grace_period: 80s # The run that is being scored is finished first.

  background:
    <<: *sandboxing
    command: [bakeoff-site, run, background]
    healthcheck: *heartbeat
    cpu_shares: 100 # Between containers this does what nice does between processes.

  analyses:
    <<: *sandboxing
    command: [bakeoff-site, run, analyses]
    healthcheck: *heartbeat
    cpu_shares: 100

  scorers:
    <<: *sandboxing
    command: [bakeoff-site, run, scorers]
    healthcheck: *heartbeat
    cpu_shares: 300
    stop_grace_period: 80s

  scheduler:
    <<: *site
    command: [bakeoff-site, run, scheduler]
    healthcheck: *heartbeat

  upgrade:
    <<: *site
    command: [bakeoff-site, upgrade]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: bakeoff
      POSTGRES_DB: bakeoff
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    command: [postgres, -c, max_connections=200]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -p, "5432", -U, bakeoff]

  redis:
    <<: *service
    image: redis:7
    # Only cached figures expire, so only they are evicted.
    command:
      [redis-server, --port, "6379", --dir, /data, --appendonly, "yes", --maxmemory, 512mb,
       --maxmemory-policy, volatile-lru, --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - queue:/data
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]

volumes:
  certificates:
  database:
  files:
  queue:
