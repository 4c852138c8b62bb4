#pragma once

#include <algorithm>

#include "absl/time/time.h"

namespace evenkeel::eviction {

inline constexpr absl::Duration kFirstBackOff = absl::Minutes(2);
// How long a setback is remembered.
inline constexpr absl::Duration kMemory = absl::Hours(24);
inline constexpr int kMaxDoublings = 20;  // Years.

inline absl::Duration Doubled(absl::Duration first, int times) {
  return first * (1 << std::clamp(times, 0, kMaxDoublings));
}

}  // namespace evenkeel::eviction
