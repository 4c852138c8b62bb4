evenkeel_library(cmd PRIVATE_DEPS controllers convert cache codec eviction load plugins rehearsal report rpc nlohmann_json::nlohmann_json)
add_subdirectory(example-plugin)

add_executable(evenkeel main.cc)
target_link_libraries(evenkeel PRIVATE cmd CLI11::CLI11)
target_compile_definitions(evenkeel PRIVATE EVENKEEL_VERSION="${PROJECT_VERSION}")
set_target_properties(evenkeel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
