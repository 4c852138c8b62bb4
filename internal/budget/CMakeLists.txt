evenkeel_library(budget DEPS model TEST_DEPS testing)
