#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::node_taints {

// Moves pods off nodes with taints that they do not tolerate. The cost is the number of such pods.
absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingNodeTaintsArgs& args);

}  // namespace evenkeel::plugins::node_taints
