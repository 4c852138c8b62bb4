#include "internal/placement/node_table.h"

#include <algorithm>
#include <numeric>

#include "absl/container/flat_hash_set.h"

namespace evenkeel::placement {
namespace {

using model::Symbol;

const model::Taint* FirstUntolerated(const model::NodeRules& rules, const model::Node& node) {
  for (const model::Taint& taint : node.taints) {
    if (taint.effect != model::TaintEffect::kPreferNoSchedule && !rules.Tolerates(taint)) return &taint;
  }
  return nullptr;
}

// Down since it registered, and not for want of heartbeats.
bool IsJoining(const model::Node& node) {
  constexpr int64_t kRegistrationSeconds = 10;
  const auto unreachable = [](const model::Taint& taint) { return taint.key == "node.kubernetes.io/unreachable"; };
  return node.ready_changed.seconds <= node.created.seconds + kRegistrationSeconds &&
         std::ranges::none_of(node.taints, unreachable);
}

NodeFit FitOf(const model::NodeRules& rules, const model::Node& node) {
  NodeFit fit;
  fit.cordoned = node.unschedulable && !rules.Tolerates({.key = model::kUnschedulableTaint});
  fit.tolerated = FirstUntolerated(rules, node) == nullptr;
  fit.selected = rules.Selects(node.labels, node.name);
  fit.preference = static_cast<int16_t>(std::min(rules.Preference(node.labels, node.name), 30'000));
  for (const model::Taint& taint : node.taints) {
    if (taint.effect == model::TaintEffect::kPreferNoSchedule && !rules.Tolerates(taint)) ++fit.soft_taints;
  }
  return fit;
}

std::vector<NodeIndex> SoleNodes(const Domains& domains) {
  std::vector<NodeIndex> sole(domains.size(), kNoNode);
  for (NodeIndex index = 0; index < domains.of_node.size(); ++index) {
    if (domains.Of(index) != kNoDomain && std::exchange(sole[domains.Of(index)], index) != kNoNode) return {};
  }
  return sole;
}

}  // namespace

NodeTable::NodeTable(const model::Cluster& cluster)
    : cluster_(cluster),
      position_(cluster.node_slots(), kNoNode),
      name_rank_(position_),
      settled_(cluster.node_slots()) {
  // Sorting by keys that lie side by side is several times quicker.
  std::vector<absl::string_view> names(cluster.node_slots());
  std::vector<int64_t> created(cluster.node_slots());
  for (NodeIndex index = 0; index < cluster.node_slots(); ++index) {
    const model::Node* node = cluster.node(index);
    if (node == nullptr) continue;
    by_name_.push_back(index);
    names[index] = node->name.view();
    created[index] = node->created.seconds;
    settled_[index] = node->settled();
  }
  std::ranges::sort(by_name_, {}, [&](NodeIndex index) { return names[index]; });
  for (uint32_t rank = 0; rank < by_name_.size(); ++rank) name_rank_[by_name_[rank]] = rank;

  order_ = by_name_;
  std::ranges::stable_sort(order_, {}, [&](NodeIndex index) { return created[index]; });
  struct Zone {
    uint32_t rank;
    uint32_t nodes = 0;
  };
  absl::flat_hash_map<Symbol, Zone> zones;
  std::vector<std::pair<uint32_t, uint32_t>> turn(cluster.node_slots());
  for (const NodeIndex index : order_) {
    Zone& zone =
        zones.try_emplace(cluster.node(index)->zone(), Zone{static_cast<uint32_t>(zones.size())}).first->second;
    turn[index] = {zone.nodes++, zone.rank};
  }
  std::ranges::sort(order_, {}, [&](NodeIndex index) { return turn[index]; });
  for (uint32_t position = 0; position < order_.size(); ++position) position_[order_[position]] = position;
}

const RulesFit& NodeTable::Fit(const model::Interned<model::NodeRules>& rules) const {
  std::unique_ptr<RulesFit>& cached = fits_[rules];
  if (cached != nullptr) return *cached;
  cached = std::make_unique<RulesFit>();
  cached->of_node.resize(cluster_.node_slots());
  bool one_is_joining = false;
  for (const NodeIndex index : by_name_) {
    const model::Node& node = *cluster_.node(index);
    NodeFit& fit = cached->of_node[index] = FitOf(*rules, node);
    fit.usable = fit.passes() && settled_[index];
    cached->selected_count += fit.selected ? 1 : 0;
    cached->usable_count += fit.usable ? 1 : 0;
    if (fit.usable) cached->best_preference = std::max(cached->best_preference, fit.preference);
    if (!fit.selected || settled_[index] || !node.down()) continue;
    // Nodes are replaced one by one all the time. One that is only joining is no outage.
    if (IsJoining(node) && !std::exchange(one_is_joining, true)) continue;
    cached->down_since.push_back((node.ready_changed.is_set() ? node.ready_changed : node.created).time());
  }
  std::ranges::sort(cached->down_since, std::greater<>());
  return *cached;
}

Verdict NodeTable::RulesVerdict(const model::Interned<model::NodeRules>& rules, NodeIndex node) const {
  const NodeFit& fit = Fit(rules).of_node[node];
  if (fit.cordoned) return {Filter::kCordoned};
  if (!fit.tolerated) return {Filter::kTaint, FirstUntolerated(*rules, *cluster_.node(node))->key};
  return fit.selected ? Verdict{} : Verdict{Filter::kNodeAffinity};
}

Domains NodeTable::ReadDomains(const Symbol& key) const {
  Domains domains{.key = key, .of_node = std::vector(cluster_.node_slots(), kNoDomain)};
  absl::flat_hash_map<Symbol, DomainId> ids;
  for (const NodeIndex index : by_name_) {
    const Symbol* value = cluster_.node(index)->labels.Find(key);
    if (value == nullptr) continue;
    const auto [id, added] = ids.try_emplace(*value, domains.size());
    if (added) domains.names.push_back(*value);
    domains.of_node[index] = id->second;
  }
  return domains;
}

// From the key's whole domains, which is far quicker than reading the nodes' labels again.
Domains NodeTable::NarrowDomains(const DomainScope& scope) const {
  const std::vector<NodeFit>& fits = Fit(scope.rules).of_node;
  const Domains& whole = DomainsOf(scope.key);
  std::vector<NodeIndex> members = by_name_;
  std::erase_if(members, [&](NodeIndex index) {
    return whole.Of(index) == kNoDomain || (scope.honor_node_affinity && !fits[index].selected) ||
           (scope.honor_taints && !fits[index].tolerated);
  });
  for (const Symbol& key : scope.required_keys) {
    std::erase_if(members, [&other = DomainsOf(key)](NodeIndex index) { return other.Of(index) == kNoDomain; });
  }

  Domains domains{.key = scope.key, .of_node = std::vector(cluster_.node_slots(), kNoDomain)};
  std::vector<DomainId> ids(whole.size(), kNoDomain);
  for (const NodeIndex index : members) {
    DomainId& id = ids[whole.Of(index)];
    if (id != kNoDomain || (scope.only_usable && !fits[index].usable)) continue;
    id = domains.size();
    domains.names.push_back(whole.names[whole.Of(index)]);
  }
  for (const NodeIndex index : members) domains.of_node[index] = ids[whole.Of(index)];
  return domains;
}

const Domains& NodeTable::DomainsOf(const DomainScope& scope) const {
  if (const auto found = domains_.find(scope); found != domains_.end()) return *found->second;
  auto domains =
      std::make_unique<Domains>(scope == DomainScope{.key = scope.key} ? ReadDomains(scope.key) : NarrowDomains(scope));
  domains->sole_node = SoleNodes(*domains);
  return *(domains_[scope] = std::move(domains));
}

size_t NodeTable::cached_bytes() const {
  return cluster_.node_slots() * (fits_.size() * sizeof(NodeFit) + domains_.size() * 4 * sizeof(DomainId));
}

void NodeTable::Forget() {
  fits_.clear();
  domains_.clear();
}

DomainScope SpreadScope(const model::SpreadConstraint& constraint,
                        const model::List<model::SpreadConstraint>& constraints,
                        const model::Interned<model::NodeRules>& rules) {
  std::vector<Symbol> other_keys;
  for (const model::SpreadConstraint& other : constraints) {
    if (other.hard == constraint.hard && other.topology_key != constraint.topology_key) {
      other_keys.push_back(other.topology_key);
    }
  }
  return {constraint.topology_key, model::List<Symbol>(std::move(other_keys)), rules, constraint.honor_node_affinity,
          constraint.honor_taints};
}

}  // namespace evenkeel::placement
