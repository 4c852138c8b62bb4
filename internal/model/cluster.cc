#include "internal/model/cluster.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "internal/model/boxed.h"
#include "internal/model/erase_unordered.h"
#include "internal/model/groups.h"
#include "internal/model/table.h"

namespace evenkeel::model {
namespace {

Changes Difference(const Pod& a, const Pod& b) {
  Changes changes;
  if (a.uid != b.uid) changes |= {Change::kPodCreated, Change::kPodPlacement};
  if (a.node_name != b.node_name || a.labels != b.labels || a.owner != b.owner || a.spec != b.spec ||
      a.terminating != b.terminating || a.finished() != b.finished() ||
      a.nominated_node_name != b.nominated_node_name) {
    changes.Add(Change::kPodPlacement);
  }
  if (a.ready != b.ready || a.ready_since != b.ready_since) changes.Add(Change::kPodReadiness);
  if (a.phase != b.phase || a.state != b.state || a.condition_times != b.condition_times || a.restarts != b.restarts ||
      a.init_restarts != b.init_restarts || a.unschedulable != b.unschedulable || a.started != b.started) {
    changes.Add(Change::kPodStatus);
    if (b.restarts > 0 || b.init_restarts > 0) changes.Add(Change::kPodRestarts);
  }
  if (a.hints != b.hints) changes.Add(Change::kPodHints);
  return changes;
}

// A pulled image changes scores, but gives no plugin anything to do.
Changes Difference(const Node& a, const Node& b) {
  Changes changes;
  if (a.ready != b.ready || a.taints != b.taints || a.labels != b.labels || a.unschedulable != b.unschedulable ||
      a.terminating != b.terminating) {
    changes.Add(Change::kNodeTopology);
  }
  if (a.allocatable != b.allocatable) changes.Add(Change::kNodeCapacity);
  return changes;
}

// What it means when such an object comes or goes; for most kinds, also when it changes.
template <typename T>
Changes Presence(const T& object) {
  if constexpr (std::is_same_v<T, Pod>) {
    return object.node_name.empty() ? Changes{} : Changes{Change::kPodPlacement};
  } else if constexpr (std::is_same_v<T, Node>) {
    return {Change::kNodeTopology};
  } else if constexpr (std::is_same_v<T, Namespace>) {
    return {Change::kNamespace};
  } else if constexpr (std::is_same_v<T, Controller>) {
    return {Change::kWorkload};
  } else if constexpr (std::is_same_v<T, DisruptionBudget>) {
    return {Change::kDisruptionBudget};
  } else if constexpr (std::is_same_v<T, Service>) {
    return {Change::kService};
  } else if constexpr (std::is_same_v<T, PriorityClass>) {
    return {Change::kPriorityClass};
  } else {
    return {Change::kStorage};
  }
}

template <typename T>
Changes Difference(const T& a, const T& b) {
  return a == b ? Changes{} : Presence(a);
}

}  // namespace

// The tables, and the indexes that Link and Unlink keep in step with them.
class Cluster::Store {
 public:
  struct NodeSlot {
    Symbol name;
    const Node* node = nullptr;
    std::vector<const Pod*> pods;
  };

  template <typename T>
  Changes Apply(T object) {
    Table<T>& table = TableFor(object);
    T* stored = table.Touch(Table<T>::KeyOf(object));
    if (stored == nullptr) {
      Changes changes = Presence(object);
      if constexpr (std::is_same_v<T, Pod>) changes.Add(Change::kPodCreated);
      Link(table.Insert(std::move(object)));
      ++revision;
      return changes;
    }
    const Changes changes = Difference(*stored, object);
    if constexpr (std::is_same_v<T, Pod>) {
      // Most events are status updates, which no index reads.
      if (!changes.Has(Change::kPodPlacement)) {
        object.node = stored->node;
        *stored = std::move(object);
        revision += changes.empty() ? 0 : 1;
        return changes;
      }
    } else if (*stored == object) {
      return changes;
    }
    Unlink(*stored);
    *stored = std::move(object);
    Link(*stored);
    ++revision;
    return changes;
  }

