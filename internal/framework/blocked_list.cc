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

void BlockedList::Add(const model::Workload& workload, model::Pods tried, budget::Refusal refusal, int pods) {
  WakeAt(refusal.lifts_at);
  pods_ += pods;
  waits_for_ |= ChangesThatLift(refusal.cause);

  const auto key = std::pair(workload.uid, refusal.cause);
  if (const auto place = places_.find(key); place != places_.end()) {
    entries_[place->second].blocked.pods += pods;
  } else if (entries_.size() < Plan::kMaxBlocked) {
    places_[key] = entries_.size();
    entries_.push_back({{&seat_->profile(), seat_->stage, workload, refusal.cause, std::move(refusal.message),
                         tried.back()->name.str(), pods},
                        {tried.begin(), tried.end()}});
  }
}

void BlockedList::AddTo(Plan& plan, bool enforcing) && {
  plan.wake_at = std::min(plan.wake_at, wake_at_);
  if (seat_->run->enforcing != enforcing) return;
  for (Entry& entry : entries_) {
    if (plan.blocked.size() < Plan::kMaxBlocked) plan.blocked.push_back(std::move(entry.blocked));
  }
  ProfileResult& result = ResultOf(plan, seat_->profile());
  result.blocked_pods += pods_;
  result.waits_for |= waits_for_;
}

ProfileResult& ResultOf(Plan& plan, const Profile& profile) {
  return *std::ranges::find(plan.profiles, &profile, &ProfileResult::profile);
}

}  // namespace evenkeel::framework
