#include "internal/placement/what_if.h"

#include <algorithm>

namespace evenkeel::placement {
namespace {

using model::AffinityTerm;
using model::Cohort;
using model::Pod;
using model::Symbol;

Count CountOf(Presence presence) {
  return {presence == Presence::kStaying ? 1 : 0, presence == Presence::kLeaving ? 1 : 0};
}

Presence OwnPresence(const Cohort::Member& member) {
  if (member.finished) return Presence::kAbsent;
  return member.terminating ? Presence::kLeaving : Presence::kStaying;
}

}  // namespace

WhatIf::WhatIf(const model::Cluster& cluster)
    : cluster_(cluster),
      nodes_(cluster),
      held_(cluster.node_slots()),
      kept_(cluster.node_slots()),
      journal_(cluster.node_slots()),
      overrides_on_(cluster.node_slots()),
      placed_on_(cluster.node_slots()) {
  cluster.cohorts().ForEach([&](const Cohort& cohort) {
    const model::PodSpec& spec = *cohort.example().spec;
    const model::Demand& demand = *spec.demand;
    for (const Cohort::Member& member : cohort.members) {
      const Presence own = presence(member);
      if (own == Presence::kAbsent) continue;
      (own == Presence::kLeaving ? held_ : kept_)[member.node].Add(demand);
      if (!spec.extras->host_ports.empty()) with_host_ports_.push_back(member.pod);
    }
  });
  for (const NodeIndex node : nodes_.by_name()) held_[node].Add(kept_[node]);
}

Presence WhatIf::presence(const Cohort::Member& member) const {
  if (member.node == kNoNode || !nodes_.exists(member.node)) return Presence::kAbsent;
  if (overrides_on_[member.node] > 0) {
    if (const auto found = overrides_.find(member.pod); found != overrides_.end()) return found->second;
  }
  return OwnPresence(member);
}

void WhatIf::Set(const Pod& pod, Presence presence) {
  const Presence before = this->presence(pod);
  if (before == presence) return;
  undo_.emplace_back(&pod, before);
  journal_.Push(pod.node);
  Change(pod, before, presence);
}

const Pod& WhatIf::Place(Pod pod, NodeIndex node) {
  pod.node = node;
  pod.node_name = cluster_.node(node)->name;
  pod.hypothetical = true;
  const Pod& placed = placed_.emplace_back(std::move(pod));
  placed_on_[node].push_back(&placed);
  if (!placed.owner.empty()) placed_by_owner_[placed.owner->uid].push_back(&placed);
  if (!placed.spec->extras->host_ports.empty()) with_host_ports_.push_back(&placed);
  placed_cohorts_.Add(placed);
  placed_by_term_.Add(placed);
  undo_.emplace_back(&placed, Presence::kAbsent);
  journal_.Push(node);
  Change(placed, Presence::kAbsent, Presence::kStaying);
  return placed;
}

void WhatIf::RollBack(size_t checkpoint) {
  for (; undo_.size() > checkpoint; undo_.pop_back()) {
    const auto& [pod, before] = undo_.back();
    Change(*pod, presence(*pod), before);
    journal_.Pop();
  }
}

void WhatIf::Change(const Pod& pod, Presence from, Presence to) {
  const NodeIndex node = pod.node;
  if (to == OwnPresence(Cohort::Member(pod))) {
    overrides_on_[node] -= overrides_.erase(&pod);
  } else if (overrides_.insert_or_assign(&pod, to).second) {
    ++overrides_on_[node];
  }

  const Count change{CountOf(to).staying - CountOf(from).staying, CountOf(to).leaving - CountOf(from).leaving};
  kept_[node].Add(pod.demand(), change.staying);
  held_[node].Add(pod.demand(), change.present());
  for (Tally* tally : TalliesCounting(pod)) tally->Add(node, change);
}

absl::Span<Tally* const> WhatIf::TalliesCounting(const Pod& pod) {
  Counting& known = counting_[pod];
  auto& tallies = known.tallies;
  if (std::exchange(known.tallies_then, tally_count()) == tally_count()) return tallies;
  tallies.clear();
  const auto add_if_covered = [&](SetTallies::value_type* entry) {
    if (Covers(entry->first, pod.ns)) tallies.push_back(&entry->second);
  };
  set_tallies_by_selector_.ForEachMatch(pod.ns, pod.labels, add_if_covered);
  if (!pod.ns.empty()) set_tallies_by_selector_.ForEachMatch({}, pod.labels, add_if_covered);
  if (const auto owned = owner_tallies_.find(pod.owner->uid); owned != owner_tallies_.end()) {
    tallies.push_back(&owned->second);
  }
  for (const AffinityTerm& term : pod.spec->affinity) {
    const auto carriers = carrier_tallies_.find({pod, term});
    if (carriers != carrier_tallies_.end()) tallies.push_back(&carriers->second);
  }
  return tallies;
}

void WhatIf::ForEachCohort(model::CohortVisitor visit) const {
  cluster_.cohorts().ForEach(visit);
  placed_cohorts_.ForEach(visit);
}

void WhatIf::ForEachPodEverIn(const Symbol& ns, PodVisitor visit) const {
  for (const model::CohortIndex* index : {&cluster_.cohorts(), &placed_cohorts_}) {
    index->ForEachMatch(ns, {}, [&](const Cohort& cohort) {
      for (const Cohort::Member& member : cohort.members) visit(*member.pod);
    });
  }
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

void WhatIf::ForEachStayingIn(const Cohort& cohort, PodVisitor visit) const {
  for (const Cohort::Member& member : cohort.members) __builtin_prefetch(&member.pod->node);
  for (const Cohort::Member& member : cohort.members) {
    if (staying(member)) visit(*member.pod);
  }
}

bool WhatIf::AnyStayingOn(NodeIndex node, absl::FunctionRef<bool(const Pod&)> matches) const {
  const auto counts = [&](const Pod* pod) { return staying(*pod) && matches(*pod); };
  return std::ranges::any_of(cluster_.PodsOn(node), counts) || std::ranges::any_of(placed_on_[node], counts);
}

void WhatIf::ForEachStaying(PodVisitor visit) const {
  for (const NodeIndex node : nodes_.by_name()) ForEachStayingOn(node, visit);
}

void WhatIf::CountInto(Tally& tally, const Cohort::Member& member) const {
  if (const Presence now = presence(member); now != Presence::kAbsent) tally.Add(member.node, CountOf(now));
}

void WhatIf::CountInto(Tally& tally, model::Pods pods) const {
  tally.Reserve(std::min(pods.size(), held_.size()));
  for (const Pod* pod : model::Prefetched(pods)) CountInto(tally, Cohort::Member(*pod));
}

bool WhatIf::Covers(const PodSet& set, const Symbol& ns) const {
  if (set.terms.empty()) return ns == set.ns;
  return std::ranges::all_of(set.terms,
                             [&](const AffinityTerm& term) { return cluster_.TermCovers(term, set.ns, ns); });
}

const Tally& WhatIf::TallyOf(const PodSet& set) const {
  const auto [entry, added] = set_tallies_.try_emplace(set);
  Tally& tally = entry->second;
  if (!added) return tally;
  set_tallies_by_selector_.Add(set.terms.empty() ? set.ns : Symbol(), set.selector, &*entry);
  const auto count = [&](const Cohort& cohort) {
    tally.Reserve(std::min(cohort.members.size(), held_.size()));
    for (const Cohort::Member& member : cohort.members) CountInto(tally, member);
  };
  for (const Symbol& ns : set.terms.empty() ? std::vector{set.ns} : cluster_.PodNamespaces()) {
    if (!Covers(set, ns)) continue;
    cluster_.cohorts().ForEachMatch(ns, set.selector, count);
    placed_cohorts_.ForEachMatch(ns, set.selector, count);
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
  if (!own_namespace) set.terms = model::List<AffinityTerm>::Of(terms);
  return TallyOf(set);
}

const Tally& WhatIf::OwnedBy(const model::Uid& owner_uid) const {
  const auto [entry, added] = owner_tallies_.try_emplace(owner_uid);
  if (!added) return entry->second;
  if (const model::Replicas* replicas = cluster_.FindReplicas(owner_uid)) CountInto(entry->second, replicas->pods);
  if (const auto placed = placed_by_owner_.find(owner_uid); placed != placed_by_owner_.end()) {
    CountInto(entry->second, placed->second);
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
    if (added) {
      CountInto(entry->second, first->pods);
      if (second != nullptr) CountInto(entry->second, second->pods);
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
  if (!drop_nodes && std::max(tally_count(), counting_.size()) <= kMostTallies) return;
  ++trims_;
  counting_.clear();
  set_tallies_by_selector_.Clear();
  set_tallies_.clear();
  owner_tallies_.clear();
  carrier_tallies_.clear();
  if (drop_nodes) nodes_.Forget();
}

}  // namespace evenkeel::placement
