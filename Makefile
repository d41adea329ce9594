PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run install test services services-stop lint format bench stress rehearse lock

run: $(INSTALLED)
	@$(BIN)/groundling demo --if-empty
	@$(BIN)/groundling serve

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Groundling needs Python 3.11 or later: make PYTHON=python3.12")'
	@echo 'Installing into .venv. This takes a few minutes, once.'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --require-virtualenv -r requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q src
	@touch $@

# SLOW=1 adds the slow tests.
test: $(INSTALLED)
	$(BIN)/pytest -n 2 $(if $(SLOW),,-m "not slow") $(ARGS)

# Needs micromamba. ARGS=opensearch picks one.
services:
	@$(PYTHON) scripts/services.py start $(ARGS)

services-stop:
	@$(PYTHON) scripts/services.py stop $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# A miss fails the target, but only once every benchmark has run. ARGS go to the first.
bench: $(INSTALLED)
	$(BIN)/python -m compileall -q src
	@missed=0; for one in "speed $(ARGS)" interfaces tools streaming long_streams search directory shop insights questions; do \
		eval $(BIN)/python -m bench.$$one || missed=1; \
	done; exit $$missed

# Needs Linux and micromamba. ARGS="crowd limits" picks trials.
stress: $(INSTALLED)
	$(BIN)/python -m bench.stress $(ARGS)

# Builds and runs the image without Docker. Needs Linux and micromamba.
rehearse: $(INSTALLED)
	$(BIN)/pytest scripts/rehearse --verbose $(ARGS)

# Needs uv. Add ARGS=--upgrade to move the pins.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate $(ARGS)
lock:
	$(LOCK) pyproject.toml --extra aws --extra mcp --extra metrics --extra mongodb --extra opensearch --extra otel --extra redis -o requirements.txt
	$(LOCK) pyproject.toml --all-extras --constraint requirements.txt -o requirements-dev.txt
	$(LOCK) --group slim --constraint requirements.txt -o requirements-slim.txt
