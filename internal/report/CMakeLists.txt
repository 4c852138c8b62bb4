evenkeel_library(report DEPS framework PRIVATE_DEPS codec kube nlohmann_json::nlohmann_json TEST_DEPS testing nlohmann_json::nlohmann_json)
