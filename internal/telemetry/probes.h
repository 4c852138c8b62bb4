#pragma once

#include <mutex>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace evenkeel::telemetry {

// What /healthz and /readyz say. The event loop reports, and the server's threads ask. Times are the clock's uptime.
class Probes {
 public:
  // Far above the longest pass. A restart cannot mend an unreachable API server, so only a stuck loop is unhealthy.
  static constexpr absl::Duration kStuckAfter = absl::Minutes(5);

  explicit Probes(absl::Duration now) : reported_(now) {}

  void Report(absl::Status readiness, absl::Duration now) {
    const std::lock_guard lock(mutex_);
    readiness_ = std::move(readiness);
    reported_ = now;
  }

  absl::StatusOr<std::string> Healthy(absl::Duration now) const {
    const std::lock_guard lock(mutex_);
    if (now - reported_ > kStuckAfter) return absl::UnavailableError("the event loop is stuck");
    return "ok\n";
  }

  absl::StatusOr<std::string> Ready(absl::Duration now) const {
    absl::StatusOr<std::string> healthy = Healthy(now);
    const std::lock_guard lock(mutex_);
    if (healthy.ok() && !readiness_.ok()) return readiness_;
    return healthy;
  }

 private:
  mutable std::mutex mutex_;
  absl::Status readiness_ = absl::UnavailableError("starting");
  absl::Duration reported_;
};

}  // namespace evenkeel::telemetry
