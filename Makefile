PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable
PYTEST := $(BIN)/pytest --numprocesses auto --dist loadgroup --no-loadscope-reorder
# With ARGS, one of a target's two passes may have no test to run. pytest then exits with 5.
OR_NONE_PICKED := $(if $(ARGS),|| [ $$? = 5 ])

.PHONY: demo test test-slow test-all lint bench messages pins

demo: .venv/site-installed
	@exec $(BIN)/bakeoff-site serve --demo $(if $(PORT),--port $(PORT))

test: .venv/dev-installed
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/dev-installed
	$(PYTEST) -m slow $(ARGS) $(OR_NONE_PICKED)
	$(PYTEST) --postgresql $(ARGS) $(OR_NONE_PICKED)

test-all: .venv/dev-installed
	$(PYTEST) $(ARGS) $(OR_NONE_PICKED)
	$(PYTEST) --postgresql $(ARGS) $(OR_NONE_PICKED)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check templates
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks $(ARGS)

# Brings the Chinese catalogues into line with the source, and compiles them. Needs GNU gettext.
messages: .venv/dev-installed
	$(BIN)/python manage.py makemessages -l zh_Hans -l zh_Hant --no-location --no-wrap --no-obsolete \
		-i scoring -i tests -i benchmarks -i examples
	sed -i.old '/^"POT-Creation-Date/d' submissions/locale/*/LC_MESSAGES/django.po
	find scoring -name '*.py' ! -path 'scoring/cli/*' ! -name model_output.py | LC_ALL=C sort \
		| xgettext -f - --from-code=UTF-8 -kgettext_noop --no-location -o - | grep -v '^"POT-Creation-Date' > scoring.pot
	for po in scoring/locale/*/LC_MESSAGES/django.po; do msgmerge -q --no-location -o $$po $$po scoring.pot || exit; done
	rm scoring.pot submissions/locale/*/LC_MESSAGES/django.po.old
	for po in */locale/*/LC_MESSAGES/django.po; do msgfmt --check-format -o $${po%.po}.mo $$po || exit; done

# Rewrites requirements.txt from pyproject.toml. Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--custom-compile-command "make pins" --output-file requirements.txt pyproject.toml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Bakeoff needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/site-installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) '.[scorers]'
	@touch $@

.venv/dev-installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/site-installed
