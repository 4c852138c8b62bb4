#pragma once

#include "internal/model/cluster.h"

namespace evenkeel::kube {

// Checks, as GoogleTest expectations, that `cluster` holds testdata/cluster.yaml. One check serves the dump and the
// real API server's protobuf, so the two ways into the model cannot drift apart.
void ExpectSampleCluster(const model::Cluster& cluster);

}  // namespace evenkeel::kube
