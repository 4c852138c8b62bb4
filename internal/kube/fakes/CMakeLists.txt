# Compiled as a test is: unoptimized, and with GoogleTest's header ready.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(kube_fakes STATIC ${sources})
target_link_libraries(kube_fakes PUBLIC kube PRIVATE GTest::gmock OpenSSL::SSL)
target_precompile_headers(kube_fakes REUSE_FROM test_pch)
target_compile_options(kube_fakes PRIVATE -O0)
