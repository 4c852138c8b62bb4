# Parsing the standard library, Abseil and GoogleTest is most of a file's compile time, so each is parsed once.
set(common_headers <algorithm> <condition_variable> <filesystem> <functional> <map> <memory> <mutex> <optional>
  <string> <thread> <variant> <vector> <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h>
  <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h> <absl/strings/str_join.h>
  <absl/strings/str_split.h> <absl/time/time.h>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cc CONTENT "")
add_library(common_pch OBJECT ${PROJECT_BINARY_DIR}/empty.cc)
target_precompile_headers(common_pch PRIVATE ${common_headers})
if(BUILD_TESTING)
  add_library(test_pch OBJECT ${PROJECT_BINARY_DIR}/empty.cc)
  target_link_libraries(test_pch PRIVATE GTest::gmock_main)
  target_precompile_headers(test_pch PRIVATE ${common_headers} <gmock/gmock.h> <gtest/gtest.h>)
endif()

# Every generated source, so that the linter can ask for them without compiling our code.
add_custom_target(generated_sources)

# evenkeel_library(NAME [RECURSE] [DEPS ...] [PRIVATE_DEPS ...] [TEST_DEPS ...])
#
# Makes the library NAME from this folder's sources and NAME_test from its *_test.cc files. Files named *_bench.cc,
# *_fuzz.cc and main.cc belong to programs of their own and are left out.
function(evenkeel_library name)
  cmake_parse_arguments(arg "RECURSE" "" "DEPS;PRIVATE_DEPS;TEST_DEPS" ${ARGN})
  if(arg_RECURSE)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  else()
    file(GLOB sources CONFIGURE_DEPENDS *.cc)
  endif()
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER sources EXCLUDE REGEX "(_test|_bench|_fuzz|/main)\\.cc$")

  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC evenkeel_base ${arg_DEPS} PRIVATE ${arg_PRIVATE_DEPS})
  target_precompile_headers(${name} REUSE_FROM common_pch)

  if(BUILD_TESTING AND tests)
    evenkeel_test_program(${name}_test SOURCES ${tests} DEPS ${name} ${arg_PRIVATE_DEPS} ${arg_TEST_DEPS})
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 600)
  endif()

  if(EVENKEEL_FUZZ)
    file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.cc)
    foreach(source ${fuzzers})
      cmake_path(GET source STEM fuzzer)
      add_executable(${fuzzer} ${source})
      target_link_libraries(${fuzzer} PRIVATE ${name} -fsanitize=fuzzer)
    endforeach()
  endif()
endfunction()

# evenkeel_test_program(NAME SOURCES ... [DEPS ...]): a GoogleTest program. The caller registers it with CTest.
function(evenkeel_test_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;DEPS" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE evenkeel_base ${arg_DEPS} GTest::gmock_main)
  target_precompile_headers(${name} REUSE_FROM test_pch)
  target_compile_definitions(${name} PRIVATE EVENKEEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimizing GoogleTest's macros triples the compile time and speeds up nothing that matters.
  target_compile_options(${name} PRIVATE -O0)
endfunction()
if(BUILD_TESTING)
  target_compile_options(test_pch PRIVATE -O0)
endif()

# evenkeel_proto(NAME [GRPC] PROTOS ... [DEPS ...]): a library of generated code, included by its path from the root.
function(evenkeel_proto name)
  cmake_parse_arguments(arg "GRPC" "" "PROTOS;DEPS" ${ARGN})
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${out})
  foreach(proto ${arg_PROTOS})
    cmake_path(ABSOLUTE_PATH proto)
    cmake_path(RELATIVE_PATH proto BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE stem)
    cmake_path(REMOVE_EXTENSION stem)
    list(APPEND protos ${proto})
    list(APPEND outputs ${out}/${stem}.pb.cc ${out}/${stem}.pb.h)
    if(arg_GRPC)
      list(APPEND outputs ${out}/${stem}.grpc.pb.cc ${out}/${stem}.grpc.pb.h)
    endif()
  endforeach()
  if(arg_GRPC)
    find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
    set(grpc_flags --grpc_out=${out} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    list(APPEND arg_DEPS gRPC::grpc++)
  endif()
  add_custom_command(OUTPUT ${outputs} DEPENDS ${protos}
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out=${out} ${grpc_flags} ${protos})
  add_custom_target(${name}_sources DEPENDS ${outputs})
  add_dependencies(generated_sources ${name}_sources)

  add_library(${name} STATIC ${outputs})
  add_dependencies(${name} ${name}_sources)
  target_link_libraries(${name} PUBLIC evenkeel_base protobuf::libprotobuf ${arg_DEPS})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
endfunction()
