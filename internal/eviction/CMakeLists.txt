evenkeel_library(eviction DEPS api budget framework kube model worker PRIVATE_DEPS nlohmann_json::nlohmann_json
  TEST_DEPS codec kube_fakes testing)
