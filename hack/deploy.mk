# Images, packages and installation. See docs/install.md.

CONTAINER_TOOL ?= docker
PREFIX ?= /usr/local
DIST ?= build/dist

# $(call need,VARIABLE)
need = $(if $($(1)),,$(error Set $(1), as in: make $@ $(1)=registry.example.com/NAME:TAG))
# $(call publish,IMAGE,CONTEXT)
publish = $(CONTAINER_TOOL) build --tag '$(1)' $(2) && $(CONTAINER_TOOL) push '$(1)'

.PHONY: image dist deploy undeploy catalog install package

image: ## Build the operator's image and push it (IMG=...)
	$(call need,IMG)
	$(call publish,$(IMG),.)

dist: ## Write install.yaml, the OLM bundle and the catalog for your image into build/dist (IMG=...)
	$(call need,IMG)
	hack/manifests.sh dist $(DIST) '$(IMG)' '$(BUNDLE_IMG)'

deploy: dist ## Install the operator into kubectl's current cluster (IMG=...)
	kubectl apply --server-side --force-conflicts --filename $(DIST)/install.yaml

undeploy: ## Remove the operator. The CRDs, your policies and profiles, and the namespace stay
	kubectl delete --kustomize config/default --selector app.kubernetes.io/name=evenkeel --ignore-not-found

catalog: dist ## Build an OLM catalog's image and push it (IMG=... CATALOG_IMG=...)
	$(call need,CATALOG_IMG)
	$(if $(BUNDLE_IMG),$(call publish,$(BUNDLE_IMG),$(DIST)/bundle))
	$(call publish,$(CATALOG_IMG),$(DIST)/catalog)

install: build ## Install evenkeel and kubectl-evenkeel under PREFIX (/usr/local)
	cmake --install build --strip --prefix '$(PREFIX)'

package: build ## Build a Debian package in build/
	@hack/install-packages.sh package
	cd build && cpack
