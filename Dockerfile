# Any base with Python 3.11 and venv will do: --build-arg BASE=...
ARG BASE=python:3.11.13-slim-bookworm
FROM ${BASE}

# The cluster's pins are a superset of requirements.txt: Celery, PostgreSQL, Redis and S3 as well.
COPY requirements-cluster.txt /tmp/requirements.txt
RUN python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --no-deps -r /tmp/requirements.txt

WORKDIR /opt/ingaflow
COPY pyproject.toml README.md LICENSE ./
COPY include include
COPY dags dags
COPY plugins plugins
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps . \
    && rm -r include/ingaflow \
    && useradd --uid 50000 --create-home ingaflow \
    && install -d -o ingaflow /data /home/ingaflow/airflow /home/ingaflow/airflow/logs

ENV PATH=/opt/venv/bin:$PATH \
    INGAFLOW_DATA=/data \
    AIRFLOW_HOME=/home/ingaflow/airflow \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/ingaflow/dags \
    AIRFLOW__CORE__PLUGINS_FOLDER=/opt/ingaflow/plugins \
    AIRFLOW__CORE__LOAD_EXAMPLES=False
USER 50000
WORKDIR /home/ingaflow
CMD ["ingaflow", "--help"]
