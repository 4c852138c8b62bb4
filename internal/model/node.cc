#include "internal/model/node.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace evenkeel::model {

TaintMeaning MeaningOf(const Taint& taint) {
  const absl::string_view key = taint.key.view();
  if (taint.key == kUnschedulableTaint) return TaintMeaning::kCordoned;
  if (key == "node.kubernetes.io/not-ready" || key == "node.kubernetes.io/unreachable" ||
      key == "node.kubernetes.io/out-of-service" || key == "node.cloudprovider.kubernetes.io/shutdown") {
    return TaintMeaning::kDown;
  }
  if (key == "ToBeDeletedByClusterAutoscaler" || key == "DeletionCandidateOfClusterAutoscaler" ||
      key == "karpenter.sh/disrupted") {
    return TaintMeaning::kLeaving;
  }
  if (absl::StartsWith(key, "startup-taint.cluster-autoscaler.kubernetes.io/") ||
      key == "node.cloudprovider.kubernetes.io/uninitialized" || key == "karpenter.sh/unregistered") {
    return TaintMeaning::kStarting;
  }
  return TaintMeaning::kOrdinary;
}

bool Node::HasTaint(TaintMeaning meaning) const {
  return std::ranges::any_of(taints, [&](const Taint& taint) { return MeaningOf(taint) == meaning; });
}

bool Node::settled() const {
  return !down() && !terminating && !HasTaint(TaintMeaning::kStarting) && !HasTaint(TaintMeaning::kLeaving);
}

Symbol Node::zone() const {
  const Symbol* zone = labels.Find(kZoneLabel);
  if (zone == nullptr) zone = labels.Find(kBetaZoneLabel);
  return zone != nullptr ? *zone : Symbol();
}

}  // namespace evenkeel::model
