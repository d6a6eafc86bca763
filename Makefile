PYTHON ?= python3
VENV ?= .venv
INSTALL = $(VENV)/bin/pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint docs

demo: $(VENV)/installed
	$(VENV)/bin/cnatar models download --preset standard
	$(VENV)/bin/cnatar rank examples/article.txt -n 5

test: $(VENV)/installed-dev
	$(VENV)/bin/cnatar models download
	$(VENV)/bin/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache

docs: $(VENV)/installed
	$(VENV)/bin/python docs/commands.py > docs/commands.md

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: setup.cfg constraints.txt | $(VENV)/bin/pip
	$(INSTALL) .
	touch $@

$(VENV)/installed-dev: setup.cfg constraints.txt | $(VENV)/bin/pip
	$(INSTALL) '.[baselines,parquet,plot,ray,serve,dev]'
	touch $@ $(VENV)/installed
