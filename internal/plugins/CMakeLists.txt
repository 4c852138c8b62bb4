evenkeel_library(plugins RECURSE DEPS framework TEST_DEPS testing_planning)
