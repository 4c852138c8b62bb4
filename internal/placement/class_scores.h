#pragma once

#include <cstdint>
#include <vector>

#include "internal/placement/topology_terms.h"

namespace evenkeel::placement {

// Feasible nodes that score alike but for their room.
struct FeasibleClass {
  NodeIndex example = kNoNode;
  int32_t nodes = 0;
  int32_t score = 0;
};

// Adds the weighted scores that the scheduler normalizes over the feasible nodes: taints, node affinity, inter-pod
// affinity and spread.
void AddNormalizedScores(const NodeTable& nodes, const RulesFit& fits, const TopologyTerms& terms,
                         std::vector<FeasibleClass>& classes);

}  // namespace evenkeel::placement
