#include "internal/placement/node_classes.h"

namespace evenkeel::placement {

void NodeClasses::Split(Partition& partition, NodeIndex node, uint64_t value) {
  uint32_t& node_class = partition.of_position[what_if_.nodes().position(node)];
  const auto [split, added] = splits_.try_emplace({node_class, value}, partition.size);
  partition.size += added ? 1 : 0;
  node_class = split->second;
}

const NodeClasses::Partition& NodeClasses::Base(const model::Interned<model::NodeRules>& rules,
                                                const std::vector<model::Symbol>& keys) {
  const NodeTable& nodes = what_if_.nodes();
  if (const auto found = bases_.find({rules, keys}); found != bases_.end()) return found->second;
  constexpr size_t kMostEntries = size_t{1} << 20;
  if (bases_.size() * nodes.order().size() > kMostEntries) bases_.clear();

  Partition partition;
  absl::flat_hash_map<NodeFit, uint32_t> by_fit;
  const RulesFit& fits = nodes.Fit(rules);
  for (const NodeIndex node : nodes.order()) {
    partition.of_position.push_back(by_fit.try_emplace(fits.of_node[node], by_fit.size()).first->second);
  }
  for (const model::Symbol& key : keys) {
    const Domains& domains = nodes.DomainsOf(key);
    splits_.clear();
    partition.size = 0;  // Every node is split, so the classes are numbered afresh.
    for (const NodeIndex node : nodes.order()) {
      Split(partition, node, domains.per_node() && domains.Of(node) != kNoDomain ? 0 : domains.Of(node));
    }
  }
  if (keys.empty()) partition.size = by_fit.size();
  return bases_[{rules, keys}] = std::move(partition);
}

void NodeClasses::Classify(const model::Pod& pod, const TopologyTerms& terms) {
  current_ = Base(pod.spec->node_rules, terms.keys());
  for (const DomainCounts* counts : terms.counts()) {
    if (!what_if_.nodes().DomainsOf(counts->domains().key).per_node()) continue;
    splits_.clear();
    for (const auto& [domain, count] : counts->occupied()) {
      Split(current_, counts->domains().sole_node[domain], (uint64_t(count.staying) << 32) + count.leaving);
    }
  }
}

}  // namespace evenkeel::placement
