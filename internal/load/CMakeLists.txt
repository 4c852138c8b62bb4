evenkeel_library(load DEPS kube PRIVATE_DEPS api kube_proto TEST_DEPS kube_fakes)
