#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::too_many_restarts {

// Evicts pods whose containers keep restarting, the worst first.
absl::StatusOr<framework::Plugins> New(const api::RemovePodsHavingTooManyRestartsArgs& args);

}  // namespace evenkeel::plugins::too_many_restarts
