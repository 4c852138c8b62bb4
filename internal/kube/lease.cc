#include "internal/kube/lease.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/random/random.h"
#include "internal/kube/json_message.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

constexpr absl::Duration kLongAgo = -absl::InfiniteDuration();

LeaseOptions WithIdentity(LeaseOptions options) {
  if (options.identity.empty()) options.identity = NewIdentity();
  return options;
}

// A Lease, kept whole so that writing it back loses nothing.
struct LeaseRecord {
  nlohmann::json object = nlohmann::json::object();
  std::string holder;
  int duration_seconds = 0;
  int64_t transitions = -1;  // The first holder makes it zero.

  std::string Text() const { return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace); }
};

absl::StatusOr<LeaseRecord> ParseLease(const std::string& text) {
  KUBE_RETURN_IF_ERROR(CheckJson(text));
  try {
    LeaseRecord lease{.object = nlohmann::json::parse(text)};
    const nlohmann::json& spec = lease.object.at("spec");
    lease.holder = spec.value("holderIdentity", "");
    lease.duration_seconds = spec.value("leaseDurationSeconds", 0);
    lease.transitions = spec.value("leaseTransitions", 0);
    return lease;
  } catch (const nlohmann::json::exception&) {
    return absl::DataLossError("the server's answer is not a Lease");
  }
}

std::string MicroTime(absl::Time time) { return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone()); }

void Claim(LeaseRecord& lease, const LeaseOptions& options, absl::Time now) {
  nlohmann::json& spec = lease.object["spec"];
  if (lease.holder != options.identity) {
    spec["holderIdentity"] = options.identity;
    spec["acquireTime"] = MicroTime(now);
    spec["leaseTransitions"] = lease.transitions + 1;
  }
  spec["renewTime"] = MicroTime(now);
  spec["leaseDurationSeconds"] = absl::ToInt64Seconds(absl::Ceil(options.duration, absl::Seconds(1)));
}

}  // namespace

std::string NewIdentity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  absl::BitGen random;
  return absl::StrCat(host.data(), "_", absl::Hex(absl::Uniform<uint64_t>(random), absl::kZeroPad16));
}

LeaderElector::LeaderElector(Client& client, LeaseOptions options)
    : client_(client), options_(WithIdentity(std::move(options))) {}

void LeaderElector::Start() {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    do {
      Step(stop);
    } while (client_.clock().Sleep(IsLeader() ? options_.retry_period : Jitter(options_.retry_period / 2), stop));
  });
}

void LeaderElector::Stop() {
  thread_ = {};
  {
    const std::lock_guard lock(mutex_);
    leader_until_ = kLongAgo;
  }
  if (std::exchange(may_hold_, false)) Release();
}

void LeaderElector::Step(const std::stop_token& stop) {
  const absl::Status status = Annotate(TakeOrRenew(stop), absl::StrCat("lease ", options_.ns, "/", options_.name));
  if (stop.stop_requested()) return;
  const int leading_term = IsLeader() ? term() : 0;
  bool changed = std::exchange(announced_term_, leading_term) != leading_term;
  {
    const std::lock_guard lock(mutex_);
    changed |= std::exchange(error_, status) != status;
  }
  if (changed && options_.on_change) options_.on_change();
}

Request LeaderElector::LeaseRequest(std::string method, std::string body) const {
  std::string target = Path(kLeases, options_.ns, method == "POST" ? "" : options_.name);
  // One request that hangs must leave time for another before the deadline.
  return {.method = std::move(method),
          .target = std::move(target),
          .body = std::move(body),
          .timeout = options_.renew_deadline / 3,
          .attempts = 1,
          .rate_limited = false};
}

// Clocks differ between machines, so another's hold runs from when we saw the record change, not from its renewTime.
void LeaderElector::Observe(std::string spec, bool ours, std::optional<absl::Duration> held_for) {
  may_hold_ = ours;
  if (spec != seen_spec_) free_at_ = held_for ? client_.clock().Uptime() + *held_for : kLongAgo;
  seen_spec_ = std::move(spec);
  if (ours) return;
  const std::lock_guard lock(mutex_);
  leader_until_ = kLongAgo;
}

absl::Status LeaderElector::TakeOrRenew(const std::stop_token& stop) {
  if (options_.duration <= options_.renew_deadline || options_.renew_deadline <= options_.retry_period * 1.2) {
    return absl::InvalidArgumentError("the duration must exceed the renew deadline, and that 1.2 retry periods");
  }
  Clock& clock = client_.clock();
  const absl::StatusOr<std::string> stored = client_.Call(LeaseRequest("GET"), stop);
  LeaseRecord lease;
  if (stored.ok()) {
    KUBE_ASSIGN_OR_RETURN(lease, ParseLease(*stored));
    const bool ours = lease.holder == options_.identity;
    const absl::Duration held_for =
        lease.duration_seconds > 0 ? absl::Seconds(lease.duration_seconds) : options_.duration;
    Observe(lease.object["spec"].dump(), ours, ours || lease.holder.empty() ? std::nullopt : std::optional(held_for));
  } else if (absl::IsNotFound(stored.status())) {
    // Someone may have deleted the lease under a holder that still believes in it.
    Observe("", false, free_at_ == kLongAgo ? std::nullopt : std::optional(options_.duration));
    lease.object = {{"apiVersion", std::string(kLeases.api_version)},
                    {"kind", "Lease"},
                    {"metadata", {{"name", options_.name}, {"namespace", options_.ns}}}};
  } else {
    return stored.status();
  }
  if (clock.Uptime() < free_at_) return absl::OkStatus();

  Claim(lease, options_, clock.Now());
  may_hold_ = true;
  const absl::Duration sent = clock.Uptime();
  const absl::Status written = client_.Call(LeaseRequest(stored.ok() ? "PUT" : "POST", lease.Text()), stop).status();
  if (absl::IsAborted(written) || absl::IsAlreadyExists(written)) return absl::OkStatus();  // Another was quicker.
  KUBE_RETURN_IF_ERROR(written);

  const std::lock_guard lock(mutex_);
  if (leader_until_ <= clock.Uptime()) ++term_;
  leader_until_ = sent + options_.renew_deadline;
  return absl::OkStatus();
}

// If this fails, the lease runs out by itself. A renewal that was cancelled may still land, hence the second try.
void LeaderElector::Release() {
  for (int attempt = 0; attempt < 2; ++attempt) {
    const absl::StatusOr<std::string> stored = client_.Call(LeaseRequest("GET"));
    if (!stored.ok()) return;
    absl::StatusOr<LeaseRecord> lease = ParseLease(*stored);
    if (!lease.ok() || lease->holder != options_.identity) return;
    lease->object["spec"].update(
        {{"holderIdentity", ""}, {"leaseDurationSeconds", 1}, {"renewTime", MicroTime(client_.clock().Now())}});
    if (!absl::IsAborted(client_.Call(LeaseRequest("PUT", lease->Text())).status())) return;
  }
}

absl::Duration LeaderElector::Remaining() const {
  const std::lock_guard lock(mutex_);
  return std::max(leader_until_ - client_.clock().Uptime(), absl::ZeroDuration());
}

int LeaderElector::term() const {
  const std::lock_guard lock(mutex_);
  return term_;
}

absl::Status LeaderElector::error() const {
  const std::lock_guard lock(mutex_);
  return error_;
}

}  // namespace evenkeel::kube
