#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/placement/scheduler_config.h"
#include "internal/placement/what_if.h"

namespace evenkeel::placement {

// NodeResourcesFit and BalancedAllocation for every node, kept per shape of demand. After a move only the nodes that it
// touched are scored again.
class ResourceScores {
 public:
  static constexpr int16_t kNoRoom = -1;

  ResourceScores(const WhatIf& what_if, SchedulerConfig config);

  // By position in the scheduler's order. Valid until the next call.
  const std::vector<int16_t>& For(const model::Interned<model::Demand>& demand);

 private:
  struct Table {
    std::vector<int16_t> scores;
    size_t touches_seen = 0;
  };
  int16_t Score(const model::Demand& demand, NodeIndex node) const;

  const WhatIf& what_if_;
  const SchedulerConfig config_;
  std::vector<model::Resources> allocatable_;  // By node, side by side for speed.
  absl::flat_hash_map<model::Interned<model::Demand>, Table> tables_;
};

}  // namespace evenkeel::placement
