#pragma once

#include <string>

#include "absl/status/status.h"
#include "internal/kube/proto/client.pb.h"

namespace evenkeel::kube {

// Reads one kubeconfig, in YAML or JSON. Errors give the line or the field, and never a value, which may be a secret.
absl::Status ParseKubeconfig(const std::string& text, wire::Kubeconfig& kubeconfig);

}  // namespace evenkeel::kube
