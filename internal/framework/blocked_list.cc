#include "internal/framework/blocked_list.h"

#include <algorithm>

namespace evenkeel::framework {
namespace {

model::Changes ChangesThatLift(budget::Cause cause) {
  using budget::Cause;
  using model::Change;
  switch (cause) {
    case Cause::kProtected:
      return {Change::kPodPlacement, Change::kDisruptionBudget, Change::kStorage, Change::kPriorityClass};
    case Cause::kUnpredictable:
    case Cause::kRollout:
      return {Change::kWorkload, Change::kPodPlacement};
    case Cause::kOutage:
      return {Change::kNodeTopology};
    case Cause::kLastReadyPod:
    case Cause::kWorkloadBudget:
      return {Change::kPodReadiness, Change::kPodPlacement, Change::kWorkload, Change::kNodeTopology};
    case Cause::kDisruptionBudget:
      return {Change::kDisruptionBudget, Change::kPodReadiness};
    case Cause::kNoPlace:
    case Cause::kNoGain:
      return {Change::kPodPlacement, Change::kNodeTopology, Change::kNodeCapacity,
              Change::kWorkload,     Change::kService,      Change::kStorage};
    case Cause::kPaused:
    case Cause::kLimit:
    case Cause::kBackOff:
    case Cause::kContested:
    case Cause::kVetoed:
      break;
  }
  return {};
}

}  // namespace

bool BlockedList::Has(const Seat& seat, const model::Workload& workload, budget::Cause cause) const {
  return places_.contains({seat.stage, workload.uid, cause});
}

void BlockedList::Add(const Seat& seat, const model::Workload& workload, const model::Pod& pod, budget::Refusal refusal,
                      int pods) {
  WakeAt(refusal.lifts_at);
  Totals& totals = totals_[seat.run];
  totals.pods += pods;
  totals.waits_for |= ChangesThatLift(refusal.cause);

  const auto key = std::tuple(seat.stage, workload.uid, refusal.cause);
  if (const auto place = places_.find(key); place != places_.end()) {
    blocked_[place->second].second.pods += pods;
  } else if (blocked_.size() < Plan::kMaxBlocked) {
    places_[key] = blocked_.size();
    blocked_.emplace_back(seat.run, Blocked{&seat.profile(), seat.stage, workload, refusal.cause,
                                            std::move(refusal.message), pod.name, pods});
  }
}

void BlockedList::AddTo(Plan& plan, bool enforcing) && {
  plan.wake_at = std::min(plan.wake_at, wake_at_);
  for (auto& [run, blocked] : blocked_) {
    if (run->enforcing == enforcing && plan.blocked.size() < Plan::kMaxBlocked)
      plan.blocked.push_back(std::move(blocked));
  }
  for (const auto& [run, totals] : totals_) {
    if (run->enforcing != enforcing) continue;
    ProfileResult& result = ResultOf(plan, *run->profile);
    result.blocked_pods = totals.pods;
    result.waits_for |= totals.waits_for;
  }
}

ProfileResult& ResultOf(Plan& plan, const Profile& profile) {
  return *std::ranges::find(plan.profiles, &profile, &ProfileResult::profile);
}

}  // namespace evenkeel::framework
