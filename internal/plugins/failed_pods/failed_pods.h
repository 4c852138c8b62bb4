#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::failed_pods {

// Removes pods in the Failed phase, the oldest first.
absl::StatusOr<framework::Plugins> New(const api::RemoveFailedPodsArgs& args);

}  // namespace evenkeel::plugins::failed_pods
