# Each target installs what it needs into .venv. INPUT and DATA are paths; DATA defaults to $INGAFLOW_DATA, then ./data.
PYTHON ?= python3
BIN := .venv/bin
FROM ?= 1998
TO ?= 2016
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
export INPUT
ifdef DATA
export INGAFLOW_DATA := $(DATA)
endif

.PHONY: install run backfill airflow test test-soak test-cluster lint bench wheel requirements

install: .venv/.runtime

run: .venv/.runtime
	@$(BIN)/python scripts/run_dags.py $${INPUT:+"$$INPUT"}

backfill: .venv/.runtime
	@$(BIN)/python scripts/backfill.py --from $(FROM) --to $(TO) $${INPUT:+"$$INPUT"}

airflow: .venv/.runtime
	@$(BIN)/python scripts/local_airflow.py

test: .venv/.dev
	@scripts/install_browser.sh
	$(BIN)/pytest -q -n 2 --dist loadfile

test-soak: .venv/.dev
	$(BIN)/pytest -q -s -m soak

test-cluster: .venv/.dev
	@scripts/install_servers.sh
	$(BIN)/pytest -q -s -m cluster

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.runtime
	$(BIN)/python -m benchmarks $(BENCH)

wheel: $(BIN)/uv
	$(BIN)/uv build --wheel

requirements: $(BIN)/uv
	$(BIN)/uv export --quiet --no-hashes --no-emit-project --no-header --no-annotate --no-dev --extra airflow -o requirements.txt
	$(BIN)/uv export --quiet --no-hashes --no-emit-project --no-header --no-annotate --no-dev --extra cluster -o requirements-cluster.txt
	$(BIN)/uv export --quiet --no-hashes --no-emit-project --no-header --no-annotate --only-dev -o requirements-dev.txt
	rm uv.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/uv
	$(INSTALL) -r requirements.txt -e .
	$(BIN)/python -m compileall -q include
	@touch $@

# PyTorch goes through pip, which honours a wheel folder or an index that is configured for its CPU build.
.venv/.dev: requirements-dev.txt requirements-cluster.txt .venv/.runtime
	$(BIN)/pip install --quiet torch==2.13.0
	$(INSTALL) -r requirements-cluster.txt -r requirements-dev.txt
	@touch $@

# The secrets of compose.yaml.
.env:
	umask 077; for name in ADMIN_PASSWORD POSTGRES_PASSWORD REDIS_PASSWORD API_SECRET JWT_SECRET FERNET_KEY; do \
		echo "$$name=$$(head -c 32 /dev/urandom | base64 | tr '+/' '-_')"; done > $@
