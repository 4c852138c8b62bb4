#pragma once

#include <cstdint>

#include "internal/framework/plugin.h"
#include "internal/placement/what_if.h"

namespace evenkeel::plugins::topology_spread {

// One spread constraint, as it applies in one namespace to one set of nodes.
struct Rule {
  model::Symbol ns;
  model::SpreadConstraint constraint;
  placement::DomainScope scope;
  EVENKEEL_INTERNABLE(Rule, ns, constraint, scope)
};

// A rule's live counts, and their cost: over every pair of domains, by how much their difference exceeds maxSkew.
// Unlike max minus min, that falls with every useful move, even while some domain that cannot be filled stays empty.
// Valid until the next Mover::Yield.
class Skew {
 public:
  Skew(const placement::WhatIf& cluster, const Rule& rule);

  const placement::DomainCounts& counts() const { return *counts_; }
  bool hard() const { return hard_; }
  int32_t max_skew() const { return max_skew_; }
  int32_t CountAt(model::NodeIndex node) const { return counts_->At(node).staying; }
  int32_t fewest() const { return missing_domains_ > 0 ? 0 : counts_->fewest_staying(); }
  bool Overfull(model::NodeIndex node) const { return CountAt(node) - fewest() > max_skew_; }
  bool Violated() const { return counts_->most_staying() - fewest() > max_skew_; }

  framework::Cost Total() const;
  // What one more pod adds to the cost on a node whose domain holds `count`.
  framework::Cost Marginal(model::NodeIndex node, int32_t count) const;
  // No plan meets the rule with fewer.
  int32_t FewestMoves() const;

 private:
  const placement::DomainCounts* counts_;
  int32_t max_skew_;
  int32_t missing_domains_;  // Below minDomains. They count as empty ones.
  bool hard_;
  framework::Cost weight_;
};

}  // namespace evenkeel::plugins::topology_spread
