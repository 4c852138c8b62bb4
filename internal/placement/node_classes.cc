#include "internal/placement/node_classes.h"

namespace evenkeel::placement {
namespace {

// Differs between any two counts, and between the rounds of splitting.
uint64_t SplitValue(size_t round, Count count) {
  constexpr int kCountBits = 24;
  return (((uint64_t{round} << kCountBits) + count.staying) << kCountBits) + count.leaving;
}

std::vector<uint32_t> FirstClasses(const NodeTable& nodes, const RulesFit& fits, const TopologyTerms::Keys& keys) {
  std::vector<uint32_t> classes;
  classes.reserve(nodes.order().size());
  absl::flat_hash_map<NodeFit, uint32_t> by_fit;
  for (const NodeIndex node : nodes.order()) {
    classes.push_back(by_fit.try_emplace(fits.of_node[node], by_fit.size()).first->second);
  }
  for (const model::Symbol& key : keys) {
    const Domains& domains = nodes.DomainsOf(key);
    absl::flat_hash_map<std::pair<uint32_t, DomainId>, uint32_t> refined;
    for (const NodeIndex node : nodes.order()) {
      const DomainId domain = domains.per_node() && domains.Of(node) != kNoDomain ? 0 : domains.Of(node);
      uint32_t& node_class = classes[nodes.position(node)];
      node_class = refined.try_emplace({node_class, domain}, refined.size()).first->second;
    }
  }
  return classes;
}

}  // namespace

Partition& NodeClasses::PartitionFor(const Base& base) {
  if (const auto found = partitions_.find(base); found != partitions_.end()) return found->second;
  constexpr size_t kMostBytes = size_t{8} << 20;
  if (partition_bytes_ > kMostBytes) {
    partitions_.clear();
    partition_bytes_ = 0;
  }
  const NodeTable& nodes = what_if_.nodes();
  Partition& partition =
      partitions_.try_emplace(base, FirstClasses(nodes, nodes.Fit(base.first), base.second)).first->second;
  partition_bytes_ += partition.bytes();
  return partition;
}

void NodeClasses::SplitAll() {
  for (size_t round = 0; round < per_node_counts_.size(); ++round) {
    const DomainCounts& counts = *per_node_counts_[round];
    for (const auto& [domain, count] : counts.occupied()) {
      current_->Split(what_if_.nodes().position(counts.domains().sole_node[domain]), SplitValue(round, count));
    }
  }
}

void NodeClasses::SplitAgain(NodeIndex node) {
  const uint32_t position = what_if_.nodes().position(node);
  current_->PutBack(position);
  for (size_t round = 0; round < per_node_counts_.size(); ++round) {
    const Count count = per_node_counts_[round]->At(node);
    if (count.present() > 0) current_->Split(position, SplitValue(round, count));
  }
}

const Partition& NodeClasses::Classify(const model::Pod& pod, const TopologyTerms& terms) {
  const Journal& journal = what_if_.journal();
  const bool same_base = current_ != nullptr && base_.first == pod.spec->node_rules && base_.second == terms.keys();
  // Replicas are tried one after another, and little changes in between.
  constexpr size_t kFewChanges = 64;
  if (same_base && terms.per_node_counts() == per_node_counts_ && generation_ == what_if_.generation() &&
      journal.DistanceFrom(seen_) <= kFewChanges) {
    journal.ForEachChangedSince(seen_, [this](NodeIndex node) { SplitAgain(node); });
  } else {
    if (current_ != nullptr) current_->PutAllBack();
    if (!same_base) current_ = &PartitionFor(base_ = {pod.spec->node_rules, terms.keys()});
    per_node_counts_ = terms.per_node_counts();
    generation_ = what_if_.generation();
    SplitAll();
  }
  seen_ = journal.version();
  return *current_;
}

}  // namespace evenkeel::placement
