#include "internal/cache/reflector.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "internal/kube/api_error.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::cache {
namespace {

// The shortest watch that the server offers. Its clean end shows that the server is there and serves our version.
constexpr Lister::WatchTimes kShortWatch{.server = absl::Seconds(1), .grace = absl::Seconds(3)};
// A watch that ends sooner than this was cut short, and proves nothing.
constexpr absl::Duration kLeastWatch = absl::Milliseconds(900);

// Versions that are not numbers cannot be ordered. We then fall back on a short watch.
bool HasReached(const std::string& version, const std::string& goal) {
  uint64_t ours = 0;
  uint64_t theirs = 0;
  return version == goal || (absl::SimpleAtoi(version, &ours) && absl::SimpleAtoi(goal, &theirs) && ours >= theirs);
}

std::vector<Update> OneUpdate(Update::Type type, kube::Item item = {}) {
  std::vector<Update> updates;
  updates.push_back({type, std::move(item)});
  return updates;
}

}  // namespace

Reflector::Reflector(kube::Client& client, kube::AnyKind kind, const Options& options)
    : clock_(client.clock()),
      options_(options),
      lister_(client, kind),
      link_{.heard_at = clock_.Uptime()},
      backoff_(absl::Milliseconds(100), absl::Seconds(5)),
      inbox_(link_, options.wake),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void Reflector::CatchUpTo(absl::Duration time) {
  std::unique_lock lock(mutex_);
  wanted_ = std::max(wanted_, time);
  std::stop_source interrupt = interrupt_;
  lock.unlock();
  interrupt.request_stop();
}

void Reflector::Run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const absl::Status status = version_.empty() ? List(stop) : Watch(stop);
    if (status.ok() || stop.stop_requested()) continue;
    // Our place in the history is gone, or what stands there cannot be read.
    if (absl::IsOutOfRange(status) || absl::IsNotFound(status) || absl::IsDataLoss(status) ||
        absl::IsInvalidArgument(status)) {
      version_.clear();
      link_.listing = true;
    }
    // An expired version is routine, and no fault of the connection.
    link_.failure = absl::IsOutOfRange(status) ? absl::OkStatus() : status;
    Post(stop);
    clock_.Sleep(std::max(backoff_.Next(), kube::RetryAfter(status)), stop);
  }
}

absl::Status Reflector::List(const std::stop_token& stop) {
  const absl::Duration start = clock_.Uptime();
  bool begun = false;
  const auto on_page = [&](kube::Page page) {
    std::vector<Update> updates;
    updates.reserve(page.items.size() + 1);
    if (!std::exchange(begun, true)) updates.push_back({Update::Type::kBeginList});
    for (kube::Item& item : page.items) updates.push_back({Update::Type::kPut, std::move(item)});
    link_.heard_at = clock_.Uptime();
    link_.failure = absl::OkStatus();
    Post(stop, std::move(updates));
  };
  KUBE_ASSIGN_OR_RETURN(version_, lister_.List(options_.page_size, stop, on_page));
  link_.caught_up_at = start;
  // It is listing until the watch opens, so that a kind that may be listed but not watched is never live.
  Post(stop, OneUpdate(Update::Type::kEndList));
  return absl::OkStatus();
}

absl::Status Reflector::Watch(const std::stop_token& stop) {
  std::stop_source interrupt;
  const std::stop_callback forward_stop(stop, [&] { interrupt.request_stop(); });
  std::unique_lock lock(mutex_);
  // The short watch after a failure must run to its end.
  if (link_.failure.ok()) interrupt_ = interrupt;
  const absl::Duration wanted = wanted_;
  lock.unlock();
  if (link_.caught_up_at < wanted && !goal_) SetGoal(stop);

  // After a failure, an open watch is not enough: the next thing on it may be that our version has expired.
  const bool brief = link_.caught_up_at < wanted || !link_.failure.ok();
  const Lister::WatchTimes times =
      brief ? kShortWatch : Lister::WatchTimes{kube::Jitter(options_.watch_timeout), options_.watch_grace};
  const absl::Duration start = clock_.Uptime();
  bool any_change = false;
  const auto on_open = [&] {
    link_.heard_at = clock_.Uptime();
    link_.listing = false;
    Post(stop);
  };
  const auto on_event = [&](kube::WatchEvent event) {
    using Type = kube::WatchEvent::Type;
    version_ = std::move(event.resource_version);
    link_.heard_at = clock_.Uptime();
    CheckGoal();
    if (event.type == Type::kBookmark) return Post(stop);
    any_change = true;
    Post(stop, OneUpdate(event.type == Type::kPut ? Update::Type::kPut : Update::Type::kDelete, std::move(event.item)));
  };
  const absl::Status status = lister_.Watch(version_, times, interrupt.get_token(), on_open, on_event);
  if (absl::IsCancelled(status)) return absl::OkStatus();
  KUBE_RETURN_IF_ERROR(status);
  if (clock_.Uptime() - start < kLeastWatch) return absl::UnavailableError("the server ended the watch at once");

  if (!any_change) {
    link_.caught_up_at = std::max(link_.caught_up_at, start);
    goal_.reset();
  }
  link_.heard_at = clock_.Uptime();
  link_.failure = absl::OkStatus();
  backoff_.Reset();
  Post(stop);
  return absl::OkStatus();
}

// The server's version can move without an event, and the request can fail. A short watch without changes settles both.
void Reflector::SetGoal(const std::stop_token& stop) {
  const absl::Duration asked = clock_.Uptime();
  absl::StatusOr<std::string> latest = lister_.LatestVersion(stop);
  if (!latest.ok()) return;
  goal_ = {asked, *std::move(latest)};
  CheckGoal();
  if (!goal_) Post(stop);
}

void Reflector::CheckGoal() {
  if (!goal_ || !HasReached(version_, goal_->version)) return;
  link_.caught_up_at = std::max(link_.caught_up_at, goal_->time);
  goal_.reset();
}

void Reflector::Post(const std::stop_token& stop, std::vector<Update> updates) {
  inbox_.Post(std::move(updates), link_, stop);
}

}  // namespace evenkeel::cache
