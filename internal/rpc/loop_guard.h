#pragma once

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"
#include "internal/model/cluster.h"

namespace evenkeel::rpc {

// Keeps proposals from moving the replacements of pods that they have moved. A proposal has no cost that each move must
// lower, so nothing else would stop a service that names every pod that it sees.
//
// Once a proposal has moved a pod, the workload's later pods are held until no service has named one for kFirstHold.
// That time doubles whenever such a later pod does move.
class LoopGuard {
 public:
  static constexpr absl::Duration kFirstHold = absl::Minutes(10);

  // Notes that the pod is about to be evicted for a proposal.
  void NoteMove(const model::Cluster& cluster, const model::Pod& pod, absl::Time now);
  // Notes that a service names the pod. Returns how long services must now leave it unnamed; zero if it may move.
  absl::Duration Hold(const model::Cluster& cluster, const model::Pod& pod, absl::Time now);
  // Forgets the workloads that have long been left alone.
  void Prune(absl::Time now);

 private:
  struct History {
    absl::flat_hash_set<model::Uid> originals;               // Its pods before the move.
    absl::flat_hash_map<model::Symbol, model::Uid> victims;  // By name.
    absl::Duration hold;
    absl::Time last_named;
  };
  absl::flat_hash_map<model::Uid, History> workloads_;
};

}  // namespace evenkeel::rpc
