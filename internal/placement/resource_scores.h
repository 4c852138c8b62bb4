#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/placement/node_set.h"
#include "internal/placement/scheduler_config.h"
#include "internal/placement/what_if.h"

namespace evenkeel::placement {

// NodeResourcesFit and BalancedAllocation for every node, kept per shape of demand. A node is scored when its block is
// asked for, and again only once a move has touched it.
class ResourceScores {
 public:
  ResourceScores(const WhatIf& what_if, SchedulerConfig config);

  bool Fits(const model::Demand& demand, NodeIndex node) const;
  // Has a meaning only if it fits.
  int16_t Score(const model::Demand& demand, NodeIndex node) const;

  // Catches up with the what-if cluster for this demand, and returns the nodes that have room for it.
  const NodeSet& Select(const model::Interned<model::Demand>& demand);
  // The scores of one block of positions, for the selected demand. No move may have been made since.
  std::span<const int16_t> Block(size_t block);

 private:
  struct Table {
    NodeSet fits;
    NodeSet unscored;
    std::vector<int16_t> scores;
    Journal::Version seen = 0;
  };
  using Tables = absl::flat_hash_map<model::Interned<model::Demand>, Table>;

  const WhatIf& what_if_;
  const SchedulerConfig config_;
  std::vector<model::Resources> allocatable_;  // By node, side by side for speed.
  Tables tables_;
  Tables::value_type* selected_ = nullptr;
};

}  // namespace evenkeel::placement
