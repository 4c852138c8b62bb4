#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/time/time.h"

namespace evenkeel::budget {

// A number, or a percentage of some whole.
struct Share {
  int64_t value = 0;
  bool percent = false;

  // A percentage is rounded down, to no less than `least`. Zero of either kind stays zero.
  int64_t Of(int64_t whole, int64_t least) const {
    return percent && value > 0 ? std::max(whole * value / 100, least) : value;
  }
};

// A policy's spec.limits.
struct Limits {
  Share max_unavailable{25, true};
  Share max_in_flight{1, true};
  int32_t max_pending = 3;
  absl::Duration min_ready_time = absl::Seconds(30);
  absl::Duration move_timeout = absl::Minutes(10);
  absl::Duration period = absl::Minutes(5);
  std::optional<int32_t> per_node;
  std::optional<int32_t> per_namespace;
  std::optional<int32_t> total;
};

}  // namespace evenkeel::budget
