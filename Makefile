PYTHON ?= python3
BIN := .venv/bin
# Compiling all of torch would take longer than the rest of the install. Python compiles what it imports.
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint pytest drills benchmark

run: .venv/runs
	$(BIN)/germo serve $(ARGS)

test: .venv/tests
	$(MAKE) --no-print-directory --jobs 2 lint pytest

lint: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pytest: .venv/tests
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

drills: .venv/tests
	$(INSTALL) atheris
	$(BIN)/pytest tests/drills --capture=no $(ARGS)

benchmark: .venv/tests .venv/peers/ready
	$(BIN)/python -m benchmarks --peers .venv/peers/bin/python $(ARGS)

.venv/peers/ready: benchmarks/peers.txt constraints.txt
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --constraint constraints.txt --requirement benchmarks/peers.txt
	.venv/peers/bin/pip install --quiet --no-deps OpenNMT-py==3.5.1
	touch $@

.venv/runs: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/tests: .venv/runs
	$(INSTALL) --editable '.[dev]'
	touch $@
