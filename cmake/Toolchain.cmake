set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Library headers and their templates are most of the compile time, so a target's files are compiled ten at once.
option(CMAKE_UNITY_BUILD "Compile several files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10 CACHE STRING "How many")

option(BUILD_TESTING "Build the tests and benchmarks" ON)
set(EVENKEEL_SANITIZERS "" CACHE STRING "A value for -fsanitize=, such as address,undefined or thread")

# Designated initializers leave fields out on purpose. g++ 12 reports overlaps and uninitialized reads inside
# libstdc++ that do not exist, and takes the sources of a unity file for headers.
add_compile_options(-pthread -Wall -Wextra -Werror -Wno-missing-field-initializers
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-subobject-linkage>")
add_link_options(-pthread)
if(EVENKEEL_SANITIZERS)
  add_compile_options(-fsanitize=${EVENKEEL_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${EVENKEEL_SANITIZERS})
endif()
if(EVENKEEL_SANITIZERS MATCHES thread)
  # With this macro Protobuf's headers lay out maps unlike Debian's library. libstdc++ must still be told.
  add_compile_options(-U__SANITIZE_THREAD__ -D_GLIBCXX_TSAN=1)
endif()

option(EVENKEEL_FUZZ "Make a libFuzzer program of each *_fuzz.cc; needs clang (see hack/fuzz.sh)" OFF)
if(EVENKEEL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # The sloppiness is what ccache needs to work with precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>")
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)
