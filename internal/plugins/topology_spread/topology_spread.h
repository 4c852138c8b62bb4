#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::topology_spread {

// Moves pods until their topology spread constraints hold, solving all of a workload's together.
absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingTopologySpreadConstraintArgs& args);

}  // namespace evenkeel::plugins::topology_spread
