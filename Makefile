PYTHON ?= python3
VENV ?= .venv

.PHONY: demo test lint docs

demo: $(VENV)/installed
	$(VENV)/bin/cnatar models download --preset standard
	$(VENV)/bin/cnatar rank examples/article.txt -n 5

test: $(VENV)/installed
	$(VENV)/bin/cnatar models download
	$(VENV)/bin/pytest -q

lint: $(VENV)/installed
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

docs: $(VENV)/installed
	$(VENV)/bin/python docs/commands.py > docs/commands.md

$(VENV)/installed: setup.cfg constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable '.[baselines,parquet,plot,ray,serve,dev]'
	touch $@
