evenkeel_library(cache DEPS kube)
