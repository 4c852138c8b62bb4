// How the tracker follows one evicted pod to its move's outcome.

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "internal/eviction/tracker.h"

namespace evenkeel::eviction {
namespace {

// The scheduler's longest back-off. It tries again within this time of the victim's room coming free.
constexpr absl::Duration kSchedulerRetry = absl::Seconds(10);
// A creation time is in whole seconds, by another clock.
constexpr absl::Duration kCreationSlack = absl::Seconds(2);

bool KeepsNames(const model::Replicas* replicas) {
  return replicas != nullptr && replicas->controller != nullptr &&
         replicas->controller->kind == model::Kind::kStatefulSet;
}

}  // namespace

bool Tracker::Reached(absl::Time deadline, absl::Time now) {
  if (deadline > now) wake_at_ = std::min(wake_at_, deadline);
  return deadline <= now;
}

bool Tracker::TimedOut(const Move& move, absl::Time now) {
  return Reached(move.time + LimitsOf(move.policy).move_timeout, now);
}

bool Tracker::WantsNoMore(const model::Uid& owner_uid) const {
  const model::Replicas* replicas = cluster_.FindReplicas(owner_uid);
  if (replicas == nullptr || replicas->controller == nullptr) return false;
  return replicas->controller->terminating ||
         std::ranges::count_if(replicas->pods, &model::Pod::live) >= replicas->controller->replicas;
}

Tracker::Ending Tracker::Miss(Move& move, Outcome outcome, std::string detail, absl::Time now) {
  if (!std::exchange(move.missed, true)) {
    const Setback setback = outcome == Outcome::kReturned  ? Setback::kReturned
                            : outcome == Outcome::kPending ? Setback::kPending
                                                           : Setback::kFailed;
    history_.Missed(move, setback, detail, now);
    Progressed();
  }
  return {outcome, std::move(detail)};
}

Tracker::Ending Tracker::Stall(Move& move, Outcome outcome, std::string detail, absl::Time now) {
  // A pod that could not start before says nothing about the cluster.
  if (move.victim_was_ready) stragglers_.Stalled(move, now);
  return Miss(move, outcome, std::move(detail), now);
}

void Tracker::Decide(Move& move, bool landed_well, absl::Time now) {
  move.landed_well = landed_well;
  history_.Landed(move, now);
  if (!landed_well) {
    Miss(move, Outcome::kReturned, absl::StrCat("a replacement landed on ", move.landed.str(), ", no better off"), now);
  }
}

// Without the event of its creation, the replacement is taken to be the newest pod that no other move has claimed.
const model::Pod* Tracker::GuessReplacement(const Move& move, const model::Replicas& replicas) const {
  std::vector<const model::Pod*> pods(replicas.pods.begin(), replicas.pods.end());
  std::erase_if(pods, [&](const model::Pod* pod) { return !pod->live() || moves_.contains(pod->uid); });
  for (const auto& entry : moves_) {
    if (entry.second.owner_uid != move.owner_uid) continue;
    std::erase_if(pods, [&](const model::Pod* pod) { return pod->name == entry.second.replacement_name; });
  }
  const auto rank = [&](const model::Pod* pod) {
    return std::make_tuple(pod->created, !pod->ready, pod->node_name == move.to, pod->name.view());
  };
  const auto newest = std::ranges::max_element(pods, {}, rank);
  if (newest == pods.end()) return nullptr;
  return (*newest)->created.time() >= move.time - kCreationSlack || !(*newest)->ready ? *newest : nullptr;
}

const model::Pod* Tracker::FindReplacement(const Move& move) {
  const model::Replicas* replicas = cluster_.FindReplicas(move.owner_uid);
  const model::Pod* named =
      cluster_.FindPod(move.workload.ns, move.replacement_name.empty() ? move.victim_name : move.replacement_name);
  if (named != nullptr && named->uid == move.victim_uid) named = nullptr;
  std::vector<Newcomer>& newcomers = owners_.at(move.owner_uid).newcomers;
  if (named != nullptr || KeepsNames(replicas)) {
    std::erase_if(newcomers, [&](const Newcomer& pod) { return named != nullptr && pod.uid == named->uid; });
    return named;
  }
  if (move.restored) {
    const model::Pod* guess = replicas == nullptr ? nullptr : GuessReplacement(move, *replicas);
    std::erase_if(newcomers, [&](const Newcomer& pod) { return guess != nullptr && pod.uid == guess->uid; });
    if (guess != nullptr) return guess;
  }
  // The latest first: an earlier one may have come of a scale-up before the eviction.
  while (!newcomers.empty()) {
    const model::Pod* pod = FindPod(cluster_, move.workload.ns, newcomers.back().name, newcomers.back().uid);
    newcomers.pop_back();
    if (pod != nullptr && !pod->terminating) return pod;
  }
  return nullptr;
}

std::optional<Tracker::Ending> Tracker::Follow(Move& move, absl::Time now) {
  const model::Pod* victim = FindPod(cluster_, move.workload.ns, move.victim_name, move.victim_uid);
  if (victim == nullptr && !move.victim_gone_at) {
    move.victim_gone_at = now;
    progress_ = true;
  }
  if (move.replacement_uid.empty()) {
    // KubeVirt ends the pod only once its machine has migrated, and may leave it finished.
    const bool stays = victim != nullptr && !victim->terminating && (victim->live() || move.goal == Goal::kNothing);
    if (stays && TimedOut(move, now)) return Miss(move, Outcome::kFailed, "an evicted pod did not stop in time", now);
    if (stays) return std::nullopt;
    if (std::optional<Ending> ending = FollowVictim(move, now); ending || move.replacement_uid.empty()) return ending;
  }
  const model::Pod* replacement = FindPod(cluster_, move.workload.ns, move.replacement_name, move.replacement_uid);
  if (replacement == nullptr || !replacement->live()) return LostReplacement(move, replacement, now);
  return replacement->bound() ? FollowBound(move, *replacement, now) : FollowUnbound(move, *replacement, now);
}

std::optional<Tracker::Ending> Tracker::FollowVictim(Move& move, absl::Time now) {
  if (move.goal == Goal::kNothing) return Ending{Outcome::kRemoved};
  if (const model::Pod* replacement = FindReplacement(move)) {
    move.replacement_name = replacement->name.str();
    move.replacement_uid = replacement->uid;
    ++revision_;
    return std::nullopt;
  }
  const model::Replicas* replicas = cluster_.FindReplicas(move.owner_uid);
  const bool deleted = move.has_controller && (replicas == nullptr || replicas->controller == nullptr);
  if (deleted || WantsNoMore(move.owner_uid)) return Ending{Outcome::kRemoved, "its owner wants no replacement"};
  if (TimedOut(move, now)) return Stall(move, Outcome::kFailed, "an evicted pod was not replaced in time", now);
  // A scale-down shows in the controller, which no pod's event announces.
  Reached(now + kSchedulerRetry, now);
  return std::nullopt;
}

Tracker::Ending Tracker::LostReplacement(Move& move, const model::Pod* replacement, absl::Time now) {
  const model::Phase phase = replacement == nullptr ? model::Phase::kUnknown : replacement->phase;
  const bool by_itself = replacement != nullptr && !replacement->terminating;
  if (by_itself && phase == model::Phase::kFailed) return Miss(move, Outcome::kFailed, "a replacement failed", now);
  if (move.landed_well == false) return {Outcome::kReturned, "its replacement landed no better"};
  if (by_itself || moves_.contains(move.replacement_uid)) return {Outcome::kMoved};
  const model::Replicas* replicas = cluster_.FindReplicas(move.owner_uid);
  if (replicas == nullptr || (move.has_controller && replicas->controller == nullptr) || WantsNoMore(move.owner_uid)) {
    return {move.landed.empty() ? Outcome::kRemoved : Outcome::kMoved, "its replacement is gone"};
  }
  // The history counts a removed landing, and backs off if it happens again.
  if (!move.landed.empty()) return {Outcome::kFailed, "something else removed its replacement"};
  return Miss(move, Outcome::kFailed, "a replacement was removed before it had a node", now);
}

std::optional<Tracker::Ending> Tracker::FollowUnbound(Move& move, const model::Pod& replacement, absl::Time now) {
  if (replacement.unschedulable && !std::exchange(move.unschedulable, true)) progress_ = true;
  if (move.goal == Goal::kPending) {
    if (!TimedOut(move, now)) return std::nullopt;
    stragglers_.LeftPending(move);
    return Ending{Outcome::kPending};
  }
  constexpr char kNoNode[] = "a replacement found no node";
  if (TimedOut(move, now)) return Stall(move, Outcome::kPending, kNoNode, now);
  // The move stays open, since a node may yet come, but no more of the workload's pods should follow this one.
  if (replacement.unschedulable && move.victim_gone_at && Reached(*move.victim_gone_at + kSchedulerRetry, now)) {
    Miss(move, Outcome::kPending, kNoNode, now);
  }
  return std::nullopt;
}

std::optional<Tracker::Ending> Tracker::FollowBound(Move& move, const model::Pod& replacement, absl::Time now) {
  if (move.landed.empty()) {
    move.landed = replacement.node_name;
    if (!move.mends || std::ranges::count(move.landings, move.landed) > 0) {
      Decide(move, true, now);
    } else if (move.landed == move.from) {
      Decide(move, false, now);
    }
    move.landings = std::vector<model::Symbol>();
    progress_ = true;
  }
  if (!replacement.ready) {
    move.ready_at.reset();
    if (!TimedOut(move, now)) return std::nullopt;
    return Stall(move, Outcome::kFailed, "a replacement did not become Ready in time", now);
  }
  // Timed by our clock. A new transition means that it was not Ready for a moment that we did not see.
  if (std::exchange(move.ready_transition, replacement.ready_since) != replacement.ready_since || !move.ready_at) {
    move.ready_at = now;
  }
  if (!Reached(*move.ready_at + LimitsOf(move.policy).min_ready_time, now) || !move.landed_well) return std::nullopt;
  stragglers_.Started(move);
  if (*move.landed_well) return Ending{Outcome::kMoved};
  return Ending{Outcome::kReturned, "its replacement landed no better"};
}

}  // namespace evenkeel::eviction
