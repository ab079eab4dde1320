PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test benchmark

run: .venv/runs
	$(BIN)/germo serve $(ARGS)

test: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

benchmark: .venv/tests
	$(BIN)/python -m benchmarks $(ARGS)

.venv/runs: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/tests: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
