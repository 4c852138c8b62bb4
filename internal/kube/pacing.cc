#include "internal/kube/pacing.h"

#include <algorithm>

#include "absl/random/random.h"

namespace evenkeel::kube {

RateLimiter::RateLimiter(double per_second, int burst)
    : interval_(absl::Seconds(1) / per_second), credit_(interval_ * (std::max(burst, 1) - 1)) {}

std::optional<absl::Duration> RateLimiter::Reserve(absl::Duration now, absl::Duration patience) {
  const std::lock_guard lock(mutex_);
  const absl::Duration turn = std::max(next_, now - credit_);
  const absl::Duration wait = std::max(turn - now, absl::ZeroDuration());
  if (wait > patience) return std::nullopt;
  next_ = turn + interval_;
  return wait;
}

absl::Duration Backoff::Next() {
  const absl::Duration delay = Jitter(next_);
  next_ = std::min(2 * next_, longest_);
  return delay;
}

absl::Duration Jitter(absl::Duration base) {
  absl::BitGen random;
  return base * absl::Uniform(random, 1.0, 1.5);
}

}  // namespace evenkeel::kube
