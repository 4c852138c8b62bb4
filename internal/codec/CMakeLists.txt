evenkeel_library(codec DEPS api nlohmann_json::nlohmann_json PRIVATE_DEPS PkgConfig::libyaml PkgConfig::re2 yaml-cpp)
