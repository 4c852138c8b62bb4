#include "internal/rehearsal/rehearsal.h"

#include <algorithm>

#include "internal/model/workload.h"
#include "internal/placement/pending.h"

namespace evenkeel::rehearsal {
namespace {

using model::Pod;

// Copies, since editing the cluster ends the life of pointers into it.
std::vector<model::Node> SelectNodes(const model::Cluster& cluster, const model::Selector& selector) {
  std::vector<model::Node> nodes;
  for (model::NodeIndex index = 0; index < cluster.node_slots(); ++index) {
    const model::Node* node = cluster.node(index);
    if (node != nullptr && selector.Matches(node->labels)) nodes.push_back(*node);
  }
  return nodes;
}

std::vector<Pod> UnfinishedPodsOn(const model::Cluster& cluster, const model::Node& node) {
  std::vector<Pod> pods;
  for (const Pod* pod : cluster.PodsOn(cluster.FindNode(node.name))) {
    if (!pod->finished()) pods.push_back(*pod);
  }
  return pods;
}

void SetReadiness(model::Cluster& cluster, model::Node node, bool ready, absl::Time since) {
  std::vector<model::Taint> taints = node.taints.ToVector();
  std::erase_if(taints, [](const model::Taint& taint) { return MeaningOf(taint) == model::TaintMeaning::kDown; });
  if (!ready) {
    for (const auto effect : {model::TaintEffect::kNoSchedule, model::TaintEffect::kNoExecute}) {
      taints.push_back({.key = model::Symbol("node.kubernetes.io/unreachable"), .effect = effect});
    }
  }
  node.taints = model::List<model::Taint>(std::move(taints));
  node.ready = ready;
  node.ready_changed = {absl::ToUnixSeconds(since)};
  cluster.Apply(std::move(node));
}

void SetReadiness(Pod& pod, bool ready, absl::Time since) {
  pod.ready = ready;
  pod.ready_since = {absl::ToUnixSeconds(since)};
}

// Does the disruption controller's sums.
void CountHealthy(model::Cluster& cluster, const Pod& pod, int change) {
  std::vector<model::DisruptionBudget> budgets;
  for (const model::DisruptionBudget* budget : cluster.BudgetsOf(pod.ns, pod.labels)) budgets.push_back(*budget);
  for (model::DisruptionBudget& budget : budgets) {
    budget.current_healthy += change;
    budget.disruptions_allowed = std::max(0, budget.current_healthy - budget.desired_healthy);
    cluster.Apply(std::move(budget));
  }
}

bool ReplacedOnlyWhenGone(const model::Cluster& cluster, const Pod& pod) {
  const model::Controller* controller = model::ControllerOf(cluster, pod);
  return controller != nullptr ? controller->replaces_when_gone : pod.owner->kind == "StatefulSet";
}

Pod PendingReplacement(const model::Cluster& cluster, const Pod& pod, absl::Time since) {
  Pod replacement = model::ReplacementFor(cluster, pod);
  replacement.name = pod.owner->kind == "StatefulSet" ? pod.name : model::Symbol(pod.name.str() + "-replacement");
  replacement.uid = model::Uid(pod.uid.str() + "-replacement");
  replacement.created = {absl::ToUnixSeconds(since)};
  replacement.hypothetical = false;
  return replacement;
}

}  // namespace

Outcome FailNodes(model::Cluster& cluster, const model::Selector& nodes, absl::Time since) {
  Outcome outcome;
  for (const model::Node& node : SelectNodes(cluster, nodes)) {
    ++outcome.nodes;
    SetReadiness(cluster, node, false, since);
    for (Pod& pod : UnfinishedPodsOn(cluster, node)) {
      if (pod.terminating) continue;
      ++outcome.pods;
      if (pod.ready) CountHealthy(cluster, pod, -1);
      pod.terminating = !pod.BelongsToItsNode();
      if (pod.terminating && !pod.owner.empty() && !ReplacedOnlyWhenGone(cluster, pod)) {
        cluster.Apply(PendingReplacement(cluster, pod, since));
        ++outcome.replaced;
      }
      SetReadiness(pod, false, since);
      cluster.Apply(std::move(pod));
    }
  }
  return outcome;
}

Outcome RecoverNodes(model::Cluster& cluster, const model::Selector& nodes, absl::Time since) {
  Outcome outcome;
  for (const model::Node& node : SelectNodes(cluster, nodes)) {
    ++outcome.nodes;
    if (!node.down()) continue;
    SetReadiness(cluster, node, true, since);
    for (Pod& pod : UnfinishedPodsOn(cluster, node)) {
      if (pod.terminating) {
        const bool awaited = ReplacedOnlyWhenGone(cluster, pod);
        std::optional<Pod> replacement =
            awaited ? std::optional(PendingReplacement(cluster, pod, since)) : std::nullopt;
        cluster.Erase(std::move(pod));
        if (replacement) cluster.Apply(*std::move(replacement));
        outcome.replaced += awaited ? 1 : 0;
      } else if (!pod.ready && pod.phase == model::Phase::kRunning) {
        CountHealthy(cluster, pod, 1);
        SetReadiness(pod, true, since);
        cluster.Apply(std::move(pod));
      }
    }
  }
  return outcome;
}

int StartPendingPods(model::Cluster& cluster, const placement::SchedulerConfig& config, absl::Time since) {
  std::vector<Pod> placed;
  {
    placement::WhatIf what_if(cluster);
    placement::Scheduler scheduler(what_if, config);
    const placement::PendingPods pending(what_if, scheduler);
    what_if.ForEachStaying([&](const Pod& pod) {
      if (pod.hypothetical) placed.push_back(pod);
    });
  }
  for (Pod& pod : placed) {
    pod.hypothetical = false;
    pod.unschedulable = false;
    pod.nominated_node_name = {};
    pod.phase = model::Phase::kRunning;
    pod.started = {absl::ToUnixSeconds(since)};
    SetReadiness(pod, true, since);
    CountHealthy(cluster, pod, 1);
    cluster.Apply(pod);
  }
  return static_cast<int>(placed.size());
}

}  // namespace evenkeel::rehearsal
