# The first of these that the dependencies have wheels for: gensim has none for Python 3.14.
SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do $$p -c '$(SUPPORTED)' 2>/dev/null && echo $$p && exit; done; echo python3)
BIN := .venv/bin

.PHONY: run test test-install lint results bench

run: .venv/.installed  ## Open the app. ARGS="--port 8600 --no-browser" passes flags.
	$(BIN)/anchorlens app $(ARGS)

test: .venv/.installed-dev  ## Run the tests, in two processes. ARGS are passed to pytest.
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-install: .venv/.installed-dev  ## Install the wheel and its dependencies in a new environment, and run it there.
	ANCHORLENS_CLEAN_INSTALL=1 $(BIN)/pytest tests/browser/test_wheel.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

results: .venv/.installed-dev  ## Rebuild the shipped bundles and every score that the app and docs show. ARGS name stages.
	PYTHONPATH=core $(BIN)/python -m experiments $(ARGS)

bench: .venv/.installed-dev  ## Time everything in docs/performance.md. ARGS name parts.
	$(BIN)/python scripts/speed.py $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c '$(SUPPORTED)' || { echo "Anchorlens needs Python 3.11, 3.12 or 3.13. Install one, or name it: make PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/.installed-dev: requirements-dev.txt requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch .venv/.installed $@
