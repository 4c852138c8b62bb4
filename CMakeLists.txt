cmake_minimum_required(VERSION 3.25)
# The one source of the version: the binary, the chart, the bundle and the package all read it here.
project(evenkeel VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# Every folder that has a CMakeLists.txt is a target.
file(GLOB lists CONFIGURE_DEPENDS internal/*/CMakeLists.txt hack/*/CMakeLists.txt)
list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE folders)
foreach(folder api ${folders} controllers cmd e2e)
  cmake_path(ABSOLUTE_PATH folder)
  if(EXISTS ${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

include(cmake/Packaging.cmake)
