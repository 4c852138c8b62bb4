find_package(RapidJSON REQUIRED)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)

evenkeel_proto(kube_proto PROTOS proto/client.proto proto/meta.proto proto/objects.proto proto/pod.proto)
evenkeel_library(kube DEPS model absl::cord
  PRIVATE_DEPS kube_proto absl::random_random cpprestsdk::cpprest nlohmann_json::nlohmann_json OpenSSL::SSL
    PkgConfig::libyaml)
set_source_files_properties(client.cc PROPERTIES COMPILE_DEFINITIONS EVENKEEL_VERSION="${PROJECT_VERSION}")
