#pragma once

#include <memory>

#include "e2e/bench/manifests.h"
#include "e2e/harness/control_plane.h"

namespace evenkeel::bench {

// A real control plane that holds the blueprint's cluster. Without `scheduling` it is etcd and the API server alone,
// so evicted pods are not replaced.
std::unique_ptr<e2e::ControlPlane> Stage(const Blueprint& blueprint, Detail detail, bool scheduling = false);

}  // namespace evenkeel::bench
