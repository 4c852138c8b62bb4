#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "internal/cache/cache.h"
#include "internal/cache/inbox.h"
#include "internal/cache/lister.h"

namespace evenkeel::cache {

// Lists and watches one kind on a thread of its own, until it is destroyed.
class Reflector {
 public:
  Reflector(kube::Client& client, kube::AnyKind kind, const Options& options);

  Inbox::Mail Take() { return inbox_.Take(); }
  // Has Link::caught_up_at reach `time`, which is not in the future. It replaces the watch, so it cures a stall too.
  void CatchUpTo(absl::Duration time);
  // Lets many reflectors wind down side by side before each is destroyed.
  void RequestStop() { thread_.request_stop(); }

 private:
  // The server's version at some time. Once we reach it, we have caught up to that time.
  struct Goal {
    absl::Duration time;
    std::string version;
  };

  void Run(const std::stop_token& stop);
  absl::Status List(const std::stop_token& stop);
  absl::Status Watch(const std::stop_token& stop);
  void SetGoal(const std::stop_token& stop);
  void CheckGoal();
  void Post(const std::stop_token& stop, std::vector<Update> updates = {});

  kube::Clock& clock_;
  const Options& options_;

  // These belong to the thread.
  Lister lister_;
  Link link_;
  std::string version_;  // Empty while a list is needed.
  std::optional<Goal> goal_;
  kube::Backoff backoff_;

  Inbox inbox_;
  std::mutex mutex_;
  absl::Duration wanted_ ABSL_GUARDED_BY(mutex_) = -absl::InfiniteDuration();
  std::stop_source interrupt_ ABSL_GUARDED_BY(mutex_);  // Of the current watch.

  std::jthread thread_;
};

}  // namespace evenkeel::cache
