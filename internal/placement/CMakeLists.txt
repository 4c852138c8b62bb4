evenkeel_library(placement DEPS model TEST_DEPS testing)
# The scans over all nodes are written to be vectorized, which g++ 12 does only at -O3.
set_source_files_properties(node_set.cc ranking.cc room_block.cc
  PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>" SKIP_PRECOMPILE_HEADERS ON)
# g++ 12 merges identical functions of unlike InlinedVectors, and then reports that they overrun each other's bounds.
target_compile_options(placement PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-icf>)
