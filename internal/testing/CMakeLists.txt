if(BUILD_TESTING)
  evenkeel_library(testing DEPS model)
  add_subdirectory(planning)
endif()
