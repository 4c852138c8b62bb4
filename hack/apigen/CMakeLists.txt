evenkeel_library(apigen_lib DEPS codec)
add_executable(apigen main.cc)
target_link_libraries(apigen PRIVATE apigen_lib)

# Compiled descriptors lack the comments, which become the descriptions.
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/api/*.proto)
set(descriptors ${CMAKE_CURRENT_BINARY_DIR}/api.descriptors)
add_custom_command(OUTPUT ${descriptors} DEPENDS ${protos}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --include_imports --include_source_info -o ${descriptors}
    api/policy.proto api/profile.proto)
add_custom_target(api_descriptors DEPENDS ${descriptors})
add_dependencies(apigen api_descriptors)

add_custom_target(generate COMMAND apigen write ${descriptors} ${PROJECT_SOURCE_DIR}
  COMMAND ${PROJECT_SOURCE_DIR}/hack/manifests.sh)
if(BUILD_TESTING)
  add_test(NAME generated_files COMMAND apigen check ${descriptors} ${PROJECT_SOURCE_DIR})
  set_tests_properties(generated_files PROPERTIES LABELS unit)
endif()