  template <typename T>
  Changes Erase(const T& object) {
    Table<T>& table = TableFor(object);
    T* stored = table.Find(Table<T>::KeyOf(object));
    if (stored == nullptr) return {};
    Changes changes = Presence(*stored);
    if constexpr (std::is_same_v<T, Pod>) changes.Add(Change::kPodPlacement);
    Unlink(*stored);
    table.Erase(Table<T>::KeyOf(object));
    ++revision;
    return changes;
  }

  template <typename Visit>
  void WithTable(Kind kind, Visit visit) {
    switch (kind) {
      case Kind::kPod:
        return visit(table<Pod>());
      case Kind::kNode:
        return visit(table<Node>());
      case Kind::kNamespace:
        return visit(table<Namespace>());
      case Kind::kReplicaSet:
      case Kind::kStatefulSet:
      case Kind::kReplicationController:
      case Kind::kJob:
        return visit(controllers_[kind]);
      case Kind::kPodDisruptionBudget:
        return visit(table<DisruptionBudget>());
      case Kind::kService:
        return visit(table<Service>());
      case Kind::kPersistentVolumeClaim:
        return visit(table<Claim>());
      case Kind::kPersistentVolume:
        return visit(table<Volume>());
      case Kind::kCsiNode:
        return visit(table<CsiNode>());
      case Kind::kVolumeAttachment:
        return visit(table<VolumeAttachment>());
      case Kind::kPriorityClass:
        return visit(table<PriorityClass>());
    }
  }

  template <typename T>
  Table<T>& table() {
    return std::get<Table<T>>(tables_);
  }
  template <typename T>
  const T* FindClusterScoped(const Symbol& name) {
    return table<T>().Find({Table<T>::kClusterScope, name});
  }

  uint64_t revision = 0;
  std::vector<NodeSlot> slots;
  absl::flat_hash_map<Symbol, NodeIndex> slot_of;
  std::vector<const Pod*> unbound;
  Groups<NodeIndex> nodes_by_image;
  CohortIndex cohorts;
  TermIndex terms;
  absl::flat_hash_map<Uid, Boxed<Replicas>> replicas;  // By the owner.
  Groups<const Controller*, Uid> controllers_by_owner;
  SelectorIndex<const DisruptionBudget*> budgets;
  SelectorIndex<const Service*> services;

 private:
  template <typename T>
  Table<T>& TableFor(const T&) {
    return table<T>();
  }
  Table<Controller>& TableFor(const Controller& controller) { return controllers_[controller.kind]; }

  NodeIndex ClaimSlot(const Symbol& name) {
    const auto [found, added] = slot_of.try_emplace(name, static_cast<NodeIndex>(slots.size()));
    if (!added) return found->second;
    if (free_slots_.empty()) {
      slots.emplace_back();
    } else {
      found->second = free_slots_.back();
      free_slots_.pop_back();
    }
    slots[found->second].name = name;
    return found->second;
  }
  void ReleaseSlotIfUnused(NodeIndex index) {
    if (slots[index].node != nullptr || !slots[index].pods.empty()) return;
    slot_of.erase(slots[index].name);
    slots[index] = {};
    free_slots_.push_back(index);
  }
  void ReleaseReplicasIfUnused(const Uid& uid) {
    const Replicas& group = *replicas[uid];
    if (group.controller == nullptr && group.pods.empty()) replicas.erase(uid);
  }

  void Link(Pod& pod) {
    pod.node = pod.node_name.empty() ? kNoNode : ClaimSlot(pod.node_name);
    (pod.bound() ? slots[pod.node].pods : unbound).push_back(&pod);
    cohorts.Add(pod);
    if (pod.bound() && !pod.finished()) terms.Add(pod);
    if (pod.owner.empty()) return;
    Replicas& group = *replicas[pod.owner->uid];
    if (group.pods.empty()) std::tie(group.ns, group.owner) = std::tie(pod.ns, pod.owner);
    group.pods.push_back(&pod);
  }
  void Unlink(const Pod& pod) {
    EraseUnordered(pod.bound() ? slots[pod.node].pods : unbound, &pod);
    if (pod.bound()) ReleaseSlotIfUnused(pod.node);
    cohorts.Remove(pod);
    if (pod.bound() && !pod.finished()) terms.Remove(pod);
    if (pod.owner.empty()) return;
    EraseUnordered(replicas[pod.owner->uid]->pods, &pod);
    ReleaseReplicasIfUnused(pod.owner->uid);
  }

