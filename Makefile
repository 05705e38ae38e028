# Looked up outside this folder, where pyenv would insist on the version that is pinned for Heroku.
PYTHON ?= $(shell cd / && python3 -c 'import sys; print(sys.executable)' || echo python3)
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check

.PHONY: run test test-full test-model test-live lint bench bench-sizes bench-scale chaos lock

run: .venv/.installed
	@$(BIN)/draftgate serve

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto

# Needs Chromium, PostgreSQL and npm, and downloads the two fact-check models.
test-full: .venv/.installed-dev
	scripts/with-postgres $(BIN)/pytest -q -m 'browser or postgres or local_models or packaging'

test-model: .venv/.installed-dev
	scripts/test-model

# Calls the real model, mail service and Slack workspace of your settings; skips what is not set.
test-live: .venv/.installed-dev
	$(BIN)/pytest -q -rs -m live tests/live

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-bench
	@$(BIN)/python -m bench

bench-sizes: .venv/.installed-dev
	@$(BIN)/python -m bench.sizes

bench-scale: .venv/.installed-dev
	$(BIN)/python -m bench.scale

CONVERSATIONS ?= 500
SEED ?= 1
chaos: .venv/.installed-dev
	scripts/with-postgres $(BIN)/python -m bench.chaos --conversations $(CONVERSATIONS) --seed $(SEED)

# Needs uv.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) pyproject.toml -o requirements.txt
	$(LOCK) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

.venv/.installed: requirements.txt pyproject.toml
	@echo "Installing into .venv (once)..." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python $(INSTALL) -r requirements.txt
	@$(BIN)/python $(INSTALL) --no-deps -e .
	@touch $@

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	@$(BIN)/python $(INSTALL) -r requirements-dev.txt
	@touch $@

.venv/.installed-bench: .venv/.installed-dev
	@$(BIN)/python $(INSTALL) -c requirements-dev.txt -e '.[bench]'
	@touch $@
