#include "internal/placement/tally.h"

#include <algorithm>

namespace evenkeel::placement {
namespace {

using CountMap = absl::flat_hash_map<uint32_t, Count>;

// Returns the count from before.
Count AddTo(CountMap& counts, uint32_t key, Count change) {
  const auto entry = counts.try_emplace(key).first;
  const Count before = entry->second;
  entry->second = {before.staying + change.staying, before.leaving + change.leaving};
  if (entry->second.present() == 0) counts.erase(entry);
  return before;
}

Count CountAt(const CountMap& counts, uint32_t key) {
  const auto found = counts.find(key);
  return found == counts.end() ? Count{} : found->second;
}

}  // namespace

DomainCounts::DomainCounts(const Domains& domains, const CountsByNode& by_node) : domains_(domains) {
  occupied_.reserve(std::min(by_node.size(), domains.names.size()));
  for (const auto& [node, count] : by_node) {
    if (const DomainId domain = domains.Of(node); domain != kNoDomain) AddTo(occupied_, domain, count);
  }
  AddToHistogram(0, domains.size() - static_cast<int32_t>(occupied_.size()));
  for (const auto& entry : occupied_) AddToHistogram(entry.second.staying, 1);
}

void DomainCounts::Add(NodeIndex node, Count change) {
  const DomainId domain = domains_.Of(node);
  if (domain == kNoDomain) return;
  const Count before = AddTo(occupied_, domain, change);
  if (change.staying == 0) return;
  AddToHistogram(before.staying + change.staying, 1);
  AddToHistogram(before.staying, -1);
}

Count DomainCounts::At(NodeIndex node) const { return CountAt(occupied_, domains_.Of(node)); }

void DomainCounts::AddToHistogram(int32_t pods, int32_t domains) {
  auto bar = std::ranges::lower_bound(histogram_, pods, {}, &std::pair<int32_t, int32_t>::first);
  if (bar == histogram_.end() || bar->first != pods) bar = histogram_.insert(bar, {pods, 0});
  bar->second += domains;
  if (bar->second == 0) histogram_.erase(bar);
}

void Tally::Add(NodeIndex node, Count change) {
  AddTo(occupied_, node, change);
  staying_ += change.staying;
  for (const auto& counts : by_domain_) counts->Add(node, change);
}

Count Tally::At(NodeIndex node) const { return CountAt(occupied_, node); }

const DomainCounts& Tally::By(const Domains& domains) const {
  for (const auto& counts : by_domain_) {
    if (&counts->domains() == &domains) return *counts;
  }
  return *by_domain_.emplace_back(std::make_unique<DomainCounts>(domains, occupied_));
}

}  // namespace evenkeel::placement
