PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export PYO3_PYTHON := $(BIN)/python

.PHONY: demo test lint docs bench bench-linalg fuzz wheel wheel-check install

demo: install
	$(BIN)/python examples/demo.py
	cd examples/data && $(BIN)/graphscore graphs child.csv child_hill_climbing.csv child_pc.csv --level cpdag

test: lint docs
	cargo test --release --locked
	$(BIN)/pytest

lint: $(VENV)/tools install
	cargo fmt --check
	cargo clippy --release --locked --all-targets -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest graphscore._core
	$(BIN)/python scripts/notices.py --check

docs: $(VENV)/docs
	$(BIN)/mkdocs build

# For example: make bench ARGS="causal --only munin", or ARGS=--write for the manual's table.
bench: $(VENV)/tools install
	$(BIN)/python -m benches $(ARGS)

bench-linalg: $(BIN)/python
	cargo bench --bench linalg

FUZZ_SECONDS ?= 600
fuzz: $(VENV)/tools install
	$(BIN)/pip install --quiet atheris
	$(BIN)/python -m fuzz.files -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python -m fuzz.native -max_total_time=$(FUZZ_SECONDS)

# On Linux, zig links against an old glibc, which makes the wheel manylinux2014.
wheel: $(BIN)/python
	$(BIN)/pip install --quiet "maturin[zig]>=1.9,<2"
	PATH="$(BIN):$$PATH" maturin build --release --locked --sdist --out dist \
		$(if $(filter Linux,$(shell uname)),--zig --compatibility manylinux2014)

wheel-check: wheel
	scripts/check-wheel.sh

install: $(BIN)/python
	$(BIN)/pip install --quiet .

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/docs: requirements/docs.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements/docs.txt
	touch $@

$(VENV)/tools: requirements/tools.txt requirements/peers.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements/tools.txt
	$(BIN)/pip install --quiet --no-deps --ignore-requires-python -r requirements/peers.txt
	touch $@
