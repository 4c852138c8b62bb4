if(NOT BUILD_TESTING)
  return()
endif()

# Every folder that has a CMakeLists.txt is a suite. The harness comes first: it defines evenkeel_e2e_test().
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt$" "")
list(REMOVE_ITEM suites ${CMAKE_CURRENT_SOURCE_DIR}/harness)
foreach(suite harness ${suites})
  add_subdirectory(${suite})
endforeach()
