#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "internal/model/cluster.h"
#include "internal/placement/journal.h"
#include "internal/placement/node_table.h"
#include "internal/placement/tally.h"
#include "internal/placement/usage.h"

namespace evenkeel::placement {

enum class Presence : uint8_t {
  kAbsent,   // Finished, gone, not bound, or on a node that is gone.
  kLeaving,  // Terminating: it still holds its room.
  kStaying,
};

// The cluster as it would be after some moves: an overlay on the model, never a copy. The model must not change while
// it lives. It belongs to one thread, for reading too: counts are built on first use and then kept current.
class WhatIf {
 public:
  using PodVisitor = absl::FunctionRef<void(const model::Pod&)>;

  explicit WhatIf(const model::Cluster& cluster);

  const model::Cluster& cluster() const { return cluster_; }
  const NodeTable& nodes() const { return nodes_; }

  Presence presence(const model::Cohort::Member& member) const;
  Presence presence(const model::Pod& pod) const { return presence(model::Cohort::Member(pod)); }
  bool staying(const auto& pod_or_member) const { return presence(pod_or_member) == Presence::kStaying; }
  // The pod must be bound to a node that exists, unless it is to be absent.
  void Set(const model::Pod& pod, Presence presence);
  // Binds a copy of the pod to the node. The copy lives as long as this object, even if it is rolled back.
  const model::Pod& Place(model::Pod pod, NodeIndex node);

  // RollBack undoes every Set and Place since its checkpoint.
  size_t Checkpoint() const { return undo_.size(); }
  void RollBack(size_t checkpoint);

  // As the scheduler sees the node, terminating pods included.
  const Usage& held(NodeIndex node) const { return held_[node]; }
  // Once its terminating pods are gone.
  const Usage& kept(NodeIndex node) const { return kept_[node]; }
  // The nodes on which pods have changed.
  const Journal& journal() const { return journal_; }

  // These visit in no fixed order. The first three take in absent pods too.
  void ForEachCohort(model::CohortVisitor visit) const;
  void ForEachPodEverIn(const model::Symbol& ns, PodVisitor visit) const;
  void ForEachPodEverOn(NodeIndex node, PodVisitor visit) const;
  void ForEachStayingOn(NodeIndex node, PodVisitor visit) const;
  void ForEachStayingIn(const model::Cohort& cohort, PodVisitor visit) const;
  void ForEachStaying(PodVisitor visit) const;
  bool AnyStayingOn(NodeIndex node, absl::FunctionRef<bool(const model::Pod&)> matches) const;
  // Absent ones too.
  const std::vector<const model::Pod*>& pods_with_host_ports() const { return with_host_ports_; }

  // Tallies stay valid until Trim.
  const Tally& Matching(const model::Symbol& ns, const model::Selector& selector) const;
  // The pods that every one of these terms selects, for a pod in `ns` that carries them.
  const Tally& SelectedBy(absl::Span<const model::AffinityTerm> terms, const model::Symbol& ns) const;
  const Tally& OwnedBy(const model::Uid& owner_uid) const;
  // Visits each term of placed pods that selects this pod, with the tally of its carriers.
  void ForEachTermSelecting(const model::Pod& pod,
                            absl::FunctionRef<void(const model::CarriedTerm&, const Tally&)> visit) const;
  bool Selects(const model::AffinityTerm& term, const model::Symbol& carrier_ns, const model::Pod& pod) const;

  // Drops cached tallies, and what the node table has worked out, if they have grown large.
  void Trim();
  // Changes when Trim does so, and when a placed pod carries a new inter-pod term. Until then, the same question about
  // a pod gives the same tallies.
  size_t generation() const { return trims_ + placed_by_term_.size(); }

 private:
  // Pods that match a selector: in `ns` if there are no terms, else in the namespaces that all the terms cover.
  struct PodSet {
    model::Symbol ns;
    model::Selector selector;
    model::List<model::AffinityTerm> terms;
    EVENKEEL_INTERNABLE(PodSet, ns, selector, terms)
  };
  using SetTallies = absl::node_hash_map<PodSet, Tally>;

  const Tally& TallyOf(const PodSet& set) const;
  bool Covers(const PodSet& set, const model::Symbol& ns) const;
  size_t tally_count() const { return set_tallies_.size() + owner_tallies_.size() + carrier_tallies_.size(); }
  void CountInto(Tally& tally, const model::Cohort::Member& member) const;
  void CountInto(Tally& tally, model::Pods pods) const;
  absl::Span<Tally* const> TalliesCounting(const model::Pod& pod);
  void Change(const model::Pod& pod, Presence from, Presence to);

  const model::Cluster& cluster_;
  NodeTable nodes_;
  std::vector<Usage> held_;
  std::vector<Usage> kept_;
  Journal journal_;
  std::vector<const model::Pod*> with_host_ports_;

  absl::flat_hash_map<const model::Pod*, Presence> overrides_;
  std::vector<uint32_t> overrides_on_;  // By node, so that untouched nodes need no lookup.
  std::vector<std::pair<const model::Pod*, Presence>> undo_;

  std::deque<model::Pod> placed_;
  std::vector<std::vector<const model::Pod*>> placed_on_;
  absl::flat_hash_map<model::Uid, std::vector<const model::Pod*>> placed_by_owner_;
  model::CohortIndex placed_cohorts_;
  model::TermIndex placed_by_term_;

  size_t trims_ = 0;
  mutable SetTallies set_tallies_;
  mutable model::SelectorIndex<SetTallies::value_type*> set_tallies_by_selector_;
  mutable absl::node_hash_map<model::Uid, Tally> owner_tallies_;
  mutable absl::node_hash_map<model::CarriedTerm, Tally> carrier_tallies_;
  // The answers of TalliesCounting. Each holds until a tally is added.
  struct Counting {
    size_t tallies_then = SIZE_MAX;
    absl::InlinedVector<Tally*, 3> tallies;
  };
  model::ByCohort<Counting> counting_;
};

}  // namespace evenkeel::placement
