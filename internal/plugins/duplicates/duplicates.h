#pragma once

#include "absl/status/statusor.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins::duplicates {

// Spreads one owner's pods that share a node. The cost is the number of such pairs.
absl::StatusOr<framework::Plugins> New(const api::RemoveDuplicatesArgs& args);

}  // namespace evenkeel::plugins::duplicates
