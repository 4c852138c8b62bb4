#pragma once

#include <functional>
#include <string>

#include "internal/kube/client.h"
#include "internal/worker/pool.h"

namespace evenkeel::controllers {

struct Announcement {
  std::string api_version;
  std::string kind;
  std::string ns;  // Empty for a policy or a profile.
  std::string name;
  std::string uid;
  bool warning = false;
  std::string reason;
  std::string message;
};

// Creates Kubernetes Events, as a courtesy: they never delay an eviction, and under a flood some are dropped.
class EventRecorder {
 public:
  // `leading` and `wake` are called on another thread.
  EventRecorder(kube::Client& client, std::string identity, std::function<bool()> leading, std::function<void()> wake);

  void Record(const Announcement& announcement, absl::Time now);
  void Collect() { pool_.Finish(); }
  bool busy() const { return pool_.unfinished() > 0; }

 private:
  void OnAnswer(const absl::Status& status);

  kube::Client& client_;
  const std::string identity_;
  const std::function<bool()> leading_;
  // Apart from the client's own limit, which evictions wait for.
  kube::RateLimiter limiter_{50, 100};
  bool failing_ = false;
  worker::Pool pool_;
};

}  // namespace evenkeel::controllers
