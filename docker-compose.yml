# The stack of `pixie up`, in containers. It needs three secrets in the environment or in .env;
# `openssl rand -hex 32` makes one that is safe in a URL. See docs/stack.md.
name: pixie

x-environment: &environment
  PIXIE_DATABASE_URL: postgresql://pixie:${POSTGRES_PASSWORD:?set it in .env}@postgres/pixie
  PIXIE_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
  PIXIE_TOKEN: ${PIXIE_TOKEN:?set it in .env}
  PIXIE_MODEL: ${PIXIE_MODEL:-}
  PIXIE_EMBEDDER: ${PIXIE_EMBEDDER:-}
  PIXIE_OLLAMA_URL: ${PIXIE_OLLAMA_URL:-http://ollama:11434}
  PIXIE_UPSTREAM_URL: ${PIXIE_UPSTREAM_URL:-}
  PIXIE_UPSTREAM_KEY: ${PIXIE_UPSTREAM_KEY:-}
  PIXIE_FLOWER_PORT: ${PIXIE_FLOWER_PORT:-7412}  # for the inspector's link
  PIXIE_MODEL_WINDOW: ${PIXIE_MODEL_WINDOW:-}

x-logging: &logging
  driver: local
  options: {max-size: 5m, max-file: "3"}

x-pixie: &pixie
  build: .
  init: true
  restart: unless-stopped
  environment: *environment
  logging: *logging
  volumes: [cache:/cache]
  # Time for a warm shutdown. A task that is cut off is done again later.
  stop_grace_period: 2m
  depends_on:
    prepare: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # Errors quote statements and rows, so they stay out of the log.
    command: >-
      postgres -c jit=off -c log_min_messages=log -c log_min_error_statement=panic
      -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: pixie
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:${POSTGRES_PORT:-7413}:5432"]
    volumes: [postgres:/var/lib/postgresql]
    shm_size: 256m
    stop_grace_period: 1m
    logging: *logging
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pixie]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    restart: unless-stopped
    user: redis
    # The password arrives on standard input, as arguments can be read by anyone on the host.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        requirepass "$$REDISCLI_AUTH"
        save ""
        maxmemory-policy noeviction
        crash-log-enabled no
        END
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:${REDIS_PORT:-7414}:6379"]
    logging: *logging
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 2s
      retries: 60

  # Migrates the database and fetches the models, once, before anything else of Pixie starts.
  prepare:
    <<: *pixie
    restart: on-failure:5
    command: python -m pixie.worker.stack.prepare
    depends_on:
      postgres: {condition: service_healthy}
      ollama: {condition: service_healthy, required: false}

  turn:
    <<: *pixie
    command: >-
      celery -A pixie.worker.app worker -Q turn -n turn@%h --concurrency=1
      --without-gossip --without-mingle --loglevel=WARNING

  cpu:
    <<: *pixie
    cpu_shares: 128
    command: >-
      celery -A pixie.worker.app worker -Q cpu -n cpu@%h --concurrency=${PIXIE_CPU_WORKERS:-1}
      --without-gossip --without-mingle --loglevel=WARNING

  llm:
    <<: *pixie
    cpu_shares: 128
    stop_grace_period: 10m
    command: >-
      celery -A pixie.worker.app worker -Q llm -n llm@%h --concurrency=1
      --without-gossip --without-mingle --loglevel=WARNING

  beat:
    <<: *pixie
    command: celery -A pixie.worker.app beat --schedule=/data/beat-schedule --loglevel=WARNING
    volumes: [beat:/data]

  flower:
    <<: *pixie
    command: >-
      celery -A pixie.worker.app flower --port=7412 --read_only=true --max_tasks=2000
      --logging=warning
    environment:
      <<: *environment
      FLOWER_BASIC_AUTH: pixie:${PIXIE_TOKEN:?set it in .env}
    ports: ["127.0.0.1:${PIXIE_FLOWER_PORT:-7412}:7412"]

  http:
    <<: *pixie
    command: >-
      uvicorn --factory pixie.worker.http.app:create_app --host=0.0.0.0 --port=7411
      --no-access-log --log-level=warning
    ports: ["127.0.0.1:${PIXIE_PORT:-7411}:7411"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:7411/health")
      start_period: 30s

  ollama:
    image: ollama/ollama
    profiles: [model]
    restart: unless-stopped
    cpu_shares: 128
    environment:
      OLLAMA_NO_CLOUD: "1"
    volumes: [ollama:/root/.ollama]
    logging: *logging
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
      retries: 30

volumes:
  postgres:
  cache:
  beat:
  ollama:
