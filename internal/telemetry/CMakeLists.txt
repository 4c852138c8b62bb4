find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
find_library(PROMETHEUS_CORE_LIBRARY prometheus-cpp-core REQUIRED)

evenkeel_library(telemetry
  PRIVATE_DEPS ${CIVETWEB_LIBRARY} ${PROMETHEUS_CORE_LIBRARY} nlohmann_json::nlohmann_json spdlog::spdlog
  TEST_DEPS kube)
set_source_files_properties(metrics.cc PROPERTIES COMPILE_DEFINITIONS EVENKEEL_VERSION="${PROJECT_VERSION}")
