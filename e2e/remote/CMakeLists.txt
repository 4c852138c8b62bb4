evenkeel_e2e_test(e2e_remote)
add_dependencies(e2e_remote example-plugin)
target_compile_definitions(e2e_remote PRIVATE EXAMPLE_PLUGIN="$<TARGET_FILE:example-plugin>")
