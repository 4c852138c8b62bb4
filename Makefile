# The everyday commands. Each installs the Debian packages and control-plane binaries that it needs.

JOBS ?= $(shell nproc)
# End-to-end tests mostly wait, so more of them run at once than there are cores.
TEST_JOBS ?= 4
CHURN ?= 20m

# $(call configure,FOLDER,CMAKE-ARGUMENTS)
configure = cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2)
# $(call run-tests,FOLDER)
run-tests = ctest --test-dir $(1) --output-on-failure --no-tests=error -j $(TEST_JOBS) $(CTEST_ARGS)

.DEFAULT_GOAL := build
.PHONY: build test demo lint generate sanitize sanitize-address sanitize-thread soak clean help
.PHONY: build-deps test-deps configure

build: configure ## Build the binary, build/evenkeel
	cmake --build build -j $(JOBS) --target evenkeel

test: test-deps configure ## Run the unit and end-to-end tests (CTEST_ARGS="-L unit" narrows them)
	cmake --build build -j $(JOBS)
	$(call run-tests,build)

demo: configure ## Fail a zone on a local control plane, bring it back, and watch the pods return
	hack/control-plane.sh >/dev/null
	cmake --build build -j $(JOBS) --target evenkeel_demo
	@build/e2e/demo/evenkeel_demo

lint: ## Check formatting and run clang-tidy
	hack/install-packages.sh build lint
	hack/lint.sh

generate: configure ## Regenerate the CRDs, the API reference and the install manifests
	cmake --build build -j $(JOBS) --target generate

sanitize: sanitize-address sanitize-thread ## Run all tests under ASan with UBSan, then under TSan

sanitize-address: SANITIZERS = address,undefined
sanitize-thread: SANITIZERS = thread
sanitize-thread: export TSAN_OPTIONS = suppressions=$(CURDIR)/hack/races.supp
sanitize-address sanitize-thread: test-deps
	$(call configure,build/$@,-DCMAKE_BUILD_TYPE=None -DEVENKEEL_SANITIZERS=$(SANITIZERS))
	cmake --build build/$@ -j $(JOBS)
	$(call run-tests,build/$@)

soak: test-deps configure ## Start and stop the operator 200 times, then watch its memory under churn (CHURN=20m)
	cmake --build build -j $(JOBS) --target e2e_soak
	EVENKEEL_CHURN=$(CHURN) build/e2e/soak/e2e_soak

clean: ## Remove everything that was built
	rm -rf build

help: ## Show this list
	@sed -nE 's/^([a-z-]+):.*## (.*)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 16

build-deps:
	@hack/install-packages.sh build

test-deps: build-deps
	@hack/install-packages.sh test
	@hack/control-plane.sh >/dev/null

configure: build-deps
	@test -f build/build.ninja || $(call configure,build,-DCMAKE_BUILD_TYPE=Release)

-include hack/*.mk
