#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/placement/node_table.h"

namespace evenkeel::placement {

struct Count {
  int32_t staying = 0;
  int32_t leaving = 0;  // Terminating pods count for inter-pod terms, but not for spread.

  int32_t present() const { return staying + leaving; }
};

using CountsByNode = absl::flat_hash_map<NodeIndex, Count>;

// Some pods, counted by topology domain.
class DomainCounts {
 public:
  DomainCounts(const Domains& domains, const CountsByNode& by_node);

  void Add(NodeIndex node, Count change);

  const Domains& domains() const { return domains_; }
  // In the node's domain; zero if it is in none.
  Count At(NodeIndex node) const;
  // Only the domains that hold some.
  const absl::flat_hash_map<DomainId, Count>& occupied() const { return occupied_; }
  // How many domains have each number of staying pods, fewest pods first. Empty domains are in it.
  const std::vector<std::pair<int32_t, int32_t>>& histogram() const { return histogram_; }
  int32_t fewest_staying() const { return histogram_.empty() ? 0 : histogram_.front().first; }
  int32_t most_staying() const { return histogram_.empty() ? 0 : histogram_.back().first; }

 private:
  void AddToHistogram(int32_t pods, int32_t domains);

  const Domains& domains_;
  absl::flat_hash_map<DomainId, Count> occupied_;
  std::vector<std::pair<int32_t, int32_t>> histogram_;
};

// Some pods, counted by node. The what-if cluster keeps it current as they move.
class Tally {
 public:
  void Reserve(size_t more_nodes) { occupied_.reserve(occupied_.size() + more_nodes); }
  void Add(NodeIndex node, Count change);

  Count At(NodeIndex node) const;
  int32_t staying() const { return staying_; }
  const CountsByNode& occupied() const { return occupied_; }
  const DomainCounts& By(const Domains& domains) const;

 private:
  CountsByNode occupied_;
  int32_t staying_ = 0;
  mutable std::vector<std::unique_ptr<DomainCounts>> by_domain_;
};

}  // namespace evenkeel::placement
