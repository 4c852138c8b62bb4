evenkeel_library(rehearsal DEPS placement TEST_DEPS testing)