  void Link(Node& node) {
    const NodeIndex index = ClaimSlot(node.name);
    slots[index].node = &node;
    for (const Image& image : node.images) {
      // A node may list a name twice.
      const absl::Span<const NodeIndex> holders = nodes_by_image.Of(image.name);
      if (holders.empty() || holders.back() != index) nodes_by_image.Add(image.name, index);
    }
  }
  void Unlink(const Node& node) {
    const NodeIndex index = slot_of.at(node.name);
    slots[index].node = nullptr;
    for (const Image& image : node.images) nodes_by_image.Remove(image.name, index);
    ReleaseSlotIfUnused(index);
  }

  void Link(Controller& controller) {
    Replicas& group = *replicas[controller.uid];
    std::tie(group.ns, group.controller) = std::pair(controller.ns, &controller);
    if (!controller.owner.empty()) controllers_by_owner.Add(controller.owner->uid, &controller);
  }
  void Unlink(const Controller& controller) {
    replicas[controller.uid]->controller = nullptr;
    ReleaseReplicasIfUnused(controller.uid);
    if (!controller.owner.empty()) controllers_by_owner.Remove(controller.owner->uid, &controller);
  }

  void Link(DisruptionBudget& budget) { budgets.Add(budget.ns, budget.selector, &budget); }
  void Unlink(const DisruptionBudget& budget) { budgets.Remove(budget.ns, budget.selector, &budget); }
  void Link(Service& service) { services.Add(service.ns, service.selector, &service); }
  void Unlink(const Service& service) { services.Remove(service.ns, service.selector, &service); }

  // The other kinds are looked up by name alone.
  template <typename T>
  void Link(T&) {}
  template <typename T>
  void Unlink(const T&) {}

