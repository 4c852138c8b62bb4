evenkeel_e2e_test(e2e_faults SHARDS 3)
