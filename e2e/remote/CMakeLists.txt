evenkeel_e2e_test(e2e_remote)
add_dependencies(e2e_remote example-plugin)
target_compile_definitions(e2e_remote PRIVATE EXAMPLE_PLUGIN="$<TARGET_FILE:example-plugin>")

# gRPC hands TLS state between its threads in ways that ThreadSanitizer cannot follow in Debian's build.
if(EVENKEEL_SANITIZERS MATCHES thread)
  set_property(TEST e2e_remote_1 APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-Remote.TlsVerifiesBothSides)
endif()
