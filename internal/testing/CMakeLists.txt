if(BUILD_TESTING)
  evenkeel_library(testing DEPS model)
endif()
