evenkeel_library(placement DEPS model TEST_DEPS testing)
# The scans over all nodes are written to be vectorized, which g++ 12 does only at -O3.
set_source_files_properties(sample.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
