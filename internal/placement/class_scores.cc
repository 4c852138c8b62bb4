#include "internal/placement/class_scores.h"

#include <algorithm>
#include <cmath>

namespace evenkeel::placement {
namespace {

constexpr int kTaintWeight = 3;
constexpr int kNodeAffinityWeight = 2;
constexpr int kPodAffinityWeight = 2;
constexpr int kSpreadWeight = 2;

using Classes = std::vector<FeasibleClass>;

void AddRuleScores(const RulesFit& fits, Classes& classes) {
  int most_taints = 0;
  int best_preference = 0;
  for (const FeasibleClass& group : classes) {
    most_taints = std::max<int>(most_taints, fits.of_node[group.example].soft_taints);
    best_preference = std::max<int>(best_preference, fits.of_node[group.example].preference);
  }
  for (FeasibleClass& group : classes) {
    const NodeFit& fit = fits.of_node[group.example];
    group.score += kTaintWeight * (most_taints == 0 ? 100 : 100 - 100 * fit.soft_taints / most_taints);
    if (best_preference > 0) group.score += kNodeAffinityWeight * (100 * fit.preference / best_preference);
  }
}

void AddPodAffinityScores(const TopologyTerms& terms, Classes& classes) {
  absl::InlinedVector<int64_t, 32> raw;
  for (const FeasibleClass& group : classes) raw.push_back(terms.AffinityScore(group.example));
  const auto [lowest, highest] = std::ranges::minmax(raw);
  if (lowest == highest) return;
  for (size_t i = 0; i < classes.size(); ++i) {
    const double share = static_cast<double>(raw[i] - lowest) / static_cast<double>(highest - lowest);
    classes[i].score += kPodAffinityWeight * static_cast<int32_t>(100 * share);
  }
}

// A constraint weighs more the more domains the scored nodes span.
double SpreadWeight(const TopologyTerms& terms, const Domains& domains, const Classes& classes,
                    const FeasibleNodes& feasible) {
  const bool by_hostname = domains.key == model::kHostnameLabel;
  const bool per_node = by_hostname || domains.per_node();
  absl::InlinedVector<DomainId, 32> shared;
  // Counting a class's nodes is slow, so we start from all of them and take away the exceptions.
  size_t count = per_node ? feasible.count : 0;
  for (const FeasibleClass& group : classes) {
    const bool ignored = terms.SpreadIgnores(group.example);
    const DomainId domain = domains.Of(group.example);
    if (!ignored && (by_hostname || (per_node && domain != kNoDomain))) continue;
    if (per_node) count -= group.members->CountShared(feasible.members);
    if (!ignored) shared.push_back(domain);  // The nodes without the label count as one domain.
  }
  std::ranges::sort(shared);
  count += std::unique(shared.begin(), shared.end()) - shared.begin();
  return std::log(static_cast<double>(std::min(count, feasible.sample_size) + 2));
}

void AddSpreadScores(const TopologyTerms& terms, const FeasibleNodes& feasible, Classes& classes) {
  if (terms.soft_spread().empty()) return;
  absl::InlinedVector<double, 32> sums(classes.size());
  for (const TopologyTerms::SoftSpread& spread : terms.soft_spread()) {
    const double weight = SpreadWeight(terms, *spread.all_domains, classes, feasible);
    for (size_t i = 0; i < classes.size(); ++i) {
      const NodeIndex node = classes[i].example;
      if (spread.all_domains->Of(node) == kNoDomain) continue;
      sums[i] += spread.counts->At(node).staying * weight + (spread.max_skew - 1);
    }
  }

  constexpr int64_t kIgnored = -1;
  absl::InlinedVector<int64_t, 32> raw(classes.size(), kIgnored);
  int64_t lowest = INT64_MAX;
  int64_t highest = 0;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (terms.SpreadIgnores(classes[i].example)) continue;
    raw[i] = std::llround(sums[i]);
    lowest = std::min(lowest, raw[i]);
    highest = std::max(highest, raw[i]);
  }
  for (size_t i = 0; i < classes.size(); ++i) {
    if (raw[i] == kIgnored) continue;
    const int64_t score = highest == 0 ? 100 : 100 * (highest + lowest - raw[i]) / highest;
    classes[i].score += kSpreadWeight * static_cast<int32_t>(score);
  }
}

}  // namespace

void AddNormalizedScores(const RulesFit& fits, const TopologyTerms& terms, const FeasibleNodes& feasible,
                         Classes& classes) {
  if (classes.empty()) return;
  AddRuleScores(fits, classes);
  AddPodAffinityScores(terms, classes);
  AddSpreadScores(terms, feasible, classes);
}

}  // namespace evenkeel::placement
