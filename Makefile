PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
WORKERS := --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest $(WORKERS)

.PHONY: demo quick test lint bench

demo: .venv/.installed
	@$(BIN)/autograder demo
	@echo "To use the autograder command in this shell: . $(BIN)/activate"

quick: .venv/.installed
	$(PYTEST) -p tests.quick --ignore tests/solutions --ignore tests/browser -q -rfE

# The tests start many sandboxes, which save no bytecode of their own.
test: .venv/.installed
	$(BIN)/python -m compileall -q autograder
	$(PYTEST)

bench: .venv/.installed
	OMP_NUM_THREADS=1 $(BIN)/python -m bench $(ONLY)

lint: .venv/.installed
	$(INSTALL) '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[test]'
	@touch $@
