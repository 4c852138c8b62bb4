#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace evenkeel::budget {

// Why a pod that should move does not. Few enough to label a metric.
enum class Cause : uint8_t {
  kProtected,
  kPaused,
  kUnpredictable,  // An unknown owner, scheduler or claim.
  kRollout,
  kOutage,
  kLastReadyPod,
  kWorkloadBudget,
  kDisruptionBudget,
  kLimit,
  kBackOff,
  kContested,
  kVetoed,
  kNoPlace,
  kNoGain,  // The scheduler would put the replacement somewhere no better.
};

// In CamelCase, like a condition's reason.
absl::string_view CauseName(Cause cause);

struct Refusal {
  Cause cause = Cause::kProtected;
  std::string message;                           // In plain words, for the pod's owner.
  absl::Time lifts_at = absl::InfiniteFuture();  // If time alone lifts it.
};

}  // namespace evenkeel::budget
