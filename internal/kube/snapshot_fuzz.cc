#include <cstdint>
#include <cstdlib>

#include "internal/kube/snapshot.h"

// Whatever a dump holds, the cluster's indexes agree on its pods.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace model = evenkeel::model;
  const auto snapshot = evenkeel::kube::ParseSnapshot({reinterpret_cast<const char*>(data), size});
  if (!snapshot.ok()) return 0;
  const model::Cluster& cluster = snapshot->cluster;
  size_t indexed = cluster.PodsOn(model::kNoNode).size();
  for (model::NodeIndex node = 0; node < cluster.node_slots(); ++node) indexed += cluster.PodsOn(node).size();
  if (indexed != cluster.pod_count()) std::abort();
  return 0;
}
