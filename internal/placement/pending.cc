#include "internal/placement/pending.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <tuple>

namespace evenkeel::placement {
namespace {

using model::Pod;

bool QueueOrder(const Pod* a, const Pod* b) {
  const auto rank = [](const Pod* pod) {
    return std::tuple(pod->nominated_node_name.empty(), -int64_t{pod->spec->extras->priority}, pod->created);
  };
  return rank(a) != rank(b) ? rank(a) < rank(b) : model::NameOrder(a, b);
}

}  // namespace

NodeIndex PickLanding(const Prediction& prediction, const Pod& pod) {
  // Unlike Abseil's, this hash is the same in every run.
  const size_t hash = std::hash<std::string_view>{}({pod.name.view().data(), pod.name.view().size()});
  return prediction.landings[hash % prediction.landings.size()];
}

PendingPods::PendingPods(WhatIf& what_if, Scheduler& scheduler) : what_if_(what_if), scheduler_(scheduler) {
  std::vector<const Pod*> queue;
  for (const Pod* pod : what_if.cluster().PodsOn(kNoNode)) {
    if (pod->live() && !pod->spec->extras->has_scheduling_gates) queue.push_back(pod);
  }
  std::ranges::sort(queue, QueueOrder);

  absl::flat_hash_map<std::tuple<model::Symbol, model::Labels, model::Interned<model::PodSpec>>, size_t> stuck_groups;
  for (const Pod* pod : queue) {
    if (const NodeIndex nominated = what_if.cluster().FindNode(pod->nominated_node_name); nominated != kNoNode) {
      what_if.Place(*pod, nominated);
      continue;
    }
    const auto alike = std::tuple(pod->ns, pod->labels, pod->spec);
    if (!stuck_groups.contains(alike)) {
      what_if.Trim();
      if (const Prediction prediction = scheduler.Predict(*pod); !prediction.landings.empty()) {
        what_if.Place(*pod, PickLanding(prediction, *pod));
        continue;
      }
      stuck_groups[alike] = stuck_.size();
      stuck_.emplace_back();
    }
    stuck_[stuck_groups[alike]].push_back({pod});
  }
}

bool PendingPods::TakeRoomOf(const Pod& victim) {
  bool taken = false;
  for (std::vector<Stuck>& group : stuck_) {
    const Pod& example = *group.front().pod;
    const auto counts_victim = [&](const auto& term) { return term.selector.Matches(victim.labels); };
    const bool related = (example.ns == victim.ns && std::ranges::any_of(example.spec->spread, counts_victim)) ||
                         std::ranges::any_of(example.spec->affinity, counts_victim);
    if (!related && !(scheduler_.HasRoom(example, victim.node) &&
                      what_if_.nodes().Fit(example.spec->node_rules).of_node[victim.node].passes())) {
      continue;
    }
    for (Stuck& stuck : group) {
      if (stuck.placed != nullptr && what_if_.staying(*stuck.placed)) continue;
      const Prediction prediction = scheduler_.Predict(*stuck.pod);
      if (prediction.landings.empty()) break;
      stuck.placed = &what_if_.Place(*stuck.pod, PickLanding(prediction, *stuck.pod));
      taken = true;
    }
  }
  return taken;
}

}  // namespace evenkeel::placement
