#pragma once

// Judges a cluster from its blueprint alone, so that neither program marks its own work.

#include <string>

#include "absl/container/flat_hash_map.h"
#include "e2e/bench/blueprint.h"

namespace evenkeel::bench {

struct Imbalance {
  int zone_excess = 0;  // Pods that must leave their zone for every zone constraint to hold.
  int duplicates = 0;   // Pods beyond their workload's even share of a node.
  int misplaced = 0;    // Pods against a taint, their node affinity or their own anti-affinity.
  int idle_nodes = 0;   // Under 20% in all of CPU, memory and pods.
  int busy_nodes = 0;   // Over 50% in one of them.

  std::string ToString() const;
};

Imbalance Measure(const Blueprint& blueprint);

// No fewer moves can bring the spread constraints of `before` as close to holding as those of `after` are.
int FewestSpreadMoves(const Blueprint& before, const Blueprint& after);

// A blueprint whose pods and nodes are found by name.
class Rearrangement {
 public:
  explicit Rearrangement(Blueprint blueprint);

  // An empty node leaves the pod nowhere. A pod that is no replica, such as a failed one, changes nothing.
  void Move(absl::string_view pod, absl::string_view node);
  // Takes every pod away, for Add to put back where it now is.
  void Clear();
  void Add(absl::string_view pod, absl::string_view node);

  const Blueprint& blueprint() const { return blueprint_; }

 private:
  WorkloadPlan& WorkloadOf(absl::string_view pod);

  Blueprint blueprint_;
  absl::flat_hash_map<std::string, int> nodes_;
  absl::flat_hash_map<std::string, size_t> workloads_;  // By their ReplicaSet's name.
};

}  // namespace evenkeel::bench
