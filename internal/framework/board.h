#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "internal/framework/seat.h"
#include "internal/placement/pending.h"

namespace evenkeel::framework {

// What the placement model says of a move that is good.
struct Forecast {
  Expectation expectation = Expectation::kRemoved;
  model::Pod replacement;  // Unless kRemoved or kAnyFate.
  std::vector<model::NodeIndex> landings;
  model::NodeIndex to = model::kNoNode;

  // Whether another pod that takes the room on one of them could leave this one without a good place.
  bool few_landings() const { return !landings.empty() && landings.size() <= 8; }
};

// A what-if cluster with our open moves and the scheduler's queue played out on it, and each stage's view of it.
class Board {
 public:
  // `victims` is what becomes of evicted pods: kLeaving for moves side by side, kAbsent for one after the other.
  Board(const PassInput& input, absl::Span<const Seat> seats, placement::Presence victims);

  placement::WhatIf& what_if() { return what_if_; }
  placement::Scheduler& scheduler(const Policy& policy);
  Inspection& inspection(size_t seat) { return *inspections_[seat]; }

  // Whether the stage's move of this pod is good wherever the replacement may land, both while the pod is terminating
  // and once it is gone. Leaves the board as it was. A refusal lists what other nodes say only if `in_detail`.
  std::variant<Forecast, budget::Refusal> Foresee(size_t seat, const model::Pod& pod, bool in_detail);
  // Makes the move. Returns the placed replacement, if there is one.
  const model::Pod* Apply(size_t seat, const model::Pod& pod, const Forecast& forecast);

  // Whether the stage thinks that the replacement, which is in the cluster, is better off than on `from`.
  bool Gained(size_t seat, const model::Pod& replacement, model::NodeIndex from);
  // What each node says to the pod's replacement once the pod is gone, and where it may land.
  std::pair<std::vector<placement::NodeReport>, placement::Prediction> Report(const Policy& policy,
                                                                              const model::Pod& pod);

  // The replacements of open moves that the scheduler has yet to place.
  struct Unbound {
    model::Uid workload_uid;
    const model::Pod* likeness = nullptr;
    model::NodeIndex predicted = model::kNoNode;
  };
  const std::vector<Unbound>& unbound() const { return unbound_; }

 private:
  class Trial;

  void PlayOpenMoves();
  void RecallReceivers();
  void Inspect();
  model::Pod ReplacementOf(const model::Pod& pod);

  const PassInput& input_;
  const absl::Span<const Seat> seats_;
  const placement::Presence victims_;
  placement::WhatIf what_if_;
  absl::node_hash_map<placement::SchedulerConfig, placement::Scheduler> schedulers_;
  std::optional<placement::PendingPods> pending_;
  std::vector<std::unique_ptr<Inspection>> inspections_;
  std::vector<Unbound> unbound_;
  std::vector<std::vector<bool>> receivers_;  // By seat. A rollback leaves them.
  // The labels and spec of replacements, by victim.
  model::ByCohort<std::pair<model::Labels, model::Interned<model::PodSpec>>> templates_;
};

}  // namespace evenkeel::framework
