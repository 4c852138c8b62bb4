#include "internal/plugins/duplicates/duplicates.h"

#include <algorithm>
#include <queue>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "internal/placement/what_if.h"
#include "internal/plugins/common/offenders.h"

namespace evenkeel::plugins::duplicates {
namespace {

using model::NodeIndex;
using model::Pod;
using model::Replicas;

class Inspection final : public framework::Inspection {
 public:
  Inspection(const SymbolSet& excluded_owners, const framework::Survey& survey)
      : excluded_owners_(excluded_owners), cluster_(survey.cluster) {}

  void Propose(framework::Mover& mover) override {
    for (const Replicas* replicas : Crowded()) {
      mover.Yield();
      Spread(*replicas, mover);
    }
  }

  framework::Price PriceOf(const Pod& pod) override {
    if (!Covers(pod)) return nullptr;
    const placement::Tally& siblings = cluster_.OwnedBy(pod.owner->uid);
    return [&siblings](NodeIndex node) { return siblings.At(node).staying; };
  }

  bool Dislikes(const Pod& pod) override {
    return Covers(pod) && cluster_.OwnedBy(pod.owner->uid).At(pod.node).staying > 1;
  }

 private:
  bool Covers(const Pod& pod) const {
    return !pod.owner.empty() && !pod.OwnedByDaemonSet() && !HasOwnerOf(excluded_owners_, pod);
  }

  // The owners that have two pods on one node, by name.
  std::vector<const Replicas*> Crowded() const {
    // Owners are interned, so equal ones have one address.
    std::vector<std::pair<const model::Owner*, const model::Cohort*>> by_owner;
    size_t cohorts = 0;  // Growing the list instead would set the pass's peak memory where each pod is a cohort.
    cluster_.ForEachCohort([&](const model::Cohort&) { ++cohorts; });
    by_owner.reserve(cohorts);
    cluster_.ForEachCohort(
        [&](const model::Cohort& cohort) { by_owner.emplace_back(&*cohort.example().owner, &cohort); });
    std::ranges::sort(by_owner);

    absl::flat_hash_set<const Replicas*> found;
    std::vector<std::pair<const model::Owner*, const Pod*>> last_seen_on(cluster_.cluster().node_slots());
    for (const auto& [owner, cohort] : by_owner) {
      for (const model::Cohort::Member& member : cohort->members) {
        if (!cluster_.staying(member)) continue;
        const auto [last_owner, last_pod] = std::exchange(last_seen_on[member.node], {owner, member.pod});
        if (last_owner == owner && (Covers(*member.pod) || Covers(*last_pod))) {
          found.insert(cluster_.cluster().FindReplicas(owner->uid));
        }
      }
    }
    std::vector<const Replicas*> crowded(found.begin(), found.end());
    std::ranges::sort(crowded, [](const Replicas* a, const Replicas* b) {
      const auto name = [](const Replicas* r) { return std::tie(r->ns, r->owner->name, r->owner->uid); };
      return name(a) < name(b);
    });
    return crowded;
  }

  // The fewest siblings on any node that the pod could use.
  int32_t Fewest(const Pod& pod, const placement::Tally& siblings) const {
    const placement::RulesFit& fit = cluster_.nodes().Fit(pod.spec->node_rules);
    int32_t fewest = INT32_MAX - 1;
    int32_t occupied = 0;
    for (const auto& [node, count] : siblings.occupied()) {
      if (!fit.of_node[node].usable) continue;
      fewest = std::min(fewest, count.staying);
      ++occupied;
    }
    return occupied < fit.usable_count ? 0 : fewest;
  }

  // Takes one pod at a time from the most crowded node, until no node has two more than another.
  void Spread(const Replicas& replicas, framework::Mover& mover) const {
    const model::Uid& owner = replicas.owner->uid;
    const placement::Tally& siblings = cluster_.OwnedBy(owner);
    std::priority_queue<std::tuple<int32_t, int64_t, NodeIndex>> crowded;
    const auto enqueue = [&](NodeIndex node) {
      const int32_t count = siblings.At(node).staying;
      if (count > 1) crowded.emplace(count, -int64_t{cluster_.nodes().position(node)}, node);
    };
    for (const auto& entry : siblings.occupied()) enqueue(entry.first);
    const auto complaint = [&](const Pod& pod) {
      return absl::StrCat(siblings.At(pod.node).staying, " pods of its ", pod.owner->kind.view(), " share ",
                          pod.node_name.view());
    };

    const Pod& example = **std::ranges::min_element(replicas.pods, model::NameOrder);
    for (int32_t level = 0, fewest = 0; !crowded.empty();) {
      const int32_t count = std::get<0>(crowded.top());
      const NodeIndex node = std::get<2>(crowded.top());
      crowded.pop();
      if (std::exchange(level, count) != count) fewest = Fewest(example, siblings);
      if (count <= fewest + 1) return;

      std::vector<framework::Candidate> candidates;
      cluster_.ForEachStayingOn(node, [&](const Pod& pod) {
        if (pod.owner->uid == owner) candidates.push_back({&pod});
      });
      if (mover.MoveOneOf(candidates, complaint, (count - fewest) / 2) != nullptr) enqueue(node);
    }
  }

  const SymbolSet& excluded_owners_;
  const placement::WhatIf& cluster_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemoveDuplicatesArgs& args) {
  return framework::Only(framework::MakePlugin<Inspection>(
      {.reads = {model::Change::kNodeTopology, model::Change::kPodPlacement}}, ToSymbols(args.exclude_owner_kinds())));
}

}  // namespace evenkeel::plugins::duplicates
