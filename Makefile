PYTHON ?= python3
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml CMakeLists.txt package.xml \
	$(wildcard cmake/*.* msg/* srv/* action/* launch/*.py config/*)

# The ROS wheels set up their libraries once per process tree; this may be another environment's.
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: demo test check install config

demo: install
	$(BIN)/omnidog demo

test: check
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal

check: install
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Rewrites config/omnidog.yaml and docs/parameters.md from the settings' declarations.
config: install
	$(BIN)/python -m dog_stack.parameter_file

install: .venv/installed

# Without bytecode, where Python may not write its own, every command starts twice as slowly.
.venv/installed: $(BUILD_INPUTS) | $(BIN)/uv
	$(BIN)/uv pip install --python .venv --compile-bytecode --reinstall-package omnidog --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install uv
