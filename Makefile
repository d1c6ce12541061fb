# Each target sets up .venv if it must. Without make, see the README for the same steps.
PYTHON ?= python3
BIN = .venv/bin

.PHONY: site serve lab test

site: .venv/installed
	$(BIN)/course build

serve: .venv/installed
	$(BIN)/course serve

lab: .venv/installed-lab
	$(BIN)/course lab

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --maxprocesses 4

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
