#pragma once

#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "internal/placement/partition.h"
#include "internal/placement/topology_terms.h"

namespace evenkeel::placement {

// Groups the nodes that one pod cannot tell apart but by their room and images. Thousands of nodes usually fall into a
// dozen classes, so the costly filters and scores run once a class. Classes start from a cached partition by node rules
// and zones, and the few nodes that hold related pods are then split off.
class NodeClasses {
 public:
  explicit NodeClasses(const WhatIf& what_if) : what_if_(what_if) {}

  // Valid until the next call.
  const Partition& Classify(const model::Pod& pod, const TopologyTerms& terms);

 private:
  using Base = std::pair<model::Interned<model::NodeRules>, TopologyTerms::Keys>;

  Partition& PartitionFor(const Base& base);
  void SplitAll();
  void SplitAgain(NodeIndex node);

  const WhatIf& what_if_;
  absl::flat_hash_map<Base, Partition> partitions_;
  size_t partition_bytes_ = 0;

  // The last call's result, and what it was made for.
  Partition* current_ = nullptr;
  Base base_;
  TopologyTerms::CountsList per_node_counts_;
  size_t generation_ = 0;
  Journal::Version seen_ = 0;
};

}  // namespace evenkeel::placement
