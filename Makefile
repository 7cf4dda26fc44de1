PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable

.PHONY: demo test lint bench pins

demo: .venv/site-installed
	@exec $(BIN)/bakeoff-site serve --demo $(if $(PORT),--port $(PORT))

test: .venv/dev-installed
	$(BIN)/pytest $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks $(ARGS)

# Rewrites requirements.txt from pyproject.toml. Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--custom-compile-command "make pins" --output-file requirements.txt pyproject.toml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Bakeoff needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/site-installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/dev-installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/site-installed
