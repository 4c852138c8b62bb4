#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::low_node_utilization {

// Moves pods from overused nodes to underused ones. The cost is the total use above targetThresholds.
absl::StatusOr<framework::Plugins> New(const api::LowNodeUtilizationArgs& args);

}  // namespace evenkeel::plugins::low_node_utilization
