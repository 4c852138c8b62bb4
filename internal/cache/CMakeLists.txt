evenkeel_library(cache DEPS kube TEST_DEPS kube_fakes)
