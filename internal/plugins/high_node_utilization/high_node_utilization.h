#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::high_node_utilization {

// Empties underused nodes, each wholly or not at all. A pod costs more the emptier its underused node is.
absl::StatusOr<framework::Plugins> New(const api::HighNodeUtilizationArgs& args);

}  // namespace evenkeel::plugins::high_node_utilization
