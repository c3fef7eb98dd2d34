# Each recipe is one plain command, which docs/installing.md also gives for use without make.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test test-browser lint notebooks site bench

lab: .venv/.course
	$(BIN)/lecture-lib start course $(OPTIONS)

test: .venv/.dev
	$(BIN)/pytest --nbval --doctest-modules --numprocesses auto --dist loadfile lecture_lib tests notebooks

test-browser: .venv/.dev
	$(BIN)/pytest tests/browser

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.dev
	$(BIN)/python tools/run_notebooks.py

site: .venv/.course
	$(BIN)/lecture-lib site build/site

bench: .venv/.dev
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.course: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	touch $@ .venv/.course
