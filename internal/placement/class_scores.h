#pragma once

#include <cstdint>
#include <vector>

#include "internal/placement/node_set.h"
#include "internal/placement/topology_terms.h"

namespace evenkeel::placement {

// Feasible nodes that score alike but for their room.
struct FeasibleClass {
  NodeIndex example = kNoNode;
  const NodeSet* members = nullptr;  // With room or without.
  int32_t score = 0;
};

struct FeasibleNodes {
  const NodeSet& members;
  size_t count;
  size_t sample_size;
};

// Adds the weighted scores that the scheduler normalizes over the feasible nodes: taints, node affinity, inter-pod
// affinity and spread.
void AddNormalizedScores(const RulesFit& fits, const TopologyTerms& terms, const FeasibleNodes& feasible,
                         std::vector<FeasibleClass>& classes);

}  // namespace evenkeel::placement
