#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::node_affinity {

// Moves pods whose node affinity is not met. The cost is the number of broken rules, or the weight of unmet
// preferences.
absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingNodeAffinityArgs& args);

}  // namespace evenkeel::plugins::node_affinity
