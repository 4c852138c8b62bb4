#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "internal/placement/node_set.h"

namespace evenkeel::placement {

// Nodes in classes, by position in the scheduler's order. Nodes can be split off their first class, and put back.
class Partition {
 public:
  struct Class {
    NodeSet members;
    int32_t size = 0;
    // The classes that have been split off this one, by the value that did it.
    absl::InlinedVector<std::pair<uint64_t, uint32_t>, 3> offshoots;
  };

  explicit Partition(std::vector<uint32_t> first_classes);

  // Some may be empty.
  std::span<const Class> classes() const { return {classes_.data(), in_use_}; }
  size_t bytes() const;

  // Nodes of one class that are given one value leave it together.
  void Split(uint32_t position, uint64_t value);
  void PutBack(uint32_t position) { Assign(position, first_classes_[position]); }
  void PutAllBack();

 private:
  void Assign(uint32_t position, uint32_t node_class);

  std::vector<uint32_t> first_classes_;
  std::vector<uint32_t> of_position_;
  std::vector<Class> classes_;  // Those beyond `in_use_` are empty, and kept to spare allocations.
  size_t first_count_ = 0;
  size_t in_use_ = 0;
  std::vector<uint32_t> split_off_;  // Positions.
};

}  // namespace evenkeel::placement
