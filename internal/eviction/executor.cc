#include "internal/eviction/executor.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "internal/kube/api_error.h"

namespace evenkeel::eviction {
namespace {

// Few, so that little time passes between a move's last check and its request.
constexpr size_t kParallelRequests = 4;
// What can be sent well within a plan's lifetime. The next pass takes up the rest.
constexpr size_t kMaxBatch = 500;
constexpr absl::Duration kRequestTimeout = absl::Seconds(30);
// The API server abandons a write after 34 s. Until then, one that has timed out here may still be carried out.
constexpr absl::Duration kServerWriteTimeout = absl::Seconds(35);
constexpr absl::Duration kBriefly = absl::Seconds(1);
constexpr absl::Duration kLongestRetryAfter = absl::Minutes(5);
constexpr size_t kMaxRefusalBytes = 300;

// Whether the pod in a GET's answer is the victim, and the Eviction API has not ended it.
std::optional<bool> WasSpared(const std::string& body, const model::Uid& uid) {
  using Pointer = nlohmann::json::json_pointer;
  nlohmann::json pod = nlohmann::json::parse(body, nullptr, false);
  if (!pod.is_object() || !pod["metadata"].is_object()) return std::nullopt;
  if (pod["metadata"]["uid"] != uid.str()) return false;
  const Pointer conditions("/status/conditions");
  if (!pod["metadata"].contains("deletionTimestamp")) return true;
  // Someone else may have deleted it.
  return !pod.contains(conditions) ||
         std::none_of(pod[conditions].begin(), pod[conditions].end(), [](const nlohmann::json& condition) {
           return condition.contains("reason") && condition["reason"] == "EvictionByEvictionAPI";
         });
}

}  // namespace

Executor::Executor(kube::Client& client, const model::Cluster& cluster, Tracker& tracker, Hooks hooks)
    : client_(client),
      cluster_(cluster),
      tracker_(tracker),
      hooks_(std::move(hooks)),
      pool_(kParallelRequests, hooks_.wake) {}

int Executor::OthersReady(const model::Pod& pod) const {
  int ready = 0;
  for (const model::Replicas* member : model::MembersOf(cluster_, pod)) {
    ready += std::ranges::count_if(member->pods, [&](const model::Pod* other) {
      return other->ready && other->live() && tracker_.Find(other->uid) == nullptr;
    });
  }
  return ready;
}

void Executor::Accept(const framework::Plan& plan, bool nodes_restless, absl::Time now) {
  planned_at_ = now;
  nodes_restless_ = std::exchange(cut_short_, false) || nodes_restless;
  for (const framework::Move& move : plan.moves) {
    if (queue_.size() == kMaxBatch) break;
    const bool balance = move.stage->traits.kind == framework::PluginKind::kBalance;
    if (!move.now || move.second_move || !hooks_.permits(move.profile->name, balance)) continue;
    if (tracker_.Open(move, now) == nullptr) continue;
    queue_.push_back({.uid = move.pod->uid,
                      .revision = tracker_.revision(),
                      .balance = balance,
                      .grace_period_seconds = move.profile->policy->grace_period_seconds,
                      .victim = *move.pod,
                      .in_rollout = model::InRollout(cluster_, *move.pod)});
  }
  // Only another try could tell whether the right has been granted, and none is called for.
  if (queue_.empty() && !has_requests() && paused_until_ <= now) denial_.clear();
  for (Queued& queued : queue_) {
    if (queued.victim.ready) queued.others_ready = OthersReady(queued.victim);
  }
}

void Executor::AdoptRestored(absl::Time now) {
  for (const auto& [uid, move] : tracker_.moves()) {
    if (move.restored && move.step == Move::Step::kSent) doubts_.try_emplace(uid, Doubt{now + kBriefly});
  }
}

void Executor::Recorded(const std::string& policy, uint64_t revision) { recorded_[policy] = revision; }

bool Executor::IsRecorded(const Queued& queued) const {
  const auto found = recorded_.find(tracker_.Find(queued.uid)->policy);
  return found != recorded_.end() && found->second >= queued.revision;
}

bool Executor::AwaitsRecord(const std::string& policy) const {
  return std::ranges::any_of(
      queue_, [&](const Queued& queued) { return tracker_.Find(queued.uid)->policy == policy && !IsRecorded(queued); });
}

void Executor::WithdrawIf(absl::FunctionRef<bool(const Queued&, const Move&)> drop) {
  std::erase_if(queue_, [&](const Queued& queued) {
    if (!drop(queued, *tracker_.Find(queued.uid))) return false;
    tracker_.Withdraw(queued.uid);
    return true;
  });
}

void Executor::WithdrawQueued(const std::optional<std::string>& policy) {
  WithdrawIf([&](const Queued&, const Move& move) { return !policy || move.policy == *policy; });
}

void Executor::OnNodeChange(const model::Symbol& node) {
  cut_short_ |= !queue_.empty();
  WithdrawIf([&](const Queued&, const Move& move) { return !nodes_restless_ || move.from == node || move.to == node; });
}

bool Executor::StillGood(const Queued& queued) const {
  const model::Pod& planned = queued.victim;
  const model::Pod* pod = FindPod(cluster_, planned.ns, planned.name.view(), planned.uid);
  if (pod == nullptr || pod->terminating || pod->phase != planned.phase || pod->ready != planned.ready ||
      pod->node_name != planned.node_name || pod->labels != planned.labels || pod->owner != planned.owner ||
      pod->hints != planned.hints) {
    return false;
  }
  const model::Namespace* ns = cluster_.FindNamespace(pod->ns);
  if (ns != nullptr && ns->paused) return false;
  if (!queued.in_rollout && model::InRollout(cluster_, *pod)) return false;
  if (pod->ready && OthersReady(*pod) < queued.others_ready) return false;
  const Move& move = *tracker_.Find(queued.uid);
  return !tracker_.history().landings().Rests(move, client_.clock().Now()) &&
         hooks_.permits(move.profile, queued.balance);
}

absl::Time Executor::Advance(absl::Time now) {
  absl::Time wake_at = ResolveDoubts(now);
  if (paused_until_ > now) wake_at = std::min(wake_at, paused_until_);
  if (paused_until_ > now || now >= planned_at_ + kPlanLifetime) WithdrawQueued();

  while (pool_.unfinished() < kParallelRequests) {
    const auto next = std::ranges::find_if(queue_, [&](const Queued& queued) { return IsRecorded(queued); });
    if (next == queue_.end() || !hooks_.fresh()) break;
    const Queued queued = std::move(*next);
    queue_.erase(next);
    if (StillGood(queued)) {
      Send(queued);
    } else {
      tracker_.Withdraw(queued.uid);
    }
  }
  return queue_.empty() ? wake_at : std::min(wake_at, planned_at_ + kPlanLifetime);
}

void Executor::Send(const Queued& queued) {
  tracker_.MarkSent(queued.uid);
  const kube::Eviction eviction{queued.victim.ns.str(), queued.victim.name.str(), queued.uid.str(),
                                queued.grace_period_seconds};
  pool_.Submit([this, eviction, uid = queued.uid](const std::stop_token& stop) -> worker::Pool::Completion {
    kube::Eviction request = eviction;
    request.timeout = std::min(hooks_.lease(), kRequestTimeout);
    const absl::Duration start = client_.clock().Uptime();
    const kube::EvictionResult result =
        request.timeout > absl::ZeroDuration()
            ? kube::Evict(client_, request, stop)
            : kube::EvictionResult{kube::EvictionOutcome::kNotSent, "the lease ran out"};
    const bool timed_out = client_.clock().Uptime() - start >= request.timeout * 0.9;
    return [this, uid, result, timed_out] { OnAnswer(uid, result, timed_out); };
  });
}

void Executor::Fail(const model::Uid& uid, absl::string_view reason, absl::Duration delay, const std::string& message) {
  const Move move = *tracker_.Find(uid);
  const std::string brief = kube::Printable(absl::string_view(message).substr(0, kMaxRefusalBytes));
  tracker_.Refuse(uid, delay, absl::StrCat("an eviction was not carried out: ", brief), client_.clock().Now());
  // The workload's other moves would meet the same answer.
  WithdrawIf([&](const Queued&, const Move& other) { return other.workload == move.workload; });
  hooks_.on_error(move, reason, message);
}

void Executor::OnAnswer(const model::Uid& uid, const kube::EvictionResult& result, bool timed_out) {
  using kube::EvictionOutcome;
  const absl::Time now = client_.clock().Now();
  const absl::Duration retry_after = std::min(result.retry_after, kLongestRetryAfter);
  switch (result.outcome) {
    case EvictionOutcome::kEvicted:
    case EvictionOutcome::kEvacuationStarted:
      denial_backoff_.Reset();
      denial_.clear();
      return tracker_.Confirm(uid, now);
    case EvictionOutcome::kUnknown:
      doubts_[uid] = {.look_at = now + (timed_out ? kServerWriteTimeout : kBriefly),
                      .message = absl::StrCat("no answer: ", result.message)};
      return;
    // After these four, the cache needs a moment to show what the server already knows.
    case EvictionOutcome::kGone:
      return Fail(uid, "Gone", kBriefly, result.message);
    case EvictionOutcome::kConflict:
      return Fail(uid, "Conflict", kBriefly, result.message);
    case EvictionOutcome::kBudgetExhausted:
      return Fail(uid, "DisruptionBudget", kBriefly, result.message);
    case EvictionOutcome::kNotSent:
      return Fail(uid, "NotSent", kBriefly, result.message);
    case EvictionOutcome::kThrottled:
      paused_until_ = std::max(paused_until_, now + retry_after);
      return Fail(uid, "Throttled", std::max(kBriefly, retry_after), result.message);
    case EvictionOutcome::kSeveralBudgets:
      return Fail(uid, "SeveralBudgets", kFirstBackOff, result.message);
    case EvictionOutcome::kRefused:
      return Fail(uid, "Refused", kFirstBackOff, result.message);
    case EvictionOutcome::kForbidden:
      if (paused_until_ <= now) paused_until_ = now + denial_backoff_.Next();
      denial_ = result.message;
      hooks_.on_error(*tracker_.Find(uid), "Forbidden", result.message);
      return tracker_.Withdraw(uid);
  }
}

absl::Time Executor::ResolveDoubts(absl::Time now) {
  absl::Time wake_at = absl::InfiniteFuture();
  for (auto next = doubts_.begin(); next != doubts_.end();) {
    auto& [uid, doubt] = *next++;
    if (doubt.looking) continue;
    const Move& move = *tracker_.Find(uid);
    const model::Pod* victim = FindPod(cluster_, move.workload.ns, move.victim_name, uid);
    if (victim != nullptr && WasEvicted(*victim)) {
      OnFinding(model::Uid(uid), Finding::kEvicted);
    } else if (doubt.look_at > now) {
      wake_at = std::min(wake_at, doubt.look_at);
    } else if (pool_.unfinished() < kParallelRequests) {
      doubt.looking = true;
      Look(move);
    }
  }
  return wake_at;
}

void Executor::Look(const Move& move) {
  const kube::Request request{.target = kube::Path(kube::kPods, move.workload.ns.str(), move.victim_name),
                              .timeout = absl::Seconds(10)};
  pool_.Submit([this, request, uid = move.victim_uid](const std::stop_token& stop) -> worker::Pool::Completion {
    const absl::StatusOr<std::string> body = client_.Call(request, stop);
    Finding finding = absl::IsNotFound(body.status()) ? Finding::kEvicted : Finding::kUnknown;
    if (const std::optional<bool> spared = body.ok() ? WasSpared(*body, uid) : std::nullopt) {
      finding = *spared ? Finding::kNotEvicted : Finding::kEvicted;
    }
    return [this, uid, finding] { OnFinding(uid, finding); };
  });
}

void Executor::OnFinding(const model::Uid& uid, Finding finding) {
  const absl::Time now = client_.clock().Now();
  const Move& move = *tracker_.Find(uid);
  if (finding == Finding::kUnknown && now - move.time > 2 * kServerWriteTimeout && hooks_.fresh()) {
    // We may lack the right to get pods. By now the watch tells as much.
    const bool spared = FindPod(cluster_, move.workload.ns, move.victim_name, uid) != nullptr;
    finding = spared ? Finding::kNotEvicted : Finding::kEvicted;
  }
  if (finding == Finding::kUnknown) {
    doubts_[uid].looking = false;
    doubts_[uid].look_at = now + kube::Jitter(2 * kBriefly);
    return;
  }
  const std::string message = doubts_.extract(uid).mapped().message;
  if (finding == Finding::kEvicted) return tracker_.Confirm(uid, now);
  if (message.empty()) return tracker_.Withdraw(uid);
  Fail(uid, "Lost", kBriefly, message);
}

}  // namespace evenkeel::eviction
