# Too long for CTest: `make soak` runs it.
evenkeel_e2e_program(e2e_soak)
