#pragma once

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "internal/budget/ledger.h"
#include "internal/budget/limits.h"
#include "internal/model/pod.h"

namespace evenkeel::budget {

// One policy's perNode, perNamespace and total, and its plugins' own limits, over the period that ends now.
class SlidingLimits {
 public:
  SlidingLimits(absl::string_view policy, const Limits& limits, const Ledger& ledger, absl::Time now);

  // The limit that one more eviction of this pod would pass, if any.
  std::optional<Refusal> Check(const model::Pod& pod, const std::string& plugin,
                               std::optional<int32_t> plugin_node_limit) const;
  // `evictions` is negative to take one back.
  void Count(const model::Pod& pod, const std::string& plugin, int evictions);

 private:
  struct Counter {
    int32_t evictions = 0;
    absl::Time oldest = absl::InfiniteFuture();  // Of those already made.
  };
  void Add(const RecentEviction& eviction);

  const Limits& limits_;
  Counter total_;
  absl::flat_hash_map<model::Symbol, Counter> by_namespace_;
  absl::flat_hash_map<model::Symbol, Counter> by_node_;
  absl::flat_hash_map<std::string, absl::flat_hash_map<model::Symbol, Counter>> by_plugin_and_node_;
};

}  // namespace evenkeel::budget
