# Benchmarks and the full differential test. docs/performance.md describes the variables.

SIZES ?= 100,1000,5000
CASE_SIZES ?= 500,5000
SHAPES ?= zone-back
SEED ?= 1
CASES ?= .
PLACEMENTS ?= 2400

.PHONY: bench bench-processes bench-cases differential

bench: bench-processes bench-cases ## Run all benchmarks (PEER=PATH puts an upstream binary beside Evenkeel)

bench-processes: test-deps configure ## Measure whole processes on a real API server (SIZES, SHAPES, SEED, STEPS, PEER)
	hack/install-packages.sh bench
	cmake --build build -j $(JOBS) --target evenkeel bench_processes
	build/e2e/bench/bench_processes --sizes=$(SIZES) --shapes=$(SHAPES) --seed=$(SEED) \
	  $(if $(STEPS),--steps=$(STEPS)) $(if $(RECOVERY_SIZES),--recovery-sizes=$(RECOVERY_SIZES)) \
	  $(if $(PEER),--peer="$(PEER)") $(if $(SAVE_PEER),--save-peer="$(SAVE_PEER)") \
	  $(if $(REUSE_PEER),--reuse-peer="$(REUSE_PEER)") $(if $(PIPELINES),--pipelines=$(PIPELINES))

bench-cases: test-deps configure ## Measure the decoder, the placement model and each plugin (CASES, CASE_SIZES, SEED)
	cmake --build build -j $(JOBS) --target bench_cases
	SIZES=$(CASE_SIZES) SEED=$(SEED) build/e2e/bench/bench_cases --benchmark_filter='$(CASES)'

differential: test-deps configure ## Compare the placement model with the real scheduler at length (PLACEMENTS, SEED)
	cmake --build build -j $(JOBS) --target e2e_differential
	EVENKEEL_PLACEMENTS=$(PLACEMENTS) EVENKEEL_SEED=$(SEED) build/e2e/differential/e2e_differential
