#include "internal/framework/seat.h"

#include <algorithm>
#include <tuple>

namespace evenkeel::framework {

std::vector<Seat> SeatsOf(const PassInput& input, bool enforcing_only) {
  std::vector<Seat> seats;
  for (const ProfileRun& run : input.profiles) {
    if (enforcing_only && !run.enforcing) continue;
    for (const Stage& stage : run.profile->stages) seats.push_back({&run, &stage});
  }
  std::ranges::stable_sort(seats, [](const Seat& a, const Seat& b) {
    return std::forward_as_tuple(a.kind(), a.profile().order, a.profile().name) <
           std::forward_as_tuple(b.kind(), b.profile().order, b.profile().name);
  });
  return seats;
}

Succession SuccessionOf(const model::Cluster& cluster, const Seat& seat, const model::Pod& pod) {
  if (pod.finished() || pod.owner.empty()) return Succession::kNone;
  if (seat.kind() == PluginKind::kRestart) {
    const model::Node* node = cluster.node(pod.node);
    return pod.ready && node != nullptr && node->ready ? Succession::kPredicted : Succession::kUnfollowed;
  }
  // A DaemonSet does not put a pod back on a node whose taints or labels now rule it out.
  if (pod.OwnedByDaemonSet() && seat.stage->traits.kind == PluginKind::kViolation) {
    const model::Node& node = *cluster.node(pod.node);
    const model::NodeRules& rules = *pod.spec->node_rules;
    const auto bars = [&](const model::Taint& taint) {
      return taint.effect != model::TaintEffect::kPreferNoSchedule && !rules.Tolerates(taint);
    };
    if (!rules.Selects(node.labels, node.name) || std::ranges::any_of(node.taints, bars)) return Succession::kNone;
  }
  return Succession::kPredicted;
}

}  // namespace evenkeel::framework
