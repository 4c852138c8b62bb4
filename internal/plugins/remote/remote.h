#pragma once

#include "absl/status/statusor.h"
#include "internal/framework/plugin.h"

namespace evenkeel::api {
class RemoteArgs;
}

namespace evenkeel::plugins::remote {

// Moves the pods that a gRPC service has proposed. internal/rpc makes the calls, and has the whole of the Veto role.
absl::StatusOr<framework::Plugins> New(const api::RemoteArgs& args);

}  // namespace evenkeel::plugins::remote
