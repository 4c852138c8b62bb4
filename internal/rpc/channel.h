#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace evenkeel::api {
class RemoteArgs;
}

namespace evenkeel::plugin::v1alpha1 {
class ProposeRequest;
class ProposeResponse;
class VetoRequest;
class VetoResponse;
}  // namespace evenkeel::plugin::v1alpha1

namespace evenkeel::rpc {

namespace wire = plugin::v1alpha1;

// A connection to one plugin service. Calls block until they end, time out or `stop` is requested.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual absl::Status Call(const wire::VetoRequest& request, wire::VetoResponse& response, absl::Duration timeout,
                            const std::stop_token& stop) = 0;
  virtual absl::Status Call(const wire::ProposeRequest& request, wire::ProposeResponse& response,
                            absl::Duration timeout, const std::stop_token& stop) = 0;
};

// Called from any thread.
using Dialer = std::function<absl::StatusOr<std::unique_ptr<Channel>>(const api::RemoteArgs&)>;

// Reads the TLS files at once, and connects on the first call.
absl::StatusOr<std::unique_ptr<Channel>> DialGrpc(const api::RemoteArgs& args);

}  // namespace evenkeel::rpc
