#include "internal/plugins/topology_spread/topology_spread.h"

#include <algorithm>
#include <tuple>

#include "absl/container/node_hash_map.h"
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
    std::vector<Group> groups = ViolatingGroups(mover);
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

  // A replacement may bring a new rule. Other plugins need no further turn for that: it can only hold their moves.
  bool Refresh() override {
    census_due_ = true;
    return false;
  }

  // Every rule that counts the pod has a say, whoever carries it.
  framework::Price PriceOf(const Pod& pod) override {
    Skews skews = SkewsCounting(pod);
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
    return std::ranges::all_of(victim.spec->spread, [&](const SpreadConstraint& constraint) {
      return !Enforced(constraint) || labels.Find(constraint.topology_key) != nullptr;
    });
  }

  bool Dislikes(const Pod& pod) override {
    if (pod.spec->spread.empty() || !cluster_.staying(pod)) return false;
    return std::ranges::any_of(SkewsCounting(pod), [&](const Skew& skew) { return skew.Overfull(pod.node); });
  }

 private:
  using Rules = absl::InlinedVector<const Rule*, 2>;
  using Skews = absl::InlinedVector<Skew, 2>;
  // Each rule, with the last census in which a staying pod carried it.
  using KnownRules = absl::node_hash_map<Rule, int>;

  // Pods that carry the same constraints, and the rules among those that count them.
  struct Group {
    Rules rules;
    std::vector<const Pod*> pods;  // Node by node.
    const Pod* first = nullptr;    // By name.
    bool hard = false;
  };

  bool Enforced(const SpreadConstraint& constraint) const {
    return (constraint.hard ? settings_.hard : settings_.soft) && !constraint.selector.matches_everything();
  }

  Skews SkewsCounting(const Pod& pod) {
    if (census_due_) TakeCensus([](const model::Cohort&, const Rules&) {});
    Skews skews;
    rules_by_selector_.ForEachMatch(pod.ns, pod.labels, [&](const KnownRules::value_type* known) {
      if (known->second == census_) skews.emplace_back(cluster_, known->first);
    });
    return skews;
  }

  std::vector<Group> ViolatingGroups(framework::Mover& mover) {
    absl::flat_hash_map<Rules, std::vector<const Pod*>> carriers;
    // Each of a StatefulSet's pods is a cohort, and they share their rules.
    absl::flat_hash_map<const Rule*, bool> verdicts;
    const auto violated = [&](const Rule* rule) {
      const auto [verdict, added] = verdicts.try_emplace(rule);
      if (added) verdict->second = Skew(cluster_, *rule).Violated();
      return verdict->second;
    };
    TakeCensus([&](const model::Cohort& cohort, const Rules& rules) {
      mover.Yield();
      if (std::ranges::none_of(rules, violated)) return;
      std::vector<const Pod*>& pods = carriers[rules];
      cluster_.ForEachStayingIn(cohort, [&](const Pod& pod) { pods.push_back(&pod); });
    });
    std::vector<Group> groups;
    for (auto& [rules, pods] : carriers) {
      std::ranges::sort(pods, {}, [&](const Pod* pod) { return cluster_.nodes().name_rank(pod->node); });
      const Pod* first = std::ranges::min(pods, model::NameOrder);
      const bool hard = std::ranges::any_of(rules, [](const Rule* rule) { return rule->constraint.hard; });
      groups.push_back({rules, std::move(pods), first, hard});
    }
    return groups;
  }

  // Indexes the rules that staying pods carry, and visits their cohorts, each with those of its rules that count it.
  void TakeCensus(absl::FunctionRef<void(const model::Cohort&, const Rules&)> visit) {
    ++census_;
    census_due_ = false;
    const auto stays = [&](const model::Cohort::Member& member) { return cluster_.staying(member); };
    cluster_.ForEachCohort([&](const model::Cohort& cohort) {
      const Pod& pod = cohort.example();
      if (pod.spec->spread.empty() || pod.OwnedByDaemonSet() || std::ranges::none_of(cohort.members, stays)) return;
      Rules own;
      for (const SpreadConstraint& constraint : pod.spec->spread) {
        if (!Enforced(constraint)) continue;
        placement::DomainScope scope = placement::SpreadScope(constraint, pod.spec->spread, pod.spec->node_rules);
        // For a preference, a domain that the pod can never enter is no reason to move it.
        scope.only_usable = !constraint.hard;
        const auto [known, added] = rules_.insert_or_assign({pod.ns, constraint, std::move(scope)}, census_);
        if (added) rules_by_selector_.Add(pod.ns, constraint.selector, &*known);
        if (constraint.selector.Matches(pod.labels)) own.push_back(&known->first);
      }
      visit(cohort, own);
    });
  }

  const Settings& settings_;
  const placement::WhatIf& cluster_;
  int census_ = 0;
  bool census_due_ = true;
  KnownRules rules_;
  model::SelectorIndex<const KnownRules::value_type*> rules_by_selector_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingTopologySpreadConstraintArgs& args) {
  const auto lists = [&](const char* kind) { return std::ranges::count(args.constraints(), kind) > 0; };
  return framework::Only(
      framework::MakePlugin<Inspection>({.reads = {model::Change::kNodeTopology, model::Change::kPodPlacement}},
                                        Settings{lists("DoNotSchedule"), lists("ScheduleAnyway")}));
}

}  // namespace evenkeel::plugins::topology_spread
