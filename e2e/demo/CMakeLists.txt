evenkeel_test_program(evenkeel_demo SOURCES main.cc DEPS e2e_harness)
add_dependencies(evenkeel_demo evenkeel)
# The demo checks its own outcome, so running it is a test.
add_test(NAME demo COMMAND evenkeel_demo)
set_tests_properties(demo PROPERTIES LABELS e2e TIMEOUT 600)
