PYTHON ?= python3
PORT ?= 8080
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
TORCH := torch==2.13.0
GPU := $(shell nvidia-smi -L >/dev/null 2>&1 && echo ,gpu)
CORPUS ?= corpus
PAIRS ?= $(CORPUS)/dev/sahidic.tsv
fuzz: MINUTES ?= 20
train: MINUTES ?= 100

.PHONY: install mar serve test lint bench soak fuzz train treebanks

install: .venv/installed
	@$(BIN)/python -m coptic_serve.deploy.java || true

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
ifeq ($(GPU),)
	@# The CPU build of torch is gigabytes smaller. Where it cannot be had, the usual one will do.
	@$(PIP) --no-deps --retries 0 --timeout 10 --index-url https://download.pytorch.org/whl/cpu '$(TORCH)' 2>/dev/null || true
endif
	$(PIP) '$(TORCH)' --editable '.[dev$(GPU)]'
	@$(BIN)/python -m compileall -q handler  # as pip does for a wheel; it shortens start-up
	@touch $@

mar: .venv/installed
	$(BIN)/coptic-serve archive $(if $(MODEL),--model '$(MODEL)')

serve: install mar
	exec $(BIN)/coptic-serve serve --archive model_store/coptic.mar --port $(PORT)

test: install
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m benchmarks.speed '$(PAIRS)' $(ARGS)

soak: install
	$(BIN)/python -m benchmarks.soak $(ARGS)

fuzz: .venv/installed
	$(BIN)/python -m benchmarks.fuzz $(MINUTES)

train: .venv/installed
	$(BIN)/python -m training.recipe '$(CORPUS)' --minutes $(MINUTES) $(ARGS)

treebanks: .venv/installed
	$(BIN)/python -m training.treebanks '$(CORPUS)' $(ARGS)
