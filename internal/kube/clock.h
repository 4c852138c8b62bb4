#pragma once

#include <stop_token>

#include "absl/time/time.h"

namespace evenkeel::kube {

// Time as the client, the cache and the lease see it. Implementations are thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;

  // Wall time, which can jump. It is for timestamps, never for deadlines.
  virtual absl::Time Now() const = 0;
  // Time since a fixed start. It never jumps, and runs on while the process is stopped or the machine suspended.
  virtual absl::Duration Uptime() const = 0;
  // Returns false, early, if a stop is requested.
  virtual bool Sleep(absl::Duration duration, const std::stop_token& stop) = 0;
};

Clock& SystemClock();

}  // namespace evenkeel::kube
