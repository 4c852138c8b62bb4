#include "internal/placement/what_if.h"

#include <algorithm>

namespace evenkeel::placement {
namespace {

using model::AffinityTerm;
using model::Pod;
using model::Symbol;

Count CountOf(Presence presence) {
  return {presence == Presence::kStaying ? 1 : 0, presence == Presence::kLeaving ? 1 : 0};
}

Presence OwnPresence(const Pod& pod) {
  if (pod.finished()) return Presence::kAbsent;
  return pod.terminating ? Presence::kLeaving : Presence::kStaying;
}

}  // namespace

WhatIf::WhatIf(const model::Cluster& cluster)
    : cluster_(cluster),
      nodes_(cluster),
      held_(cluster.node_slots()),
      kept_(cluster.node_slots()),
      touches_through_(cluster.node_slots()),
      overrides_on_(cluster.node_slots()),
      placed_on_(cluster.node_slots()) {
  for (const NodeIndex node : nodes_.by_name()) {
    Usage leaving;
    for (const Pod* pod : model::Prefetched(cluster.PodsOn(node))) {
      if (pod->finished()) continue;
      (pod->terminating ? leaving : kept_[node]).Add(pod->demand());
      if (!pod->spec->host_ports.empty()) with_host_ports_.push_back(pod);
    }
    held_[node] = kept_[node];
    held_[node].Add(leaving);
  }
}

Presence WhatIf::presence(const Pod& pod) const {
  if (!pod.bound() || !nodes_.exists(pod.node)) return Presence::kAbsent;
  if (overrides_on_[pod.node] > 0) {
    if (const auto found = overrides_.find(&pod); found != overrides_.end()) return found->second;
  }
  return OwnPresence(pod);
}

void WhatIf::Set(const Pod& pod, Presence presence) {
  const Presence before = this->presence(pod);
  if (before == presence) return;
  undo_.emplace_back(&pod, before);
  Change(pod, before, presence);
}

const Pod& WhatIf::Place(Pod pod, NodeIndex node) {
  pod.node = node;
  pod.node_name = cluster_.node(node)->name;
  pod.hypothetical = true;
  const Pod& placed = placed_.emplace_back(std::move(pod));
  placed_on_[node].push_back(&placed);
  if (!placed.owner.empty()) placed_by_owner_[placed.owner->uid].push_back(&placed);
  if (!placed.spec->host_ports.empty()) with_host_ports_.push_back(&placed);
  placed_by_label_.Add(placed);
  placed_by_term_.Add(placed);
  undo_.emplace_back(&placed, Presence::kAbsent);
  Change(placed, Presence::kAbsent, Presence::kStaying);
  return placed;
}

void WhatIf::RollBack(size_t checkpoint) {
  for (; undo_.size() > checkpoint; undo_.pop_back()) {
    const auto& [pod, before] = undo_.back();
    Change(*pod, presence(*pod), before);
  }
}

void WhatIf::Change(const Pod& pod, Presence from, Presence to) {
  const NodeIndex node = pod.node;
  if (to == OwnPresence(pod)) {
    overrides_on_[node] -= overrides_.erase(&pod);
  } else if (overrides_.insert_or_assign(&pod, to).second) {
    ++overrides_on_[node];
  }

  const Count change{CountOf(to).staying - CountOf(from).staying, CountOf(to).leaving - CountOf(from).leaving};
  kept_[node].Add(pod.demand(), change.staying);
  held_[node].Add(pod.demand(), change.present());
  touched_.push_back(node);
  touches_through_[node] = touched_.size();

  const auto count_if_covered = [&](SetTallies::value_type* entry) {
    if (Covers(entry->first, pod.ns)) entry->second.Add(node, change);
  };
  set_tallies_by_selector_.ForEachMatch(pod.ns, pod.labels, count_if_covered);
  if (!pod.ns.empty()) set_tallies_by_selector_.ForEachMatch({}, pod.labels, count_if_covered);
  if (const auto owned = owner_tallies_.find(pod.owner->uid); owned != owner_tallies_.end()) {
    owned->second.Add(node, change);
  }
  for (const AffinityTerm& term : pod.spec->affinity) {
    const auto carriers = carrier_tallies_.find({pod, term});
    if (carriers != carrier_tallies_.end()) carriers->second.Add(node, change);
  }
}

void WhatIf::ForEachPodEverIn(const Symbol& ns, PodVisitor visit) const {
  cluster_.ForEachMatch(ns, {}, visit);
  placed_by_label_.ForEachMatch(ns, {}, visit);
}

void WhatIf::ForEachPodEverOn(NodeIndex node, PodVisitor visit) const {
  for (const Pod* pod : model::Prefetched(cluster_.PodsOn(node))) visit(*pod);
  for (const Pod* pod : placed_on_[node]) visit(*pod);
}

void WhatIf::ForEachStayingOn(NodeIndex node, PodVisitor visit) const {
  for (const model::Pods pods : {model::Prefetched(cluster_.PodsOn(node)), model::Pods(placed_on_[node])}) {
    for (const Pod* pod : pods) {
      if (staying(*pod)) visit(*pod);
    }
  }
}

bool WhatIf::AnyStayingOn(NodeIndex node, absl::FunctionRef<bool(const Pod&)> matches) const {
  const auto counts = [&](const Pod* pod) { return staying(*pod) && matches(*pod); };
  return std::ranges::any_of(cluster_.PodsOn(node), counts) || std::ranges::any_of(placed_on_[node], counts);
}

void WhatIf::ForEachStaying(PodVisitor visit) const {
  for (const NodeIndex node : nodes_.by_name()) ForEachStayingOn(node, visit);
}

void WhatIf::CountInto(Tally& tally, const Pod& pod) const {
  if (const Presence now = presence(pod); now != Presence::kAbsent) tally.Add(pod.node, CountOf(now));
}

bool WhatIf::Covers(const PodSet& set, const Symbol& ns) const {
  if (set.terms.empty()) return ns == set.ns;
  return std::ranges::all_of(*set.terms,
                             [&](const AffinityTerm& term) { return cluster_.TermCovers(term, set.ns, ns); });
}

const Tally& WhatIf::TallyOf(const PodSet& set) const {
  const auto [entry, added] = set_tallies_.try_emplace(set);
  Tally& tally = entry->second;
  if (!added) return tally;
  set_tallies_by_selector_.Add(set.terms.empty() ? set.ns : Symbol(), set.selector, &*entry);
  const auto count = [&](const Pod& pod) { CountInto(tally, pod); };
  for (const Symbol& ns : set.terms.empty() ? std::vector{set.ns} : cluster_.PodNamespaces()) {
    if (!Covers(set, ns)) continue;
    cluster_.ForEachMatch(ns, set.selector, count);
    placed_by_label_.ForEachMatch(ns, set.selector, count);
  }
  return tally;
}

const Tally& WhatIf::Matching(const Symbol& ns, const model::Selector& selector) const {
  return TallyOf({ns, selector});
}

const Tally& WhatIf::SelectedBy(absl::Span<const AffinityTerm> terms, const Symbol& ns) const {
  PodSet set{.ns = ns};
  bool own_namespace = true;
  for (const AffinityTerm& term : terms) {
    set.selector = set.selector.And(term.selector);
    own_namespace &= term.namespaces.empty() && !term.namespace_selector;
  }
  if (!own_namespace) set.terms = model::List<AffinityTerm>({terms.begin(), terms.end()});
  return TallyOf(set);
}

const Tally& WhatIf::OwnedBy(const Symbol& owner_uid) const {
  const auto [entry, added] = owner_tallies_.try_emplace(owner_uid);
  if (!added) return entry->second;
  if (const model::Replicas* replicas = cluster_.FindReplicas(owner_uid)) {
    for (const Pod* pod : replicas->pods) CountInto(entry->second, *pod);
  }
  if (const auto placed = placed_by_owner_.find(owner_uid); placed != placed_by_owner_.end()) {
    for (const Pod* pod : placed->second) CountInto(entry->second, *pod);
  }
  return entry->second;
}

void WhatIf::ForEachTermSelecting(const Pod& pod,
                                  absl::FunctionRef<void(const model::CarriedTerm&, const Tally&)> visit) const {
  // One term may have real carriers and hypothetical ones.
  absl::InlinedVector<std::pair<const model::TermCarriers*, const model::TermCarriers*>, 4> terms;
  cluster_.ForEachTermSelecting(pod.ns, pod.labels,
                                [&](const model::TermCarriers& real) { terms.emplace_back(&real, nullptr); });
  placed_by_term_.ForEachCandidate(pod.ns, pod.labels, [&](const model::TermCarriers& placed) {
    if (!cluster_.TermCovers(placed.carried.term, placed.carried.ns, pod.ns)) return;
    for (auto& both : terms) {
      if (both.first->carried != placed.carried) continue;
      both.second = &placed;
      return;
    }
    terms.emplace_back(&placed, nullptr);
  });

  for (const auto& [first, second] : terms) {
    const auto [entry, added] = carrier_tallies_.try_emplace(first->carried);
    for (const model::TermCarriers* carriers : {first, second}) {
      if (!added || carriers == nullptr) continue;
      for (const Pod* carrier : carriers->pods) CountInto(entry->second, *carrier);
    }
    visit(first->carried, entry->second);
  }
}

bool WhatIf::Selects(const AffinityTerm& term, const Symbol& carrier_ns, const Pod& pod) const {
  return term.selector.Matches(pod.labels) && cluster_.TermCovers(term, carrier_ns, pod.ns);
}

void WhatIf::Trim() {
  constexpr size_t kMostTallies = 16384;
  constexpr size_t kMostNodeTableBytes = size_t{8} << 20;
  const bool drop_nodes = nodes_.cached_bytes() > kMostNodeTableBytes;
  if (!drop_nodes && set_tallies_.size() + owner_tallies_.size() + carrier_tallies_.size() <= kMostTallies) return;
  ++trims_;
  set_tallies_by_selector_.Clear();
  set_tallies_.clear();
  owner_tallies_.clear();
  carrier_tallies_.clear();
  if (drop_nodes) nodes_.Forget();
}

}  // namespace evenkeel::placement
