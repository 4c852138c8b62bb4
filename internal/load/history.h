#pragma once

#include "absl/container/inlined_vector.h"
#include "internal/load/source.h"

namespace evenkeel::load {

// The last three measurements of each node. Not thread-safe.
class History {
 public:
  static constexpr size_t kSamples = 3;

  // A node that `readings` lacks starts again. A measurement that we already have counts once, however often it is
  // served.
  void Add(const absl::flat_hash_map<model::Symbol, Reading>& readings);
  // Drops the node's measurements, and refuses any that were taken before `now`.
  void Forget(const model::Symbol& node, absl::Time now);

  // Of the nodes that have all three.
  absl::flat_hash_map<model::Symbol, framework::LoadRange> Ranges() const;

 private:
  absl::flat_hash_map<model::Symbol, absl::InlinedVector<Reading, kSamples>> readings_;
  absl::flat_hash_map<model::Symbol, absl::Time> forgotten_;
};

}  // namespace evenkeel::load
