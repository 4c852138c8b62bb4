#pragma once

#include <array>
#include <cstdint>

#include "internal/placement/node_set.h"
#include "internal/placement/usage.h"

namespace evenkeel::placement {

// NodeResourcesFit and BalancedAllocation for one block of nodes. The figures lie in columns of doubles, so that
// several nodes are scored at once. That gives the scheduler's whole-number results for nodes with up to 80 TiB of
// memory.
class RoomBlock {
 public:
  using Scores = std::array<int16_t, NodeSet::kBlock>;

  // No pod fits on a node that has not been set.
  void Set(size_t node, const model::Resources& allocatable, const Usage& held);

  // `nodes` has a bit for each. Those of them on which the demand fits, by CPU, memory and pod slots alone.
  uint64_t Fitting(uint64_t nodes, const model::Demand& demand) const;
  // Writes the scores of at least those nodes. A score has a meaning only where the demand fits.
  void Score(uint64_t nodes, const model::Demand& demand, bool most_allocated, Scores& scores) const;

 private:
  using Column = std::array<double, NodeSet::kBlock>;
  struct Resource {
    Column allocatable{};
    Column held{};
    Column held_for_scoring{};
  };

  Resource cpu_;
  Resource memory_;
  Column share_{};  // Of each resource in a node's score: one that it lacks is left out.
  uint64_t with_free_slot_ = 0;
};

}  // namespace evenkeel::placement
