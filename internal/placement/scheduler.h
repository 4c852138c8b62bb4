#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "internal/placement/class_scores.h"
#include "internal/placement/image_scores.h"
#include "internal/placement/node_classes.h"
#include "internal/placement/node_filters.h"
#include "internal/placement/ranking.h"
#include "internal/placement/resource_scores.h"

namespace evenkeel::placement {

struct Prediction {
  // The nodes that the scheduler may choose, in its order; empty if the pod would stay Pending. If `sampled`, these
  // are the winners of some of the samples that it may take (see ranking.h).
  std::vector<NodeIndex> landings;
  int32_t feasible = 0;
  bool sampled = false;
};

struct NodeReport {
  NodeIndex node = kNoNode;
  Verdict verdict;
  int32_t score = 0;  // If the verdict is ok.
};

// A model of kube-scheduler's default filters and scores, on a what-if cluster.
class Scheduler {
 public:
  Scheduler(const WhatIf& what_if, const SchedulerConfig& config);

  // Where a pod that is not in the what-if cluster would go.
  Prediction Predict(const model::Pod& pod);
  // The same, but it may stop at a landing that is `decisive`, and then lists that one and only some of the others.
  Prediction PredictUntil(const model::Pod& pod, absl::FunctionRef<bool(NodeIndex)> decisive);
  // After Predict of this pod, whose result is `last`, if all that has changed is that a terminating pod holds room on
  // `node`. `last_room` is the RoomScore from before that. Far quicker, but gives nothing where it cannot be exact.
  std::optional<Prediction> PredictAgain(const model::Pod& pod, const Prediction& last, NodeIndex node,
                                         int16_t last_room);
  // kRefused if the pod does not fit.
  int16_t RoomScore(const model::Pod& pod, NodeIndex node);
  // As Predict, in detail, for every node in the scheduler's order.
  std::vector<NodeReport> Report(const model::Pod& pod);
  // Whether the node's resources have room for the pod beside `extra`.
  bool HasRoom(const model::Pod& pod, NodeIndex node, const Usage& extra = {}) const;

 private:
  // Valid until the next call.
  const TopologyTerms& TermsOf(const model::Pod& pod);
  // Fills feasible_ and ranking_.
  void Evaluate(const model::Pod& pod, const TopologyTerms& terms);
  Prediction Choose(absl::FunctionRef<bool(NodeIndex)> decisive);
  // Refuses nodes for their ports and volumes too.
  const NodeSet& NodesWithRoom(const model::Pod& pod);

  const WhatIf& what_if_;
  const SchedulerConfig config_;
  ResourceScores resources_;
  ImageScores images_;
  VolumeFilter volumes_;
  NodeClasses classes_;
  model::ByCohort<std::unique_ptr<TopologyTerms>> terms_;
  size_t terms_generation_ = 0;

  // Of the last prediction.
  NodeSet with_room_;
  std::vector<FeasibleClass> feasible_classes_;
  NodeSet feasible_;
  Ranking ranking_;
  // The pod that those are for, if a terminating pod is nothing to it but the room that it holds.
  const model::Pod* amendable_for_ = nullptr;
};

}  // namespace evenkeel::placement
