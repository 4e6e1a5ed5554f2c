PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet

.PHONY: demo test lint constraints

demo: .venv/light
	@$(BIN)/recommend demo

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Everything but PyTorch. Python compiles the few modules that are used as it meets them.
.venv/light: pyproject.toml requirements-light.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --no-compile --no-deps --requirement requirements-light.txt --editable .
	@touch $@

.venv/installed: .venv/light constraints.txt
	$(PIP) --no-compile --constraint constraints.txt --editable '.[dev]'
	@touch $@

# Pins what .venv holds. Without its +cpu label, the pin admits every build of PyTorch.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt
	printf 'sentence-transformers\ntransformers\n' | $(BIN)/uv pip compile --quiet --universal \
	    --python-version 3.11 --no-annotate --constraints constraints.txt --excludes - \
	    --custom-compile-command 'make constraints' --output-file requirements-light.txt pyproject.toml
