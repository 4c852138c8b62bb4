#pragma once

#include <array>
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

  // One round of splitting: nodes of one class that are given one value leave it together.
  class Splitter {
   public:
    void Split(Partition& partition, uint32_t position, uint64_t value);

   private:
    using Key = std::pair<uint32_t, uint64_t>;
    // Thousands of nodes go to a few classes, and this spares hashing for each.
    struct Recent {
      Key key{UINT32_MAX, 0};
      uint32_t new_class = 0;
    };

    absl::flat_hash_map<Key, uint32_t> splits_;
    std::array<Recent, 64> recent_;
  };

  // What `current_` was made for.
  struct Subject {
    model::Interned<model::NodeRules> rules;
    std::vector<model::Symbol> keys;
    std::vector<const DomainCounts*> per_node_counts;
    size_t trims = SIZE_MAX;
    bool operator==(const Subject&) const = default;
  };

  static void Assign(Partition& partition, uint32_t position, uint32_t node_class);
  void SplitAll(const Partition& base);
  void SplitTouched(const Partition& base);
  const Partition& Base(const model::Interned<model::NodeRules>& rules, const std::vector<model::Symbol>& keys);

  const WhatIf& what_if_;
  absl::flat_hash_map<std::pair<model::Interned<model::NodeRules>, std::vector<model::Symbol>>, Partition> bases_;
  Partition current_;
  Subject subject_;
  std::vector<Splitter> splitters_;  // One for each of its counts.
  size_t touches_seen_ = 0;
};

}  // namespace evenkeel::placement
