PYTHON ?= python3
BIN := .venv/bin
JAZZY := .venv/jazzy
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
PARALLEL := -n auto --maxprocesses 8 --dist worksteal
BUILD_INPUTS := pyproject.toml CMakeLists.txt package.xml \
	$(wildcard cmake/*.* cmake/interfaces/*.in cmake/interfaces/*/*/* \
		msg/* srv/* action/* launch/*.py config/*)

# The ROS wheels set up their libraries once per process tree; this may be another environment's.
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: demo test test-jazzy check install config

demo: install
	$(BIN)/omnidog demo

test: check
	$(ONE_THREAD) $(BIN)/pytest $(PARALLEL)

# The tests of the nodes again, on ROS 2 Jazzy's wheels.
test-jazzy: $(JAZZY)/installed
	$(ONE_THREAD) $(JAZZY)/bin/pytest $(PARALLEL) test/dog_ros \
		$(filter-out test/dog_cli/%,$(wildcard test/*/nodes))

check: install
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Rewrites config/omnidog.yaml and docs/parameters.md from the settings' declarations.
config: install
	$(BIN)/python -m dog_stack.configuration.parameter_file

install: .venv/installed

# Without bytecode, where Python may not write its own, every command starts twice as slowly.
.venv/installed: $(BUILD_INPUTS) | $(BIN)/uv
	$(BIN)/uv pip install --python .venv --compile-bytecode --reinstall-package omnidog --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@

# pyproject.toml pins Kilted for the build too, so this one is built with the environment's own tools.
$(JAZZY)/installed: $(BUILD_INPUTS) .ci/jazzy.txt | $(BIN)/uv
	$(BIN)/uv venv --allow-existing --python $(BIN)/python $(JAZZY)
	$(BIN)/uv pip install --python $(JAZZY) --requirements .ci/jazzy.txt
	$(BIN)/uv pip install --python $(JAZZY) --overrides .ci/jazzy.txt \
		--no-build-isolation-package omnidog --reinstall-package omnidog --editable '.[dev]'
	touch $@

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install uv
