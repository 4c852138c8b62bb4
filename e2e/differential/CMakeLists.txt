evenkeel_e2e_test(e2e_differential DEPS kube placement)
target_sources(e2e_differential PRIVATE random_objects.cc)
