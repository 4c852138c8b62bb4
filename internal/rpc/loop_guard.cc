#include "internal/rpc/loop_guard.h"

#include <algorithm>

#include "internal/model/workload.h"

namespace evenkeel::rpc {
namespace {

// How long a workload's history outlasts its hold.
constexpr absl::Duration kMemory = absl::Hours(24);

}  // namespace

void LoopGuard::NoteMove(const model::Cluster& cluster, const model::Pod& pod, absl::Time now) {
  History& history = workloads_[model::WorkloadOf(cluster, pod).uid];
  if (!history.originals.contains(pod.uid)) {
    history = {.hold = std::max(kFirstHold, 2 * history.hold)};
    history.originals.insert(pod.uid);
    for (const model::Replicas* member : model::MembersOf(cluster, pod)) {
      for (const model::Pod* sibling : member->pods) history.originals.insert(sibling->uid);
    }
  }
  history.victims[pod.name] = pod.uid;
  history.last_named = now;
}

absl::Duration LoopGuard::Hold(const model::Cluster& cluster, const model::Pod& pod, absl::Time now) {
  const auto found = workloads_.find(model::WorkloadOf(cluster, pod).uid);
  if (found == workloads_.end()) return absl::ZeroDuration();
  History& history = found->second;
  if (history.originals.contains(pod.uid) || now >= history.last_named + history.hold) return absl::ZeroDuration();
  // A planned move may never have been sent.
  const bool evicted = std::ranges::any_of(history.victims, [&](const auto& victim) {
    const model::Pod* current = cluster.FindPod(pod.ns, victim.first);
    return current == nullptr || current->uid != victim.second || !current->live();
  });
  if (!evicted) return absl::ZeroDuration();
  history.last_named = now;
  return history.hold;
}

void LoopGuard::Prune(absl::Time now) {
  absl::erase_if(workloads_,
                 [&](const auto& entry) { return now > entry.second.last_named + entry.second.hold + kMemory; });
}

}  // namespace evenkeel::rpc
