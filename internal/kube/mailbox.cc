#include "internal/kube/mailbox.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace evenkeel::kube {
namespace {

constexpr size_t kStreamBufferBytes = size_t{256} << 10;

}  // namespace

Mailbox::Mailbox(const HttpRequest& request, bool streamed)
    : timeout_(std::min(request.timeout, absl::Hours(24))),
      deadline_(std::chrono::steady_clock::now() + absl::ToChronoNanoseconds(timeout_)),
      gather_time_(absl::ToChronoNanoseconds(request.gather_time)),
      max_bytes_(request.max_response_bytes),
      streamed_(streamed),
      // A write without a body takes effect through its headers, which nothing holds back.
      sent_(request.method != "GET" && request.body.empty()) {}

bool Mailbox::BeginSending() {
  const std::lock_guard lock(mutex_);
  if (abandoned_ || overdue()) return false;
  sent_ = true;
  return true;
}

void Mailbox::PutHead(HttpResponse head) {
  const std::lock_guard lock(mutex_);
  head_ = std::move(head);
  if (streamed_) changed_.notify_one();
}

bool Mailbox::PutBody(absl::string_view bytes) {
  const std::lock_guard lock(mutex_);
  if (abandoned_ || !failure_.ok()) return true;
  if (!streamed_ && body_.size() + bytes.size() > max_bytes_) {
    failure_ = absl::ResourceExhaustedError(absl::StrCat("the response is larger than ", max_bytes_, " bytes"));
    changed_.notify_one();
    return true;
  }
  body_.append(bytes.data(), bytes.size());
  if (!streamed_) return true;
  if (!gathering_ || full()) changed_.notify_one();
  return !full();
}

void Mailbox::Finish(absl::string_view failure) {
  const std::lock_guard lock(mutex_);
  finished_ = true;
  if (!failure.empty() && failure_.ok()) {
    failure_ = sent_ ? absl::UnavailableError(absl::StrCat("the connection broke: ", failure))
                     : absl::FailedPreconditionError(absl::StrCat("cannot connect: ", failure));
  }
  changed_.notify_one();
}

absl::Status Mailbox::Await(std::unique_lock<std::mutex>& lock, const std::stop_token& stop,
                            absl::FunctionRef<bool()> ready) {
  changed_.wait_until(lock, stop, deadline_, [&] { return ready() || !failure_.ok(); });
  if (ready()) return absl::OkStatus();
  if (!failure_.ok()) return failure_;
  abandoned_ = true;
  if (stop.stop_requested()) return absl::CancelledError("the request was cancelled");
  const std::string limit = absl::FormatDuration(absl::Ceil(timeout_, absl::Milliseconds(100)));
  return sent_ ? absl::DeadlineExceededError(absl::StrCat("no full answer within ", limit))
               : absl::FailedPreconditionError(absl::StrCat("cannot connect within ", limit));
}

void Mailbox::Gather(std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  gathering_ = true;
  changed_.wait_until(lock, stop, std::min(gather_until_, deadline_), [&] { return full() || finished_; });
  gathering_ = false;
}

bool Mailbox::full() const { return streamed_ && body_.size() >= kStreamBufferBytes; }

absl::StatusOr<HttpResponse> Mailbox::TakeHead(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const absl::Status status = Await(lock, stop, [&] { return head_ && (streamed_ || finished_); });
  if (!status.ok()) return status;
  return *std::move(head_);
}

absl::StatusOr<Mailbox::Bytes> Mailbox::TakeBody(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Gather(lock, stop);
  const absl::Status status =
      Await(lock, stop, [&] { return (streamed_ && !body_.empty()) || (finished_ && failure_.ok()); });
  if (!status.ok()) return status;
  const bool was_full = full();
  gather_until_ = std::chrono::steady_clock::now() + gather_time_;
  return Bytes{std::exchange(body_, {}), was_full};
}

bool Mailbox::Abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  return !finished_;
}

}  // namespace evenkeel::kube
