#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "internal/model/changes.h"
#include "internal/model/cohort.h"
#include "internal/model/objects.h"
#include "internal/model/term_index.h"

namespace evenkeel::model {

using Pods = absl::Span<const Pod* const>;

// For a scan: a node's pods are scattered in memory, and waiting for each in turn would be most of a pass.
inline Pods Prefetched(Pods pods) {
  for (const Pod* pod : pods) {
    __builtin_prefetch(&pod->ns);
    __builtin_prefetch(&pod->phase);
  }
  return pods;
}

// The pods of one direct owner.
struct Replicas {
  Symbol ns;
  Interned<Owner> owner;
  const Controller* controller = nullptr;  // Null if the owner is of another kind, or is gone.
  absl::InlinedVector<const Pod*, 2> pods;
};

// Everything that we know of a cluster, with indexes. It belongs to one thread, for reading too: some indexes are built
// on first use. Pointers and spans stay valid until the next Apply or Erase. No list has a fixed order.
class Cluster {
 public:
  Cluster();
  Cluster(Cluster&&) noexcept;
  Cluster& operator=(Cluster&&) noexcept;
  ~Cluster();

  // Adds an object, or replaces the one of the same kind and name.
  Changes Apply(Object object);
  // Removes the object of the same kind and name, if there is one.
  Changes Erase(const Object& object);

  // Differs whenever anything that we keep has changed.
  uint64_t revision() const;

  // A relist marks and sweeps in place: call BeginRelist, Apply every listed object, then Erase each of Unlisted.
  void BeginRelist(Kind kind);
  std::vector<Object> Unlisted(Kind kind) const;

  // Indexes run below node_slots(). A slot's node is null if only pods name it, or if the slot is free.
  NodeIndex node_slots() const;
  const Node* node(NodeIndex index) const;
  NodeIndex FindNode(const Symbol& name) const;
  size_t node_count() const;
  absl::Span<const NodeIndex> NodesWithImage(const Symbol& name) const;

  size_t pod_count() const;
  const Pod* FindPod(const Symbol& ns, const Symbol& name) const;
  const Pod* FindPod(const Symbol& ns, absl::string_view name) const { return FindPod(ns, Symbol(name)); }
  void ForEachPod(absl::FunctionRef<void(const Pod&)> visit) const;
  // Finished and terminating pods too. kNoNode gives the pods that are not bound.
  Pods PodsOn(NodeIndex index) const;
  const CohortIndex& cohorts() const;

  // Null if no pod and no controller has that owner's UID.
  const Replicas* FindReplicas(const Uid& owner_uid) const;
  void ForEachReplicas(absl::FunctionRef<void(const Replicas&)> visit) const;
  // The controllers that have this owner, such as a Deployment's ReplicaSets.
  absl::Span<const Controller* const> ControllersOwnedBy(const Uid& owner_uid) const;

  // The terms of bound, unfinished pods that select a pod with these labels in this namespace.
  void ForEachTermSelecting(const Symbol& ns, const Labels& labels,
                            absl::FunctionRef<void(const TermCarriers&)> visit) const;
  // Whether a term carried by a pod in `carrier_ns` reaches into `ns`.
  bool TermCovers(const AffinityTerm& term, const Symbol& carrier_ns, const Symbol& ns) const;

  const Namespace* FindNamespace(const Symbol& name) const;
  // The namespace's labels; for an unknown one, the name label that every namespace has.
  Labels NamespaceLabels(const Symbol& name) const;
  // Those that hold pods.
  std::vector<Symbol> PodNamespaces() const;

  // Sorted by name.
  std::vector<const DisruptionBudget*> BudgetsOf(const Symbol& ns, const Labels& pod_labels) const;
  // The selectors of all Services that select such a pod, together.
  Selector ServiceSelector(const Symbol& ns, const Labels& pod_labels) const;

  const Claim* FindClaim(const Symbol& ns, const Symbol& name) const;
  const Volume* FindVolume(const Symbol& name) const;
  const CsiNode* FindCsiNode(const Symbol& name) const;
  void ForEachAttachment(absl::FunctionRef<void(const VolumeAttachment&)> visit) const;
  const PriorityClass* FindPriorityClass(const Symbol& name) const;

 private:
  class Store;
  std::unique_ptr<Store> store_;
};

}  // namespace evenkeel::model
