add_test(NAME manifests COMMAND ${PROJECT_SOURCE_DIR}/hack/manifests.sh check)
add_test(NAME monitoring COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/monitoring_test.sh)
set_tests_properties(manifests monitoring PROPERTIES LABELS unit)

# A sanitizer's runtime needs /proc, which the image's root filesystem lacks.
if(NOT EVENKEEL_SANITIZERS)
  evenkeel_e2e_test(e2e_install DEPS kube telemetry PkgConfig::re2)
  target_sources(e2e_install PRIVATE installation.cc isolation.cc)
  target_compile_definitions(e2e_install PRIVATE EVENKEEL_BUILD_DIR="${PROJECT_BINARY_DIR}"
    EVENKEEL_VERSION="${PROJECT_VERSION}")
endif()
