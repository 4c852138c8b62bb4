#include "internal/plugins/builtin.h"

#include "internal/plugins/duplicates/duplicates.h"
#include "internal/plugins/failed_pods/failed_pods.h"
#include "internal/plugins/high_node_utilization/high_node_utilization.h"
#include "internal/plugins/low_node_utilization/low_node_utilization.h"
#include "internal/plugins/node_affinity/node_affinity.h"
#include "internal/plugins/node_taints/node_taints.h"
#include "internal/plugins/pod_affinity/pod_affinity.h"
#include "internal/plugins/pod_life_time/pod_life_time.h"
#include "internal/plugins/remote/remote.h"
#include "internal/plugins/too_many_restarts/too_many_restarts.h"
#include "internal/plugins/topology_spread/topology_spread.h"

namespace evenkeel::plugins {

absl::Status RegisterBuiltins(framework::Registry& registry) {
  absl::Status status;
  status.Update(registry.Add(&duplicates::New));
  status.Update(registry.Add(&failed_pods::New));
  status.Update(registry.Add(&high_node_utilization::New));
  status.Update(registry.Add(&low_node_utilization::New));
  status.Update(registry.Add(&node_affinity::New));
  status.Update(registry.Add(&node_taints::New));
  status.Update(registry.Add(&pod_affinity::New));
  status.Update(registry.Add(&pod_life_time::New));
  status.Update(registry.Add(&remote::New));
  status.Update(registry.Add(&too_many_restarts::New));
  status.Update(registry.Add(&topology_spread::New));
  return status;
}

}  // namespace evenkeel::plugins
