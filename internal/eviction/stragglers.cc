#include "internal/eviction/stragglers.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "api/status.pb.h"

namespace evenkeel::eviction {
namespace {

constexpr int kMaxHoldDoublings = 4;
constexpr int kMaxSavedStragglers = 200;
constexpr size_t kOutcomesKept = 20;

}  // namespace

std::string Stragglers::Straggler::Key() const { return absl::StrCat(ns.str(), "/", name); }

void Stragglers::LeftPending(const Move& move) {
  pods_[move.replacement_uid] = {move.policy, move.workload.ns, move.replacement_name};
}

bool Stragglers::MostlyStalls(bool stalled) {
  stalls_.push_back(stalled);
  if (stalls_.size() > kOutcomesKept) stalls_.pop_front();
  return 2 * std::ranges::count(stalls_, true) >= std::ssize(stalls_);
}

void Stragglers::Stalled(const Move& move, absl::Time now) {
  const bool made = !move.replacement_uid.empty();
  Straggler stalled{move.policy, move.workload.ns, made ? move.replacement_name : move.workload.name.str(), true,
                    move.time};
  const bool was_braking = BrakeUntil() > now;
  if (MostlyStalls(true) || move.time > latest_started_) {
    stalled.brake_until = was_braking ? BrakeUntil() : now + kFirstHold * (1 << std::min(brakings_, kMaxHoldDoublings));
  }
  pods_[made ? move.replacement_uid : move.owner_uid] = std::move(stalled);
  if (!was_braking && BrakeUntil() > now) ++brakings_;
}

void Stragglers::Started(const Move& move) {
  latest_started_ = std::max(latest_started_, move.time);
  if (MostlyStalls(false)) return;
  brakings_ = 0;
  for (auto& [uid, pod] : pods_) {
    if (pod.moved_at <= latest_started_) pod.brake_until = absl::InfinitePast();
  }
}

std::vector<model::Uid> Stragglers::Refresh(const model::Cluster& cluster) {
  std::vector<model::Uid> recovered;
  std::erase_if(pods_, [&](const auto& entry) {
    const Straggler& straggler = entry.second;
    if (const model::Replicas* short_of_pods = cluster.FindReplicas(entry.first)) {
      return short_of_pods->controller == nullptr ||
             std::ranges::count_if(short_of_pods->pods, &model::Pod::live) >= short_of_pods->controller->replicas;
    }
    const model::Pod* pod = FindPod(cluster, straggler.ns, straggler.name, entry.first);
    if (pod == nullptr || !pod->live()) return true;
    if (!straggler.stalled) return pod->bound();
    if (pod->ready) recovered.push_back(model::WorkloadOf(cluster, *pod).uid);
    return pod->ready;
  });
  return recovered;
}

int Stragglers::left_pending() const {
  return std::ranges::count_if(pods_, [](const auto& entry) { return !entry.second.stalled; });
}

// One stalled pod is its workload's trouble, so the brake holds until all but one have expired.
absl::Time Stragglers::BrakeUntil() const {
  absl::Time latest = absl::InfinitePast();
  absl::Time second = absl::InfinitePast();
  for (const auto& [uid, pod] : pods_) {
    second = std::max(second, std::min(latest, pod.brake_until));
    latest = std::max(latest, pod.brake_until);
  }
  return second;
}

std::vector<std::string> Stragglers::Braking(absl::Time now) const {
  std::vector<std::string> keys;
  if (BrakeUntil() <= now) return keys;
  for (const auto& [uid, pod] : pods_) {
    if (pod.brake_until > now) keys.push_back(pod.Key());
  }
  std::ranges::sort(keys);
  return keys;
}

void Stragglers::Save(const std::string& policy, api::PolicyStatus& status) const {
  // Those left Pending come first: a limit counts them.
  for (const bool stalled : {false, true}) {
    for (const auto& [uid, pod] : pods_) {
      if (pod.stalled != stalled || pod.policy != policy || status.stragglers_size() == kMaxSavedStragglers) continue;
      if (stalled && pod.brake_until == absl::InfinitePast()) continue;
      api::Straggler& saved = *status.add_stragglers();
      saved.set_pod(pod.Key());
      saved.set_uid(uid.str());
      if (stalled) saved.set_until(FormatDeadline(pod.brake_until));
    }
  }
}

void Stragglers::Restore(const std::string& policy, const api::PolicyStatus& status) {
  for (const api::Straggler& saved : status.stragglers()) {
    const std::pair<std::string, std::string> key = absl::StrSplit(saved.pod(), '/');
    pods_[model::Uid(saved.uid())] = {.policy = policy,
                                      .ns = model::Symbol(key.first),
                                      .name = key.second,
                                      .stalled = !saved.until().empty(),
                                      .brake_until = ParseStamp(saved.until())};
  }
}

}  // namespace evenkeel::eviction
