#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "internal/kube/clock.h"
#include "internal/kube/config.h"

namespace evenkeel::kube {

// What one request presents. Holds secrets: never log it.
struct Credential {
  std::string authorization;  // The header's value, or empty.
  KeyPair certificate;        // Empty if the endpoint's own stays.

  bool operator==(const Credential&) const = default;
};

// Keeps a user's credential current: reads files again each minute, and runs a plugin when its answer expires.
// Thread-safe.
class Credentials {
 public:
  Credentials(User user, Clock& clock) : user_(std::move(user)), clock_(clock) {}

  // Fails with Unauthenticated. Waits at most `timeout` for a plugin.
  absl::StatusOr<Credential> Get(absl::Duration timeout, const std::stop_token& stop);
  // The server refused `credential`, so the next Get looks for a new one.
  void Reject(const Credential& credential);

  const User& user() const { return user_; }

 private:
  struct Cached {
    Credential credential;
    absl::Duration good_until = -absl::InfiniteDuration();  // In Clock::Uptime.
  };
  absl::StatusOr<Cached> ReadFiles(const Credential& previous) const;
  absl::StatusOr<Cached> RunPlugin(absl::Duration timeout, const std::stop_token& stop) const;

  const User user_;
  Clock& clock_;
  std::mutex mutex_;
  std::condition_variable_any refreshed_;
  bool refreshing_ ABSL_GUARDED_BY(mutex_) = false;
  Cached cached_ ABSL_GUARDED_BY(mutex_);
};

// "Bearer TOKEN", without the white space around the token. Fails if it is empty or cannot stand in a header.
absl::StatusOr<std::string> BearerHeader(absl::string_view token);

}  // namespace evenkeel::kube
