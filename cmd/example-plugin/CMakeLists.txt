add_executable(example-plugin main.cc)
target_link_libraries(example-plugin PRIVATE plugin_api)
set_target_properties(example-plugin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
