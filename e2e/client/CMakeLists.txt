evenkeel_e2e_test(e2e_client DEPS cache kube_fakes load)
