# A thin front for CMake and the tests. `make` and `make gate` install nothing. The other targets
# install what they lack.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV := .venv
PYTHON := PYTHONPATH=tools:build/site-packages $(VENV)/bin/python
PYTEST := $(VENV)/bin/pytest -q -n $(JOBS) --dist worksteal
TOSA_VENV := $(or $(NNVET_TOSA_VENV),.venv-tosa)
TOSA_PYTHON := env PYTHONPATH=tools $(TOSA_VENV)/bin/python
# The tests read examples that were built without nnvet, so that its writers cannot hide a fault.
TFLITE_EXAMPLES := $(patsubst %.nnvet,build/%.tflite,$(wildcard examples/*.nnvet))
ONNX_EXAMPLE := build/examples/onnx/classifier.onnx
EXAMPLES := $(TFLITE_EXAMPLES) $(patsubst %.nnvet,build/%.tosa,$(wildcard examples/tosa/*.nnvet)) \
	$(ONNX_EXAMPLE)
BUNDLE := build/bundle/app.zip
# `make run` has nnvet write its own.
SAMPLES := $(patsubst examples/%.nnvet,build/samples/%.tflite,$(wildcard examples/*.nnvet)) \
	build/samples/classifier.tosa build/samples/classifier.onnx build/samples/upsampler.onnx
C_FILES = $(shell find include src cli gate platform tests bench examples -name '*.[ch]')
WINDOWS_FILES = $(filter platform/windows/%.c,$(C_FILES))
GATE_FILES := $(wildcard gate/*.c tests/gate/*.c)

.PHONY: all run gate test test-long test-soundness test-tosa test-run bench lint format clean sanitized
.PHONY: test-run-draft bench-run built build-packages test-threads test-32-bit test-loops test-coverage
.PHONY: test-long-tflite test-long-onnx test-long-sizes test-long-damage
.PHONY: compare compare-xnnpack compare-tflm compare-onert compare-arena compare-rewrites
.PHONY: results compare-sizes compare-promises compare-releases web test-web wheels test-wheels

all built:
	@cmake -S . -B build --log-level=WARNING $(CMAKE_FLAGS) || { tools/name-missing build; exit 1; }
	@cmake --build build --parallel $(JOBS) -- --no-print-directory

# This is `all`, once the packages are there.
built: build-packages

build-packages:
	@tools/install-packages build

ifdef MODEL
run: built
	build/nnvet "$(MODEL)"
else
# One example is faulty on purpose, so the expected exit status is 1.
run: $(SAMPLES)
	build/nnvet build/samples || [ $$? -eq 1 ]
endif

web:
	tools/build-web

test-web: web built $(EXAMPLES)
	@tools/install-packages pictures
	$(VENV)/bin/pytest -q tests/page

# PLATFORMS names some of them.
wheels:
	tools/build-wheels $(PLATFORMS)

test-wheels: wheels built $(EXAMPLES) $(TOSA_VENV)/installed
	tools/test-wheels $(PLATFORMS)

gate:
	@tools/name-missing gate
	PYTHONPATH=tools python3 -m gate build/gate

test: built sanitized $(EXAMPLES) $(BUNDLE) $(TOSA_VENV)/installed
	@tools/install-packages board pictures manuals
	cd build/sanitized && ctest --output-on-failure --parallel $(JOBS)
	NNVET=build/sanitized/nnvet $(PYTEST)

SEED ?= $(shell date +%Y%m%d)
# With -k, a part that fails does not stop the others.
test-long: test-long-tflite test-long-onnx test-long-sizes test-long-damage

test-long-tflite: built $(VENV)/installed
	$(PYTEST) tests/differential/test_differential.py tests/differential/test_runtimes.py \
		--rounds 20 --mutants 25 --seed $(SEED)

test-long-onnx: built $(VENV)/installed
	$(PYTEST) $(addprefix tests/differential/test_onnx,.py _contents.py _structures.py) \
		--rounds 12 --mutants 12 --seed $(SEED)

test-long-sizes: built $(VENV)/installed
	$(PYTEST) tests/sizes --rounds 10 --seed $(SEED)

test-long-damage: sanitized $(EXAMPLES)
	printf '%s\n' $(EXAMPLES) | xargs -P $(JOBS) -n 1 build/sanitized/tests/unit/test_damage --every-value

# COUNT is for each target. TARGETS names some of them.
COUNT ?= 20000
test-soundness: built $(VENV)/installed
	PYTHONPATH=tools:tests $(VENV)/bin/python -m soundness build/soundness $(TARGETS) \
		--seed $(SEED) --count $(COUNT)

test-threads test-32-bit test-loops test-coverage: built $(EXAMPLES) $(BUNDLE) $(TOSA_VENV)/installed
	@tools/install-packages test board pictures manuals
	tools/test-build $(@:test-%=%)

test-tosa: built $(TOSA_VENV)/installed
	printf '%s\n' 1.1 1.0 1.0-8K | xargs -P $(JOBS) -n 1 \
		$(TOSA_PYTHON) -m compare.tosa --sweep --seed $(SEED) build/nnvet

test-run: built $(TOSA_VENV)/installed
	$(TOSA_PYTHON) -m compare.run build/nnvet-tosa-reference --sweep --seed $(SEED) $(OPERATORS)

test-run-draft: built $(TOSA_VENV)/installed
	$(TOSA_PYTHON) -m compare.run build/nnvet-tosa-reference --draft --seed $(SEED) $(OPERATORS)

BENCH_PROGRAMS := timer command_timer meter edit_timer rewrite empty
MODELS ?= $(filter-out %faulty.tflite,$(TFLITE_EXAMPLES))
bench: built $(EXAMPLES) $(TOSA_VENV)/installed
	@cmake --build build --target $(BENCH_PROGRAMS) -- --no-print-directory
	$(PYTHON) bench/bench.py --timer build/timer --cache build/bench $(filter %.tflite,$(MODELS))
	$(PYTHON) bench/bench_onnx.py --timer build/timer --cache build/bench $(filter %.onnx,$(MODELS))
	$(PYTHON) bench/bench_sizes.py --timer build/timer --cache build/bench $(DYNAMIC_MODELS)
	$(PYTHON) bench/bench_scale.py --timer build/timer --rewrite build/rewrite --cache build/bench
	$(PYTHON) bench/bench_start.py build build/examples/keyword_spotter.tflite
	$(PYTHON) bench/bench_commands.py build $(MODELS)
	$(PYTHON) bench/bench_place.py build $(filter %.tflite,$(MODELS))
	$(PYTHON) bench/bench_tosa.py --cache build/bench build/nnvet
	$(PYTHON) bench/bench_run.py build --only Networks
	build/edit_timer

# ONLY is a pattern for the commands of the page.
results: built $(EXAMPLES) $(TOSA_VENV)/installed
	@cmake --build build --target $(BENCH_PROGRAMS) -- --no-print-directory
	$(PYTHON) tools/results.py docs/dev/results.md --only '$(ONLY)'

# Every operator in every type. CASES is a pattern for their names.
bench-run: built $(VENV)/installed $(TOSA_VENV)/installed
	$(PYTHON) bench/bench_run.py build --only '$(CASES)'

# Here MODELS is a folder.
compare: compare-arena compare-xnnpack compare-tflm compare-onert

compare-xnnpack compare-tflm compare-onert: built $(VENV)/installed
	$(PYTHON) -m compare.runtime build/nnvet $(@:compare-%=%) $(MODELS) $(COMPARE_FLAGS)

# Few public models fail on XNNPACK, so one that fails only on the zeros that it is fed weighs 2%.
compare-xnnpack: COMPARE_FLAGS = --min-caught 97

compare-rewrites: built $(VENV)/installed $(TOSA_VENV)/installed
	@cmake --build build --target rewrite -- --no-print-directory
	$(PYTHON) -m compare.rewrites build $(MODELS)

compare-sizes: built $(VENV)/installed
	$(PYTHON) -m compare.sizes $(MODELS)

compare-promises: built $(VENV)/installed
	$(PYTHON) -m compare.promises build/nnvet $(MODELS)

# It generates its own models, and takes those of a folder too if MODELS is given.
compare-releases: built $(VENV)/installed
	PYTHONPATH=tools:tests $(VENV)/bin/python -m compare.releases build/nnvet build/releases \
		$(if $(filter file,$(origin MODELS)),,$(MODELS)) --seed $(SEED)

compare-arena: built $(VENV)/installed
	$(PYTHON) -m compare.arena build/nnvet $(MODELS)

lint: sanitized $(VENV)/installed
	@tools/install-packages lint
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter-out $(GATE_FILES) $(WINDOWS_FILES),$(filter %.c,$(C_FILES))) | \
		xargs -P $(JOBS) -n 8 clang-tidy --quiet -p build/sanitized
	@# What the gate leaves out is replaced by functions that ignore their parameters.
	clang-tidy --quiet --checks=-misc-unused-parameters $(filter-out %/board.c,$(GATE_FILES)) -- \
		-std=c11 -Isrc -Igate -DNNVET_GATE
	clang-tidy --quiet tests/gate/board.c -- -std=c11 -Igate -ffreestanding --target=arm-none-eabi
	clang-tidy --quiet $(WINDOWS_FILES) -- -std=c11 -D_POSIX_C_SOURCE=200809L -D_FILE_OFFSET_BITS=64 \
		--target=x86_64-w64-mingw32 -isystem platform/windows/include \
		-idirafter /usr/x86_64-w64-mingw32/include
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy

format: $(VENV)/installed
	@tools/install-packages lint
	@clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format

clean:
	rm -rf build

sanitized: build-packages
	@tools/install-packages test
	@cmake -S . -B build/sanitized --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug \
		-DCMAKE_C_FLAGS_DEBUG='-g -O1' -DNNVET_SANITIZE=ON -DNNVET_TESTS=ON $(CMAKE_FLAGS)
	@cmake --build build/sanitized --parallel $(JOBS) -- --no-print-directory

$(VENV)/installed: tools/requirements.txt
	@tools/install-packages python
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(TOSA_VENV)/installed: tools/requirements-tosa.txt
	@tools/install-packages python
	python3 -m venv $(TOSA_VENV)
	$(TOSA_VENV)/bin/pip install --quiet --disable-pip-version-check --only-binary :all: -r $<
	@touch $@

# fix writes the faulty example too, and then exits with 1.
define write_sample
@mkdir -p $(@D)
@build/nnvet fix $< -o $@ >/dev/null || [ $$? -eq 1 ]
endef

build/samples/%.tflite: examples/%.nnvet built
	$(write_sample)

build/samples/%.tosa: examples/tosa/%.nnvet built
	$(write_sample)

build/samples/%.onnx: examples/onnx/%.nnvet built
	$(write_sample)

build/examples/%.tflite: examples/%.nnvet $(VENV)/installed $(wildcard tools/builders/*.py)
	$(PYTHON) -m builders --into build/examples $<

build/examples/%.tosa: examples/%.nnvet $(VENV)/installed $(wildcard tools/builders/*.py)
	$(PYTHON) -m builders --into $(@D) $<

$(ONNX_EXAMPLE): tools/builders/onnx_models.py $(VENV)/installed
	$(PYTHON) -m builders.onnx_models $@

$(BUNDLE): tools/builders/metadata.py $(ONNX_EXAMPLE)
	@mkdir -p $(@D)
	$(PYTHON) -m builders.metadata $(@D)/labelled.tflite
	gzip --force $(@D)/labelled.tflite
	$(PYTHON) -m zipfile --create $@ $(@D)/labelled.tflite.gz $(ONNX_EXAMPLE)
