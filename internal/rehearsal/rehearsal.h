#pragma once

// Edits a copy of a cluster as an outage or a recovery would, for `plan` to work on.

#include "internal/model/cluster.h"
#include "internal/placement/scheduler_config.h"

namespace evenkeel::rehearsal {

struct Outcome {
  int nodes = 0;
  int pods = 0;      // The live pods that an outage hits.
  int replaced = 0;  // The Pending replacements that were made.
};

// As of `since`, the nodes are not Ready and tainted unreachable. Their pods are stuck terminating, and have Pending
// replacements unless their controller waits for them to be gone. DaemonSet and static pods stay, not Ready.
Outcome FailNodes(model::Cluster& cluster, const model::Selector& nodes, absl::Time since);

// As of `since`, the nodes are Ready and without an outage's taints. Those that were down finish their terminating pods
// and run the rest again.
Outcome RecoverNodes(model::Cluster& cluster, const model::Selector& nodes, absl::Time since);

// Binds the Pending pods that the scheduler has a place for, Ready as of `since`. Returns how many.
int StartPendingPods(model::Cluster& cluster, const placement::SchedulerConfig& config, absl::Time since);

}  // namespace evenkeel::rehearsal
