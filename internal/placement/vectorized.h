#pragma once

// Marks the definition of a function that scans nodes. It is compiled a second time for AVX2, and the loader picks the
// version that the processor can run. Both give the same results. ThreadSanitizer is not yet set up when the loader
// picks.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(_GLIBCXX_TSAN)
#define EVENKEEL_VECTORIZED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define EVENKEEL_VECTORIZED
#endif
