evenkeel_proto(etcd_proto GRPC PROTOS etcd.proto)

# The generator is optimized, since it writes a gigabyte for the largest cluster.
add_library(bench_clusters STATIC blueprint.cc imbalance.cc manifests.cc pipelines.cc stage.cc)
target_link_libraries(bench_clusters PUBLIC e2e_harness PRIVATE etcd_proto)
target_precompile_headers(bench_clusters REUSE_FROM common_pch)

add_executable(bench_cases cases_bench.cc)
target_link_libraries(bench_cases PRIVATE bench_clusters convert kube plugins benchmark::benchmark)

add_executable(bench_processes main.cc commands.cc figures.cc operator_runs.cc)
target_link_libraries(bench_processes PRIVATE bench_clusters kube CLI11::CLI11)
target_compile_options(bench_processes PRIVATE -O0)

evenkeel_test_program(bench_test SOURCES clusters_test.cc DEPS bench_clusters kube)
add_test(NAME bench COMMAND bench_test --gtest_brief=1)
set_tests_properties(bench PROPERTIES LABELS unit TIMEOUT 600)
