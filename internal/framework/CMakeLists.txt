evenkeel_library(framework DEPS api budget placement PRIVATE_DEPS codec TEST_DEPS testing_planning)
