#pragma once

#include <optional>
#include <string>
#include <vector>

#include "internal/model/cluster.h"

namespace evenkeel::model {

// A pod's top controller: the unit of budgets and back-offs. A bare pod is a workload of its own.
struct Workload {
  Symbol ns;
  Symbol kind;
  Symbol name;
  Uid uid;

  // "default/Deployment/web"
  std::string ToString() const;
  EVENKEEL_INTERNABLE(Workload, uid)
};

Workload WorkloadOf(const Cluster& cluster, const Pod& pod);

// Null for a bare pod, and for one whose owner is of another kind or is gone.
const Controller* ControllerOf(const Cluster& cluster, const Pod& pod);

// The direct owners that make up the workload of an owned pod, such as a Deployment's ReplicaSets.
std::vector<const Replicas*> MembersOf(const Cluster& cluster, const Pod& pod);

// Whether the pod's workload is changing versions. A paused canary is.
bool InRollout(const Cluster& cluster, const Pod& pod);

// The pod that the owner would make in this one's stead, not yet bound: the template, with what admission is seen to
// add. Without a known template it is the pod's own spec.
Pod ReplacementFor(const Cluster& cluster, const Pod& pod);

}  // namespace evenkeel::model
