#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "internal/kube/transport.h"

namespace evenkeel::kube {

// Hands one response from the HTTP thread, which never blocks, to the thread that waits for it.
class Mailbox {
 public:
  // A streamed body is read as it comes, and any other when it is whole.
  Mailbox(const HttpRequest& request, bool streamed);

  bool overdue() const { return std::chrono::steady_clock::now() >= deadline_; }

  // For the HTTP thread.

  // Asks leave to send the request's body. There is none once the reader has given up or the time is over, so that a
  // request that was reported as not sent never is.
  bool BeginSending();
  void PutHead(HttpResponse head);
  // Returns false if no more should be put until the reader has taken these bytes.
  bool PutBody(absl::string_view bytes);
  // `failure` is empty if the response is whole.
  void Finish(absl::string_view failure);

  // For the reader.

  absl::StatusOr<HttpResponse> TakeHead(const std::stop_token& stop);
  struct Bytes {
    std::string data;       // Empty at a stream's end.
    bool was_full = false;  // The HTTP thread waits to be told to go on.
  };
  absl::StatusOr<Bytes> TakeBody(const std::stop_token& stop);
  // Returns whether the exchange is still running, and so has to be cancelled.
  bool Abandon();

 private:
  absl::Status Await(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, absl::FunctionRef<bool()> ready);
  // Lets a stream's bytes pile up until `gather_until_`, or until there is no room or nothing more to come.
  void Gather(std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
  bool full() const;

  const absl::Duration timeout_;
  const std::chrono::steady_clock::time_point deadline_;
  const std::chrono::nanoseconds gather_time_;
  const size_t max_bytes_;
  const bool streamed_;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any changed_;
  bool sent_;
  bool abandoned_ = false;
  bool finished_ = false;
  bool gathering_ = false;
  std::chrono::steady_clock::time_point gather_until_;
  absl::Status failure_;
  std::optional<HttpResponse> head_;
  std::string body_;
};

}  // namespace evenkeel::kube
