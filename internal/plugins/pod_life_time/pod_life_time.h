#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::pod_life_time {

// Evicts pods by their age, state, conditions or exit codes, the oldest first.
absl::StatusOr<framework::Plugins> New(const api::PodLifeTimeArgs& args);

}  // namespace evenkeel::plugins::pod_life_time
