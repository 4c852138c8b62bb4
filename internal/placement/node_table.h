#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/model/cluster.h"
#include "internal/placement/verdict.h"

namespace evenkeel::placement {

using model::kNoNode;
using model::NodeIndex;

using DomainId = uint32_t;
inline constexpr DomainId kNoDomain = std::numeric_limits<DomainId>::max();

// The values of one topology key among some of the nodes.
struct Domains {
  model::Symbol key;
  std::vector<DomainId> of_node;  // kNoDomain for a node without the key, or one that is left out.
  std::vector<model::Symbol> names;
  std::vector<NodeIndex> sole_node;  // By domain, if each has just one node, as with hostnames. Otherwise empty.

  DomainId Of(NodeIndex node) const { return node < of_node.size() ? of_node[node] : kNoDomain; }
  bool per_node() const { return !sole_node.empty(); }
  int32_t size() const { return static_cast<int32_t>(names.size()); }
};

// Which nodes a Domains covers.
struct DomainScope {
  model::Symbol key;
  model::List<model::Symbol> required_keys;
  model::Interned<model::NodeRules> rules;
  bool honor_node_affinity = false;
  bool honor_taints = false;
  bool only_usable = false;  // Leaves out the domains in which no node is usable under `rules`.
  EVENKEEL_INTERNABLE(DomainScope, key, required_keys, rules, honor_node_affinity, honor_taints, only_usable)
};

// How one node suits one set of node rules.
struct NodeFit {
  bool cordoned = false;  // And the rules do not tolerate that.
  bool tolerated = false;
  bool selected = false;
  bool usable = false;      // The filters pass, and the node is one that we would want a pod to land on.
  int16_t soft_taints = 0;  // Untolerated PreferNoSchedule taints.
  int16_t preference = 0;   // The weights of the preferred terms that match.

  bool passes() const { return !cordoned && tolerated && selected; }
  EVENKEEL_INTERNABLE(NodeFit, cordoned, tolerated, selected, soft_taints, preference)
};

struct RulesFit {
  std::vector<NodeFit> of_node;
  int32_t selected_count = 0;
  int32_t usable_count = 0;
  int16_t best_preference = 0;         // Among the usable nodes.
  std::vector<absl::Time> down_since;  // Of the selected nodes that are down, latest first.
};

// What follows from the nodes alone, worked out on first use. The cluster's nodes must not change while it lives.
class NodeTable {
 public:
  explicit NodeTable(const model::Cluster& cluster);

  // The nodes as the scheduler walks them: zones take turns, and within a zone older nodes come first.
  const std::vector<NodeIndex>& order() const { return order_; }
  // A node's place in that order.
  uint32_t position(NodeIndex node) const { return position_[node]; }
  const std::vector<NodeIndex>& by_name() const { return by_name_; }
  // A node's place in that one.
  uint32_t name_rank(NodeIndex node) const { return name_rank_[node]; }
  bool exists(NodeIndex node) const { return position_[node] != kNoNode; }
  bool settled(NodeIndex node) const { return settled_[node]; }

  // These three stay valid until Forget.
  const RulesFit& Fit(const model::Interned<model::NodeRules>& rules) const;
  const Domains& DomainsOf(const DomainScope& scope) const;
  const Domains& DomainsOf(const model::Symbol& key) const { return DomainsOf(DomainScope{.key = key}); }
  // Why the rules turn the node down, if they do.
  Verdict RulesVerdict(const model::Interned<model::NodeRules>& rules, NodeIndex node) const;

  size_t cached_bytes() const;
  void Forget();

 private:
  Domains ReadDomains(const model::Symbol& key) const;
  Domains NarrowDomains(const DomainScope& scope) const;

  const model::Cluster& cluster_;
  std::vector<NodeIndex> order_;
  std::vector<uint32_t> position_;
  std::vector<NodeIndex> by_name_;
  std::vector<uint32_t> name_rank_;
  std::vector<bool> settled_;
  mutable absl::flat_hash_map<model::Interned<model::NodeRules>, std::unique_ptr<RulesFit>> fits_;
  mutable absl::flat_hash_map<DomainScope, std::unique_ptr<Domains>> domains_;
};

// The nodes over which the scheduler counts one of a pod's spread constraints. `constraints` are all of that pod's.
DomainScope SpreadScope(const model::SpreadConstraint& constraint,
                        const model::List<model::SpreadConstraint>& constraints,
                        const model::Interned<model::NodeRules>& rules);

}  // namespace evenkeel::placement
