find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(cpprestsdk REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)
unset(re2_FOUND CACHE)  # Left by pkg_check_modules below, it makes gRPC skip its own search on a second run.
find_package(gRPC REQUIRED)  # After Protobuf, which it would otherwise look for again.
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
if(BUILD_TESTING)
  find_package(benchmark REQUIRED)
  find_package(GTest REQUIRED)
  include(GoogleTest)
  enable_testing()
endif()

# What every target gets: includes from the root, and the parts of Abseil that we use throughout.
add_library(evenkeel_base INTERFACE)
target_include_directories(evenkeel_base INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(evenkeel_base SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(evenkeel_base INTERFACE absl::btree absl::cleanup absl::flat_hash_map absl::flat_hash_set
  absl::function_ref absl::hash absl::inlined_vector absl::span absl::status absl::statusor absl::str_format
  absl::strings absl::time)
