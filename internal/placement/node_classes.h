#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/placement/topology_terms.h"

namespace evenkeel::placement {

// Groups the nodes that one pod cannot tell apart but by their room and images. Thousands of nodes usually fall into a
// dozen classes, so the costly filters and scores run once a class. Classes start from a cached partition by node rules
// and zones, and the few nodes that hold related pods are then split off.
class NodeClasses {
 public:
  struct Class {
    int32_t nodes = 0;     // May be none.
    uint32_t example = 0;  // The position of one of them.
  };

  explicit NodeClasses(const WhatIf& what_if) : what_if_(what_if) {}

  void Classify(const model::Pod& pod, const TopologyTerms& terms);

  // By position in the scheduler's order.
  const std::vector<uint32_t>& of_position() const { return current_.of_position; }
  const std::vector<Class>& classes() const { return current_.classes; }

 private:
  struct Partition {
    std::vector<uint32_t> of_position;
    std::vector<Class> classes;
  };
  class Splitter;

  const Partition& Base(const model::Interned<model::NodeRules>& rules, const std::vector<model::Symbol>& keys);

  const WhatIf& what_if_;
  absl::flat_hash_map<std::pair<model::Interned<model::NodeRules>, std::vector<model::Symbol>>, Partition> bases_;
  Partition current_;
};

}  // namespace evenkeel::placement
