PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench fuzz

run: .venv/has-app
	$(BIN)/toolcall-inspector $(ARGS)

test: lint
	sh .ci/ensure-chromium $(BIN)/python
	$(BIN)/pytest $(ARGS)

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python benchmarks $(ARGS)

fuzz: .venv/has-fuzz
	$(BIN)/python tests/fuzz $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml build_hook.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/has-%: pyproject.toml build_hook.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
