#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::pod_affinity {

// Moves pods whose terms about other pods are not met. The cost is the weight of the pairs that should be apart and of
// the pods that lack a partner.
absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingInterPodAntiAffinityArgs& args);

}  // namespace evenkeel::plugins::pod_affinity
