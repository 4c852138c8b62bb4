#include "internal/budget/refusal.h"

namespace evenkeel::budget {

absl::string_view CauseName(Cause cause) {
  switch (cause) {
    case Cause::kProtected:
      return "Protected";
    case Cause::kPaused:
      return "Paused";
    case Cause::kUnpredictable:
      return "Unpredictable";
    case Cause::kRollout:
      return "Rollout";
    case Cause::kOutage:
      return "Outage";
    case Cause::kLastReadyPod:
      return "LastReadyPod";
    case Cause::kWorkloadBudget:
      return "WorkloadBudget";
    case Cause::kDisruptionBudget:
      return "PodDisruptionBudget";
    case Cause::kLimit:
      return "Limit";
    case Cause::kBackOff:
      return "BackOff";
    case Cause::kContested:
      return "Contested";
    case Cause::kVetoed:
      return "Vetoed";
    case Cause::kNoPlace:
      return "NoPlace";
    case Cause::kNoGain:
      return "NoGain";
  }
  return "";
}

}  // namespace evenkeel::budget