  std::tuple<Table<Pod>, Table<Node>, Table<Namespace>, Table<DisruptionBudget>, Table<Service>, Table<Claim>,
             Table<Volume>, Table<CsiNode>, Table<VolumeAttachment>, Table<PriorityClass>>
      tables_;
  absl::flat_hash_map<Kind, Table<Controller>> controllers_;
  std::vector<NodeIndex> free_slots_;
};

Cluster::Cluster() : store_(std::make_unique<Store>()) {}
Cluster::Cluster(Cluster&&) noexcept = default;
Cluster& Cluster::operator=(Cluster&&) noexcept = default;
Cluster::~Cluster() = default;

Changes Cluster::Apply(Object object) {
  return std::visit([&](auto& typed) { return store_->Apply(std::move(typed)); }, object);
}

Changes Cluster::Erase(const Object& object) {
  return std::visit([&](const auto& typed) { return store_->Erase(typed); }, object);
}

uint64_t Cluster::revision() const { return store_->revision; }

void Cluster::BeginRelist(Kind kind) {
  store_->WithTable(kind, [](auto& table) { table.BeginRelist(); });
}

std::vector<Object> Cluster::Unlisted(Kind kind) const {
  std::vector<Object> unlisted;
  store_->WithTable(kind, [&](const auto& table) {
    table.ForEachUnlisted([&](const auto& object) { unlisted.emplace_back(object); });
  });
  return unlisted;
}

NodeIndex Cluster::node_slots() const { return store_->slots.size(); }
const Node* Cluster::node(NodeIndex index) const { return index < node_slots() ? store_->slots[index].node : nullptr; }
size_t Cluster::node_count() const { return store_->table<Node>().size(); }

NodeIndex Cluster::FindNode(const Symbol& name) const {
  const auto found = store_->slot_of.find(name);
  return found == store_->slot_of.end() || node(found->second) == nullptr ? kNoNode : found->second;
}

absl::Span<const NodeIndex> Cluster::NodesWithImage(const Symbol& name) const {
  return store_->nodes_by_image.Of(name);
}

size_t Cluster::pod_count() const { return store_->table<Pod>().size(); }
const Pod* Cluster::FindPod(const Symbol& ns, const Symbol& name) const {
  return store_->table<Pod>().Find({ns, name});
}
void Cluster::ForEachPod(absl::FunctionRef<void(const Pod&)> visit) const {
  for (const Pod* pod : store_->unbound) visit(*pod);
  for (const Store::NodeSlot& slot : store_->slots) {
    for (const Pod* pod : Prefetched(slot.pods)) visit(*pod);
  }
}

Pods Cluster::PodsOn(NodeIndex index) const { return index == kNoNode ? store_->unbound : store_->slots[index].pods; }

const CohortIndex& Cluster::cohorts() const { return store_->cohorts; }

const Replicas* Cluster::FindReplicas(const Uid& owner_uid) const {
  const auto found = store_->replicas.find(owner_uid);
  return found == store_->replicas.end() ? nullptr : found->second.get();
}

void Cluster::ForEachReplicas(absl::FunctionRef<void(const Replicas&)> visit) const {
  for (const auto& entry : store_->replicas) visit(*entry.second);
}

absl::Span<const Controller* const> Cluster::ControllersOwnedBy(const Uid& owner_uid) const {
  return store_->controllers_by_owner.Of(owner_uid);
}

void Cluster::ForEachTermSelecting(const Symbol& ns, const Labels& labels,
                                   absl::FunctionRef<void(const TermCarriers&)> visit) const {
  store_->terms.ForEachCandidate(ns, labels, [&](const TermCarriers& carriers) {
    if (TermCovers(carriers.carried.term, carriers.carried.ns, ns)) visit(carriers);
  });
}

bool Cluster::TermCovers(const AffinityTerm& term, const Symbol& carrier_ns, const Symbol& ns) const {
  if (term.namespaces.empty() && !term.namespace_selector) return ns == carrier_ns;
  return std::ranges::count(term.namespaces, ns) > 0 ||
         (term.namespace_selector && term.namespace_selector->Matches(NamespaceLabels(ns)));
}

const Namespace* Cluster::FindNamespace(const Symbol& name) const { return store_->FindClusterScoped<Namespace>(name); }

Labels Cluster::NamespaceLabels(const Symbol& name) const {
  const Namespace* found = FindNamespace(name);
  return found != nullptr ? found->labels : Labels({{Symbol("kubernetes.io/metadata.name"), name}});
}

std::vector<Symbol> Cluster::PodNamespaces() const { return store_->cohorts.Namespaces(); }

std::vector<const DisruptionBudget*> Cluster::BudgetsOf(const Symbol& ns, const Labels& pod_labels) const {
  std::vector<const DisruptionBudget*> budgets;
  store_->budgets.ForEachMatch(ns, pod_labels, [&](const DisruptionBudget* budget) { budgets.push_back(budget); });
  std::ranges::sort(budgets, [](const DisruptionBudget* a, const DisruptionBudget* b) { return a->name < b->name; });
  return budgets;
}

Selector Cluster::ServiceSelector(const Symbol& ns, const Labels& pod_labels) const {
  Selector all;
  store_->services.ForEachMatch(ns, pod_labels, [&](const Service* service) { all = all.And(service->selector); });
  return all;
}

const Claim* Cluster::FindClaim(const Symbol& ns, const Symbol& name) const {
  return store_->table<Claim>().Find({ns, name});
}
const Volume* Cluster::FindVolume(const Symbol& name) const { return store_->FindClusterScoped<Volume>(name); }
const CsiNode* Cluster::FindCsiNode(const Symbol& name) const { return store_->FindClusterScoped<CsiNode>(name); }
void Cluster::ForEachAttachment(absl::FunctionRef<void(const VolumeAttachment&)> visit) const {
  store_->table<VolumeAttachment>().ForEach(visit);
}
const PriorityClass* Cluster::FindPriorityClass(const Symbol& name) const {
  return store_->FindClusterScoped<PriorityClass>(name);
}

}  // namespace evenkeel::model
