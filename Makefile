PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test drills benchmark

run: .venv/runs
	$(BIN)/germo serve $(ARGS)

test: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

drills: .venv/tests
	$(BIN)/pip install --quiet atheris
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
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/tests: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
