PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --no-compile
LIGHT := --no-deps --requirement requirements-light.txt --editable .
# Modules are compiled at their first use, and that is worth keeping.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-systemd lint constraints

demo: .venv/light
	@$(BIN)/recommend demo

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

# Boots a real systemd in an emulator, which takes too long for CI.
test-systemd: .venv/installed
	tests/systemd/run

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Everything but PyTorch. uv is several times quicker than pip, but does not read pip's settings,
# so pip takes over where those name a mirror.
.venv/light: pyproject.toml requirements-light.txt
	@echo 'Installing into .venv' >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@{ ! $(BIN)/pip config list | grep -q '\.index-url=' && $(PIP) --constraint constraints.txt uv \
	    && $(BIN)/uv pip install --quiet --python .venv $(LIGHT); } || $(PIP) $(LIGHT)
	@touch $@

.venv/installed: .venv/light constraints.txt
	$(PIP) --constraint constraints.txt --editable '.[dev]'
	@$(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib recommender daemon || true
	@touch $@

# Pins what .venv holds. Without its +cpu label, the pin admits every build of PyTorch.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt
	printf 'sentence-transformers\ntransformers\n' | $(BIN)/uv pip compile --quiet --universal \
	    --python-version 3.11 --no-annotate --constraints constraints.txt --excludes - \
	    --custom-compile-command 'make constraints' --output-file requirements-light.txt pyproject.toml
