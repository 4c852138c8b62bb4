#include "internal/plugins/topology_spread/topology_spread.h"

#include <algorithm>
#include <tuple>

#include "absl/container/node_hash_set.h"
#include "internal/plugins/topology_spread/solver.h"

namespace evenkeel::plugins::topology_spread {
namespace {

using model::NodeIndex;
using model::Pod;
using model::SpreadConstraint;

struct Settings {
  bool hard = false;
  bool soft = false;
};

class Inspection final : public framework::Inspection {
 public:
  Inspection(const Settings& settings, const framework::Survey& survey)
      : settings_(settings), cluster_(survey.cluster) {}

  void Propose(framework::Mover& mover) override {
    std::vector<Group> groups = Groups();
    std::erase_if(groups, [&](const Group& group) {
      mover.Yield();
      return std::ranges::none_of(group.rules, [&](const Rule* rule) { return Skew(cluster_, *rule).Violated(); });
    });
    for (Group& group : groups) group.first = *std::ranges::min_element(group.pods, model::NameOrder);
    // Hard rules first: room is scarce in just the clusters where they are broken.
    std::ranges::sort(groups, [](const Group& a, const Group& b) {
      return a.hard != b.hard ? a.hard : model::NameOrder(a.first, b.first);
    });
    for (const Group& group : groups) {
      mover.Yield();
      std::vector<Skew> skews;
      for (const Rule* rule : group.rules) skews.emplace_back(cluster_, *rule);
      if (std::ranges::any_of(skews, &Skew::Violated)) Solver(cluster_, std::move(skews), group.pods, mover).Run();
    }
  }

  // Every rule that counts the pod has a say, whoever carries it.
  framework::Price PriceOf(const Pod& pod) override {
    if (!indexed_) Groups();
    absl::InlinedVector<Skew, 2> skews;
    rules_by_selector_.ForEachMatch(pod.ns, pod.labels, [&](const Rule* rule) { skews.emplace_back(cluster_, *rule); });
    if (skews.empty()) return nullptr;
    return [skews = std::move(skews)](NodeIndex node) {
      framework::Cost cost = 0;
      for (const Skew& skew : skews) cost += skew.Marginal(node, skew.CountAt(node));
      return cost;
    };
  }

  // Escaping to a node without the label evens out the counts and spreads nothing.
  bool Welcomes(const Pod& victim, NodeIndex node) override {
    if (node == model::kNoNode) return true;
    const model::Labels& labels = cluster_.cluster().node(node)->labels;
    return std::ranges::all_of(*victim.spec->spread, [&](const SpreadConstraint& constraint) {
      return !Enforced(constraint) || labels.Find(constraint.topology_key) != nullptr;
    });
  }

  bool Dislikes(const Pod& pod) override {
    if (pod.spec->spread.empty() || !cluster_.staying(pod)) return false;
    if (!indexed_) Groups();
    bool overfull = false;
    rules_by_selector_.ForEachMatch(pod.ns, pod.labels,
                                    [&](const Rule* rule) { overfull |= Skew(cluster_, *rule).Overfull(pod.node); });
    return overfull;
  }

 private:
  // Pods that carry the same constraints, and the rules among those that count them.
  struct Group {
    std::vector<const Rule*> rules;
    std::vector<const Pod*> pods;  // Node by node.
    const Pod* first = nullptr;    // By name.
    bool hard = false;
  };

  bool Enforced(const SpreadConstraint& constraint) const {
    return (constraint.hard ? settings_.hard : settings_.soft) && !constraint.selector.matches_everything();
  }

  // Also indexes the rules.
  std::vector<Group> Groups() {
    indexed_ = true;
    std::vector<Group> groups;
    // Replicas share a spec, so its address finds the group at once. Other specs may join it.
    absl::flat_hash_map<std::tuple<const void*, const void*, const void*>, size_t> by_address;
    absl::flat_hash_map<std::vector<const Rule*>, size_t> by_rules;
    cluster_.ForEachStaying([&](const Pod& pod) {
      if (pod.spec->spread.empty()) return;
      const auto [known, added] = by_address.try_emplace({&pod.ns.str(), &*pod.spec, pod.labels.identity()});
      if (added) {
        std::vector<const Rule*> rules = RulesOf(pod);
        known->second = by_rules.try_emplace(rules, groups.size()).first->second;
        const bool hard = std::ranges::any_of(rules, [](const Rule* rule) { return rule->constraint.hard; });
        if (known->second == groups.size()) groups.push_back({.rules = std::move(rules), .hard = hard});
      }
      Group& group = groups[known->second];
      if (!group.rules.empty()) group.pods.push_back(&pod);
    });
    return groups;
  }

  std::vector<const Rule*> RulesOf(const Pod& pod) {
    std::vector<const Rule*> own;
    if (pod.OwnedByDaemonSet()) return own;
    for (const SpreadConstraint& constraint : pod.spec->spread) {
      if (!Enforced(constraint)) continue;
      placement::DomainScope scope = placement::SpreadScope(constraint, *pod.spec->spread, pod.spec->node_rules);
      // For a preference, a domain that the pod can never enter is no reason to move it.
      scope.only_usable = !constraint.hard;
      const auto [rule, added] = rules_.insert({pod.ns, constraint, std::move(scope)});
      if (added) rules_by_selector_.Add(pod.ns, constraint.selector, &*rule);
      if (constraint.selector.Matches(pod.labels)) own.push_back(&*rule);
    }
    return own;
  }

  const Settings& settings_;
  const placement::WhatIf& cluster_;
  bool indexed_ = false;
  absl::node_hash_set<Rule> rules_;
  model::SelectorIndex<const Rule*> rules_by_selector_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingTopologySpreadConstraintArgs& args) {
  const auto lists = [&](const char* kind) { return std::ranges::count(args.constraints(), kind) > 0; };
  return framework::Only(
      framework::MakePlugin<Inspection>({.reads = {model::Change::kNodeTopology, model::Change::kPodPlacement}},
                                        Settings{lists("DoNotSchedule"), lists("ScheduleAnyway")}));
}

}  // namespace evenkeel::plugins::topology_spread
