evenkeel_library(controllers DEPS api cache eviction framework kube load plugins telemetry worker
  PRIVATE_DEPS codec nlohmann_json::nlohmann_json TEST_DEPS testing)
