#include "internal/budget/sliding_limits.h"

#include "absl/strings/str_cat.h"

namespace evenkeel::budget {
namespace {

template <typename Map>
typename Map::mapped_type ValueOr0(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type{} : found->second;
}

}  // namespace

SlidingLimits::SlidingLimits(absl::string_view policy, const Limits& limits, const Ledger& ledger, absl::Time now)
    : limits_(limits) {
  for (const RecentEviction& eviction : ledger.recent_evictions) {
    if (eviction.policy == policy && eviction.time + limits.period > now) Add(eviction);
  }
}

void SlidingLimits::Add(const RecentEviction& eviction) {
  for (Counter* counter : {&total_, &by_namespace_[eviction.ns], &by_node_[eviction.node],
                           &by_plugin_and_node_[eviction.plugin][eviction.node]}) {
    counter->evictions += eviction.count;
    counter->oldest = std::min(counter->oldest, eviction.time);
  }
}

void SlidingLimits::Count(const model::Pod& pod, const std::string& plugin, int evictions) {
  Add({.time = absl::InfiniteFuture(), .plugin = plugin, .ns = pod.ns, .node = pod.node_name, .count = evictions});
}

std::optional<Refusal> SlidingLimits::Check(const model::Pod& pod, const std::string& plugin,
                                            std::optional<int32_t> plugin_node_limit) const {
  std::optional<Refusal> refusal;
  const auto check = [&](int32_t limit, const Counter& counter, absl::string_view field) {
    if (refusal || counter.evictions < limit) return;
    refusal = {Cause::kLimit,
               absl::StrCat(field, " allows ", limit, limit == 1 ? " eviction" : " evictions", " in ",
                            absl::FormatDuration(limits_.period)),
               counter.oldest + limits_.period};
  };
  if (limits_.total) check(*limits_.total, total_, "limits.total");
  if (limits_.per_namespace) check(*limits_.per_namespace, ValueOr0(by_namespace_, pod.ns), "limits.perNamespace");
  if (pod.node_name.empty()) return refusal;
  if (limits_.per_node) check(*limits_.per_node, ValueOr0(by_node_, pod.node_name), "limits.perNode");
  if (plugin_node_limit) {
    const auto by_node = by_plugin_and_node_.find(plugin);
    check(*plugin_node_limit,
          by_node == by_plugin_and_node_.end() ? Counter{} : ValueOr0(by_node->second, pod.node_name),
          "evictionLimits.node");
  }
  return refusal;
}

}  // namespace evenkeel::budget
