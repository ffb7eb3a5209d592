# Each target works alone on a fresh clone. The work itself is in project.yml.

PYTHON ?= python3
VENV_PYTHON := .venv/bin/python
PYTEST := OMP_NUM_THREADS=1 $(VENV_PYTHON) -m pytest -n auto --maxprocesses 4 --dist loadfile

.PHONY: run test test-all lint dev corpora

# Annotate the embedded stories, train a predictor, and score it under metrics/.
run: .venv/.run
	$(VENV_PYTHON) -m spacy project run all

test: dev
	$(PYTEST) -m "not nltk_data"

# Also the tests that read WordNet and FrameNet, which are a download of 496 MB.
test-all: corpora
	$(PYTEST)

lint: dev
	$(VENV_PYTHON) -m ruff check .
	$(VENV_PYTHON) -m ruff format --check .
	$(VENV_PYTHON) -m mypy

dev: .venv/.dev

corpora: .venv/.corpora

$(VENV_PYTHON):
	$(PYTHON) -m venv .venv

.venv/.run: setup.cfg | $(VENV_PYTHON)
	$(VENV_PYTHON) -m pip install --quiet --editable ".[fetch]"
	$(VENV_PYTHON) -m spacy_scripts.fetch en_core_web_md
	touch $@

# spacy-wordnet runs on today's NLTK, so its pin on an old one is left out.
.venv/.dev: .venv/.run
	$(VENV_PYTHON) -m pip install --quiet --editable ".[dev]"
	$(VENV_PYTHON) -m pip install --quiet --no-deps spacy-wordnet
	$(VENV_PYTHON) -m spacy_scripts.fetch en_core_web_sm
	touch $@

.venv/.corpora: .venv/.dev
	$(VENV_PYTHON) -m spacy_scripts.fetch wordnet framenet_v17
	touch $@
