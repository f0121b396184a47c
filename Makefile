PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: install demo test test-slow test-real parts lint wheel bench docs catalogues

install: .venv/installed

demo: .venv/installed
	@$(BIN)/sintesis demo

# More workers than cores, since the browser tests mostly wait.
test: parts
	$(BIN)/pytest -n 4 --dist worksteal

# Sweeps over kills and clocks, races with Hermes, the local lane's quality, and the browser lane's faults.
test-slow: parts
	$(BIN)/pytest -n 4 --dist worksteal -m 'slow and not real'

parts: .venv/installed-dev
	.ci/install-chromium
	.ci/install-hermes
	.ci/install-release

# Open WebUI, the Camofox server, the whole Hermes command, Claude Code and OpenClaw: about 4 GB, under .parts/.
test-real: .venv/installed-dev
	.ci/install-chromium
	.ci/install-hermes full
	.ci/install-open-webui
	.ci/install-camofox
	.ci/install-claude-code
	.ci/install-ngircd
	.ci/install-openclaw
	$(BIN)/pytest -m real

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel: .venv/installed-dev
	.ci/check-wheel

bench: .venv/installed
	$(BIN)/python -m bench
	$(BIN)/python -m bench.folder
	$(BIN)/python -m bench.backlog
	$(BIN)/python -m bench.chat
	$(BIN)/python -m bench.openclaw
	$(BIN)/python -m bench.audit cost
	$(BIN)/python -m bench.checks
	$(BIN)/python -m bench.secrets

# The two files that are made by the code.
docs: .venv/installed
	$(BIN)/python docs/reference.py > docs/reference.md
	$(BIN)/sintesis demo --json | $(BIN)/python -c 'import json, sys; print(json.load(sys.stdin)["text"], end="")' > reports/example.md

# Brings each language's .po file in line with the messages in the code.
catalogues: .venv/installed-dev
	$(BIN)/python docs/catalogues.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/installed
