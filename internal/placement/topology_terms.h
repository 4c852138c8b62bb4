#pragma once

// The filters and raw scores that count other pods by topology: spread constraints and inter-pod affinity.

#include <vector>

#include "absl/container/inlined_vector.h"
#include "internal/placement/scheduler_config.h"
#include "internal/placement/what_if.h"

namespace evenkeel::placement {

// One incoming pod's terms, with the counts that they read. It follows the what-if cluster's moves, and is valid for
// as long as that cluster's generation lasts.
class TopologyTerms {
 public:
  using Keys = absl::InlinedVector<model::Symbol, 4>;
  using CountsList = absl::InlinedVector<const DomainCounts*, 2>;
  struct SoftSpread {
    const DomainCounts* counts;
    const Domains* all_domains;  // Whatever the constraint's inclusion policies.
    int32_t max_skew;
  };

  TopologyTerms(const WhatIf& what_if, const model::Pod& pod, const SchedulerConfig& config);

  Verdict Check(NodeIndex node) const;
  int64_t AffinityScore(NodeIndex node) const;
  bool has_inter_pod_terms() const {
    return !required_affinity_.empty() || !anti_affinity_.empty() || !others_anti_affinity_.empty() ||
           !weighted_.empty();
  }

  absl::Span<const SoftSpread> soft_spread() const { return soft_spread_; }
  // Whether the spread score leaves the node out for lack of a label.
  bool SpreadIgnores(NodeIndex node) const;

  // Everything above depends on a node only through its node rules' fit, these keys' values and these counts.
  const Keys& keys() const { return keys_; }
  // Those by a key that has a value for each node, such as the hostname.
  const CountsList& per_node_counts() const { return per_node_counts_; }

 private:
  struct HardSpread {
    const DomainCounts* counts;
    const Domains* all_domains;
    int32_t lead_allowed;  // Of the pods already in the domain, over the emptiest.
    bool too_few_domains;  // So that the emptiest counts as empty.
  };
  struct Weighted {
    const DomainCounts* counts;
    int32_t weight;
  };

  void AddSpread(const model::Pod& pod, const SchedulerConfig& config);
  void AddOwnAffinity(const model::Pod& pod);
  void AddOthersAffinity(const model::Pod& pod);
  const DomainCounts* Use(const Tally& tally, const Domains& domains);

  const WhatIf& what_if_;
  absl::InlinedVector<HardSpread, 2> hard_spread_;
  absl::InlinedVector<SoftSpread, 2> soft_spread_;
  bool spread_needs_all_keys_ = true;
  CountsList required_affinity_;
  bool own_partner_ = true;  // Its required affinity selects itself, so the first of its kind needs no partner.
  CountsList anti_affinity_;
  CountsList others_anti_affinity_;
  absl::InlinedVector<Weighted, 2> weighted_;
  Keys keys_;
  CountsList per_node_counts_;
};

}  // namespace evenkeel::placement
