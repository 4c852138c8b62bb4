#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "internal/placement/node_classes.h"
#include "internal/placement/node_filters.h"
#include "internal/placement/resource_scores.h"

namespace evenkeel::placement {

struct Prediction {
  // The nodes that the scheduler may choose, in its order; empty if the pod would stay Pending. If `sampled`, these
  // are the winners of some of the samples that it may take (see sample.h).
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
  // After Predict of this pod, whose result is `last`, if all that has changed is that a terminating pod holds room on
  // `node`. `last_room` is the RoomScore from before that. Far quicker, but gives nothing where it cannot be exact.
  std::optional<Prediction> PredictAgain(const model::Pod& pod, const Prediction& last, NodeIndex node,
                                         int16_t last_room);
  int16_t RoomScore(const model::Pod& pod, NodeIndex node);
  // As Predict, in detail, for every node in the scheduler's order.
  std::vector<NodeReport> Report(const model::Pod& pod);
  // Whether the node's resources have room for the pod beside `extra`.
  bool HasRoom(const model::Pod& pod, NodeIndex node, const Usage& extra = {}) const;

 private:
  // Fills feasible_ and scores_.
  void Evaluate(const model::Pod& pod, const TopologyTerms& terms);
  Prediction Choose() const;
  // The resource and image scores, with kNoRoom also where ports or volumes refuse the pod.
  const std::vector<int16_t>& Room(const model::Pod& pod);
  // By position; empty if all are zero.
  const std::vector<int16_t>& ImageScores(const model::List<model::Container>& containers);

  const WhatIf& what_if_;
  const SchedulerConfig config_;
  ResourceScores resources_;
  VolumeFilter volumes_;
  NodeClasses classes_;

  model::List<model::Container> last_containers_;
  std::vector<int16_t> image_scores_;  // For those.

  // Scratch space, kept to spare allocations.
  std::vector<int16_t> room_;
  std::vector<uint32_t> feasible_;  // Positions.
  std::vector<int16_t> scores_;     // Of the feasible nodes.
  size_t feasible_count_ = 0;
  // The pod that those are for, if a terminating pod is nothing to it but the room that it holds.
  const model::Pod* amendable_for_ = nullptr;
};

}  // namespace evenkeel::placement
