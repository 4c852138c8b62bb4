#include "internal/placement/node_classes.h"

#include <array>

namespace evenkeel::placement {

// One round of splitting: nodes of one class that are given one value leave it together.
class NodeClasses::Splitter {
 public:
  explicit Splitter(Partition& partition) : partition_(partition) {}

  void Split(uint32_t position, uint64_t value) {
    uint32_t& node_class = partition_.of_position[position];
    const Key key{node_class, value};
    Recent& recent = recent_[(node_class * 8 + value + (value >> 32)) % recent_.size()];
    if (recent.key != key) {
      const auto [split, added] = splits_.try_emplace(key, partition_.classes.size());
      if (added) partition_.classes.push_back({.example = position});
      recent = {key, split->second};
    }
    --partition_.classes[node_class].nodes;
    node_class = recent.new_class;
    ++partition_.classes[node_class].nodes;
  }

 private:
  using Key = std::pair<uint32_t, uint64_t>;
  // Thousands of nodes go to a few classes, and this spares hashing for each.
  struct Recent {
    Key key{UINT32_MAX, 0};
    uint32_t new_class = 0;
  };

  Partition& partition_;
  absl::flat_hash_map<Key, uint32_t> splits_;
  std::array<Recent, 64> recent_;
};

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
    const auto [entry, added] = by_fit.try_emplace(fits.of_node[node], by_fit.size());
    if (added) partition.classes.push_back({.example = nodes.position(node)});
    ++partition.classes[entry->second].nodes;
    partition.of_position.push_back(entry->second);
  }
  for (const model::Symbol& key : keys) {
    const Domains& domains = nodes.DomainsOf(key);
    Splitter splitter(partition);
    for (const NodeIndex node : nodes.order()) {
      splitter.Split(nodes.position(node), domains.per_node() && domains.Of(node) != kNoDomain ? 0 : domains.Of(node));
    }
  }
  return bases_[{rules, keys}] = std::move(partition);
}

void NodeClasses::Classify(const model::Pod& pod, const TopologyTerms& terms) {
  const NodeTable& nodes = what_if_.nodes();
  current_ = Base(pod.spec->node_rules, terms.keys());
  for (const DomainCounts* counts : terms.counts()) {
    if (!nodes.DomainsOf(counts->domains().key).per_node()) continue;
    Splitter splitter(current_);
    for (const auto& [domain, count] : counts->occupied()) {
      splitter.Split(nodes.position(counts->domains().sole_node[domain]),
                     (uint64_t(count.staying) << 32) + count.leaving);
    }
  }
  // A class may have lost its example.
  const std::vector<uint32_t>& class_of = current_.of_position;
  for (uint32_t index = 0; index < current_.classes.size(); ++index) {
    auto& [members, example] = current_.classes[index];
    while (members > 0 && class_of[example] != index) example = example + 1 < class_of.size() ? example + 1 : 0;
  }
}

}  // namespace evenkeel::placement
