evenkeel_library(plugins RECURSE DEPS framework TEST_DEPS codec testing)
