evenkeel_e2e_test(e2e_schema DEPS codec convert)
