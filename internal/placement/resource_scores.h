#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/placement/room_block.h"
#include "internal/placement/scheduler_config.h"
#include "internal/placement/what_if.h"

namespace evenkeel::placement {

// NodeResourcesFit and BalancedAllocation for every node, kept per shape of demand. A node is scored when its block is
// asked for, and again only once a move has touched it.
class ResourceScores {
 public:
  ResourceScores(const WhatIf& what_if, SchedulerConfig config);

  // Nothing if it does not fit.
  std::optional<int16_t> Score(const model::Demand& demand, NodeIndex node);

  // Catches up with the what-if cluster for this demand, and returns the nodes that have room for it.
  const NodeSet& Select(const model::Interned<model::Demand>& demand);
  // The scores of one block of positions, for the selected demand. No move may have been made since.
  std::span<const int16_t> Block(size_t block);

 private:
  struct Table {
    NodeSet fits;
    NodeSet unscored;
    std::vector<RoomBlock::Scores> scores;
    Journal::Version seen = 0;
    bool reused = false;  // After another demand, and since tables were last dropped.
  };
  using Tables = absl::flat_hash_map<model::Interned<model::Demand>, Table>;

  void CopyRoom(NodeIndex node);
  void CatchUpRooms();
  void MakeRoomForTable();
  uint64_t Fitting(size_t block, uint64_t nodes, const model::Demand& demand) const;

  const WhatIf& what_if_;
  const SchedulerConfig config_;
  std::vector<model::Resources> allocatable_;  // By node, side by side for speed.
  std::vector<RoomBlock> rooms_;               // Filled on first use.
  Journal::Version rooms_seen_ = 0;
  NodeSet changed_;  // Empty between calls.
  Tables tables_;
  Tables::value_type* selected_ = nullptr;
};

}  // namespace evenkeel::placement
