#include "internal/placement/node_classes.h"

namespace evenkeel::placement {
namespace {

uint64_t Packed(Count count) { return (uint64_t(count.staying) << 32) + count.leaving; }

}  // namespace

void NodeClasses::Assign(Partition& partition, uint32_t position, uint32_t node_class) {
  --partition.classes[std::exchange(partition.of_position[position], node_class)].nodes;
  if (partition.classes[node_class].nodes++ == 0) partition.classes[node_class].example = position;
}

void NodeClasses::Splitter::Split(Partition& partition, uint32_t position, uint64_t value) {
  const Key key{partition.of_position[position], value};
  Recent& recent = recent_[(key.first * 8 + value + (value >> 32)) % recent_.size()];
  if (recent.key != key) {
    const auto [split, added] = splits_.try_emplace(key, partition.classes.size());
    if (added) partition.classes.emplace_back();
    recent = {key, split->second};
  }
  Assign(partition, position, recent.new_class);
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
    const auto [entry, added] = by_fit.try_emplace(fits.of_node[node], by_fit.size());
    if (added) partition.classes.push_back({.example = nodes.position(node)});
    ++partition.classes[entry->second].nodes;
    partition.of_position.push_back(entry->second);
  }
  for (const model::Symbol& key : keys) {
    const Domains& domains = nodes.DomainsOf(key);
    Splitter splitter;
    for (const NodeIndex node : nodes.order()) {
      splitter.Split(partition, nodes.position(node),
                     domains.per_node() && domains.Of(node) != kNoDomain ? 0 : domains.Of(node));
    }
  }
  return bases_[{rules, keys}] = std::move(partition);
}

void NodeClasses::SplitAll(const Partition& base) {
  current_ = base;
  splitters_.clear();
  for (const DomainCounts* counts : subject_.per_node_counts) {
    Splitter& splitter = splitters_.emplace_back();
    for (const auto& [domain, count] : counts->occupied()) {
      splitter.Split(current_, what_if_.nodes().position(counts->domains().sole_node[domain]), Packed(count));
    }
  }
}

void NodeClasses::SplitTouched(const Partition& base) {
  for (size_t i = touches_seen_; i < what_if_.touched().size(); ++i) {
    const NodeIndex node = what_if_.touched()[i];
    if (what_if_.touches_through(node) != i + 1) continue;
    const uint32_t position = what_if_.nodes().position(node);
    Assign(current_, position, base.of_position[position]);
    for (size_t round = 0; round < splitters_.size(); ++round) {
      const Count count = subject_.per_node_counts[round]->At(node);
      if (count.present() > 0) splitters_[round].Split(current_, position, Packed(count));
    }
  }
}

void NodeClasses::Classify(const model::Pod& pod, const TopologyTerms& terms) {
  Subject subject{pod.spec->node_rules, terms.keys(), {}, what_if_.trims()};
  for (const DomainCounts* counts : terms.counts()) {
    if (what_if_.nodes().DomainsOf(counts->domains().key).per_node()) subject.per_node_counts.push_back(counts);
  }
  // Replicas are tried one after another, and little changes in between.
  constexpr size_t kFewTouches = 64;
  const Partition& base = Base(subject.rules, subject.keys);
  if (subject == subject_ && what_if_.touched().size() - touches_seen_ <= kFewTouches) {
    SplitTouched(base);
  } else {
    subject_ = std::move(subject);
    SplitAll(base);
  }
  touches_seen_ = what_if_.touched().size();

  // A class may have lost its example.
  const std::vector<uint32_t>& class_of = current_.of_position;
  for (uint32_t index = 0; index < current_.classes.size(); ++index) {
    auto& [members, example] = current_.classes[index];
    while (members > 0 && class_of[example] != index) example = example + 1 < class_of.size() ? example + 1 : 0;
  }
}

}  // namespace evenkeel::placement
