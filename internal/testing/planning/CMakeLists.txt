evenkeel_library(testing_planning DEPS testing plugins PRIVATE_DEPS codec GTest::gmock)
