#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <variant>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "internal/kube/decoder.h"

namespace evenkeel::cache {

struct Update {
  enum class Type : uint8_t { kPut, kDelete, kBeginList, kEndList } type = Type::kPut;
  kube::Item item;  // Of kPut and kDelete.
};

// How a reader stands with the server. Times are Clock::Uptime.
struct Link {
  bool listing = true;
  absl::Status failure;  // The last one, until the reader has recovered.
  absl::Duration heard_at;
  // We have everything that the server knew at this time.
  absl::Duration caught_up_at = -absl::InfiniteDuration();
};

// The bounded queue from one reader to the model's owner. The link travels with the updates, so that it is true of what
// the owner has applied, not of what is still waiting. Thread-safe.
class Inbox {
 public:
  struct Mail {
    std::vector<Update> updates;
    Link link;
  };

  Inbox(Link link, std::function<void()> wake) : wake_(std::move(wake)), mail_{.link = std::move(link)} {}

  // Waits while the inbox is full. Posts nothing if a stop is requested meanwhile.
  void Post(std::vector<Update> updates, const Link& link, const std::stop_token& stop);
  Mail Take();

 private:
  const std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable_any emptied_;
  Mail mail_ ABSL_GUARDED_BY(mutex_);
  bool announced_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace evenkeel::cache
