#include "internal/plugins/topology_spread/skew.h"

#include <algorithm>

namespace evenkeel::plugins::topology_spread {

using framework::Cost;

Skew::Skew(const placement::WhatIf& cluster, const Rule& rule)
    : counts_(&cluster.Matching(rule.ns, rule.constraint.selector).By(cluster.nodes().DomainsOf(rule.scope))),
      max_skew_(std::max(rule.constraint.max_skew, 1)),
      missing_domains_(rule.constraint.hard && rule.constraint.min_domains > counts_->domains().size() ? 1 : 0),
      hard_(rule.constraint.hard) {
  // Hard rules outrank soft ones, and zones or racks outrank single nodes: no gain in a lower rank pays for a loss.
  constexpr int kRankBits = 18;
  const int rank = hard_ ? 2 : rule.constraint.topology_key == model::kHostnameLabel ? 0 : 1;
  weight_ = Cost{1} << (kRankBits * rank);
}

Cost Skew::Total() const {
  Cost total = 0;
  for (const auto& [high, high_domains] : counts_->histogram()) {
    total += Cost{missing_domains_} * high_domains * std::max(0, high - max_skew_);
    for (const auto& [low, low_domains] : counts_->histogram()) {
      total += Cost{high_domains} * low_domains * std::max<Cost>(0, Cost{high} - low - max_skew_);
    }
  }
  return total * weight_;
}

Cost Skew::Marginal(model::NodeIndex node, int32_t count) const {
  if (counts_->domains().Of(node) == placement::kNoDomain) return 0;
  Cost pairs = count >= max_skew_ ? missing_domains_ : 0;
  for (const auto& [other, domains] : counts_->histogram()) {
    if (count - other >= max_skew_) pairs += domains;
    if (other - count > max_skew_) pairs -= domains;
  }
  return pairs * weight_;
}

int32_t Skew::FewestMoves() const {
  if (!Violated()) return 0;
  int64_t pods = 0;
  for (const auto& [count, domains] : counts_->histogram()) pods += int64_t{count} * domains;
  // Every domain must end between some floor and maxSkew above it, and the mean lies in that band.
  const int64_t mean = missing_domains_ > 0 ? 0 : pods / counts_->domains().size();
  int64_t fewest_moves = pods;
  for (int64_t floor = std::max<int64_t>(0, mean - max_skew_); floor <= mean; ++floor) {
    int64_t above = 0;
    int64_t below = 0;
    for (const auto& [count, domains] : counts_->histogram()) {
      above += domains * std::max<int64_t>(0, count - floor - max_skew_);
      below += domains * std::max<int64_t>(0, floor - count);
    }
    fewest_moves = std::min(fewest_moves, std::max(above, below));
  }
  return static_cast<int32_t>(fewest_moves);
}

}  // namespace evenkeel::plugins::topology_spread
