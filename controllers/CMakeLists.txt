evenkeel_library(controllers DEPS api cache eviction framework kube load plugins rpc telemetry worker
  PRIVATE_DEPS codec nlohmann_json::nlohmann_json TEST_DEPS kube_fakes testing_planning)
