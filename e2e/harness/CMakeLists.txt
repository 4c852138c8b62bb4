# One unoptimized unity file: nlohmann::json is most of the compile time, and this way it is instantiated once.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(e2e_harness STATIC ${sources})
target_link_libraries(e2e_harness PUBLIC evenkeel_base nlohmann_json::nlohmann_json GTest::gmock
  PRIVATE codec kube OpenSSL::SSL)
target_precompile_headers(e2e_harness REUSE_FROM test_pch)
target_compile_options(e2e_harness PRIVATE -O0)
set_target_properties(e2e_harness PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
set_property(SOURCE support.cc PROPERTY COMPILE_DEFINITIONS
  EVENKEEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" EVENKEEL_BUILT_BINARY="${PROJECT_BINARY_DIR}/evenkeel")

# evenkeel_e2e_program(NAME [DEPS ...]): a GoogleTest program on the harness, from this folder's *_test.cc files.
function(evenkeel_e2e_program name)
  cmake_parse_arguments(arg "" "" "DEPS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
  evenkeel_test_program(${name} SOURCES ${sources} DEPS e2e_harness ${arg_DEPS})
  add_dependencies(${name} evenkeel)
endfunction()

# evenkeel_e2e_test(NAME [SHARDS N] [DEPS ...]): the same, run by CTest as N shards with a control plane each.
function(evenkeel_e2e_test name)
  cmake_parse_arguments(arg "" "SHARDS" "DEPS" ${ARGN})
  evenkeel_e2e_program(${name} DEPS ${arg_DEPS})
  if(NOT arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  foreach(shard RANGE 1 ${arg_SHARDS})
    math(EXPR index "${shard} - 1")
    set(environment GTEST_TOTAL_SHARDS=${arg_SHARDS} GTEST_SHARD_INDEX=${index})
    if(EVENKEEL_SANITIZERS)
      list(APPEND environment EVENKEEL_E2E_PATIENCE=3)
    endif()
    add_test(NAME ${name}_${shard} COMMAND ${name})
    set_tests_properties(${name}_${shard} PROPERTIES LABELS e2e TIMEOUT 1500 ENVIRONMENT "${environment}")
  endforeach()
endfunction()
