# The Celery stack. `make .env` writes random secrets; there are no default ones. See docs/operations.md.
name: ingaflow

x-airflow: &airflow
  image: ingaflow
  build: .
  restart: unless-stopped
  env_file:
    - { path: ingaflow.env, required: false } # INGAFLOW_* and AWS_* settings
  environment: &environment
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?run make .env}
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow:${POSTGRES_PASSWORD:?run make .env}@postgres/airflow
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run make .env}@redis/0
    AIRFLOW__CELERY__WORKER_CONCURRENCY: 2
    # Longer than the longest task, or Redis hands a running crawl to a second worker.
    AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT: 180000
    AIRFLOW__API__SECRET_KEY: ${API_SECRET:?run make .env}
    AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?run make .env}
  volumes:
    - data:/data
    - logs:/home/ingaflow/airflow/logs
    - ./config:/config:ro
  depends_on:
    prepare: { condition: service_completed_successfully }

services:
  postgres:
    image: postgres:17.6
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, airflow], interval: 5s, retries: 20 }

  redis:
    image: redis:7.2.11
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?run make .env}"]

  prepare:
    <<: *airflow
    restart: "no"
    command: [sh, -c, airflow db migrate && airflow pools import /opt/ingaflow/include/pools.json]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  api-server:
    <<: *airflow
    environment:
      <<: *environment
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run make .env}
    command:
      - sh
      - -c
      - >-
        python -c "import json, os; print(json.dumps({'admin': os.environ['ADMIN_PASSWORD']}))"
        > $$AIRFLOW_HOME/simple_auth_manager_passwords.json.generated && exec airflow api-server
    ports: ["127.0.0.1:8080:8080"]

  scheduler:
    <<: *airflow
    command: [airflow, scheduler]

  dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]

  worker:
    <<: *airflow
    command: [airflow, celery, worker]
    init: true
    deploy: { replicas: 2 }

volumes:
  data:
  database:
  logs:
