#pragma once

#include <mutex>
#include <optional>

#include "absl/base/thread_annotations.h"
#include "absl/time/time.h"

namespace evenkeel::kube {

// A token bucket. Thread-safe.
class RateLimiter {
 public:
  RateLimiter(double per_second, int burst);

  // Takes a turn and says how long to wait for it. Takes none if that would be longer than `patience`.
  std::optional<absl::Duration> Reserve(absl::Duration now, absl::Duration patience);

 private:
  const absl::Duration interval_;
  const absl::Duration credit_;
  std::mutex mutex_;
  absl::Duration next_ ABSL_GUARDED_BY(mutex_) = -absl::InfiniteDuration();
};

// Delays that double up to a limit, each with jitter.
class Backoff {
 public:
  Backoff(absl::Duration first, absl::Duration longest) : first_(first), longest_(longest), next_(first) {}

  absl::Duration Next();
  void Reset() { next_ = first_; }

 private:
  absl::Duration first_;
  absl::Duration longest_;
  absl::Duration next_;
};

// A random duration from `base` to one and a half times it, so that clients do not act in step.
absl::Duration Jitter(absl::Duration base);

}  // namespace evenkeel::kube
