#pragma once

#include <compare>
#include <cstdint>
#include <utility>

#include "absl/time/time.h"

namespace evenkeel::model {

// A Kubernetes timestamp: whole seconds since 1970, in half the room of an absl::Time. Zero means unset.
struct Timestamp {
  int64_t seconds = 0;

  bool is_set() const { return seconds != 0; }
  absl::Time time() const { return absl::FromUnixSeconds(seconds); }
  auto operator<=>(const Timestamp&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
  template <typename H>
  friend H AbslHashValue(H state, Timestamp time) {
    return H::combine(std::move(state), time.seconds);
  }
};

}  // namespace evenkeel::model
