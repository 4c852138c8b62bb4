evenkeel_library(model TEST_DEPS testing)
