PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test test-all lint benchmark

demo: $(VENV)/installed
	$(BIN)/grundy solve examples/tokens.py 2026 --explain
	$(BIN)/grundy prove examples/tokens.py
	$(BIN)/grundy count examples/tokens.py 1..10**8

test test-all: $(VENV)/installed-dev
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 $(if $(filter test-all,$@),--all)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/installed-dev
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/compiled_path.py
	$(BIN)/python benchmarks/searches.py
	$(BIN)/python benchmarks/responsiveness.py
	$(BIN)/python benchmarks/laws.py
	$(BIN)/python benchmarks/heaps.py
	$(BIN)/python benchmarks/coins.py
	$(BIN)/python benchmarks/page.py
	$(BIN)/python benchmarks/contest_sizes.py
	$(BIN)/python benchmarks/boards.py
	$(BIN)/python benchmarks/misere.py
	$(BIN)/python benchmarks/surveys.py

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(INSTALL) -e '.[dev]'
	touch $@
