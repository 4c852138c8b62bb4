evenkeel_e2e_test(e2e_scenarios SHARDS 2)
