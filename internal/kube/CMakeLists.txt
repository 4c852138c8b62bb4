find_package(RapidJSON REQUIRED)

evenkeel_proto(kube_proto PROTOS proto/client.proto proto/meta.proto proto/metrics.proto proto/objects.proto proto/pod.proto)
evenkeel_library(kube DEPS model absl::cord
  PRIVATE_DEPS codec kube_proto absl::random_random cpprestsdk::cpprest nlohmann_json::nlohmann_json OpenSSL::SSL
    yaml-cpp PkgConfig::libdeflate
  TEST_DEPS kube_fakes)
set_source_files_properties(client.cc PROPERTIES COMPILE_DEFINITIONS EVENKEEL_VERSION="${PROJECT_VERSION}")
# RapidJSON 1.1.0's stack adds to a null pointer to find that it has no room yet, which clang's sanitizer reports.
set_source_files_properties(decoder.cc document_builder.cc documents.cc PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
if(BUILD_TESTING)
  add_subdirectory(fakes)
endif()

# Excusing one function of the library takes whole stacks, which are too slow to record for every test.
if(BUILD_TESTING AND EVENKEEL_SANITIZERS MATCHES address)
  set(tunnel Transport.TunnelsThroughAProxy)
  set_tests_properties(kube PROPERTIES ENVIRONMENT GTEST_FILTER=-${tunnel})
  add_test(NAME kube_tunnel COMMAND kube_test --gtest_filter=${tunnel})
  set_tests_properties(kube_tunnel PROPERTIES LABELS unit ENVIRONMENT
    "ASAN_OPTIONS=fast_unwind_on_malloc=0;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp")
endif()
