#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "internal/placement/what_if.h"

namespace evenkeel::placement {

// ImageLocality for every node. Most images are on a few nodes, and a few, such as sidecars', are on most. So the
// scores for the widespread ones are kept, and the others are patched in.
class ImageScores {
 public:
  explicit ImageScores(const WhatIf& what_if) : what_if_(what_if) {}

  // By position in the scheduler's order, and padded. Valid until the next call.
  std::span<const int16_t> For(const model::List<model::Container>& containers);

 private:
  struct Copies {
    int64_t weight = 0;  // What the image counts for on each node that has it, in bytes.
    absl::Span<const NodeIndex> nodes;
  };
  // The scores for pods with this many containers, from some images.
  struct Sheet {
    size_t containers = 0;
    std::vector<int64_t> weights;
    std::vector<int16_t> scores;
  };

  Copies CopiesOf(const model::Symbol& image);
  void Add(const Copies& copies, int times, Sheet& sheet) const;

  const WhatIf& what_if_;
  absl::flat_hash_map<model::Symbol, Copies> copies_;
  // By the number of containers and the widespread images.
  absl::flat_hash_map<std::pair<size_t, std::vector<model::Symbol>>, Sheet> sheets_;

  model::List<model::Container> containers_;  // Of the last call.
  Sheet* sheet_ = nullptr;
  absl::InlinedVector<Copies, 4> patches_;
};

}  // namespace evenkeel::placement
