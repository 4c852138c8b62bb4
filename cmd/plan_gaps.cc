#include "cmd/plan_gaps.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace evenkeel::cmd {
namespace {

using model::Kind;

model::Kinds KindsInUse(const model::Cluster& cluster) {
  // No pod shows whether a budget selects it, and every cluster has the others.
  model::Kinds kinds = {Kind::kPod, Kind::kNamespace, Kind::kService, Kind::kPriorityClass, Kind::kPodDisruptionBudget};
  absl::flat_hash_set<model::Symbol> owners;
  cluster.ForEachPod([&](const model::Pod& pod) {
    owners.insert(pod.owner->kind);
    if (!pod.spec->extras->claims.empty())
      kinds |= {Kind::kPersistentVolumeClaim, Kind::kPersistentVolume, Kind::kCsiNode};
  });
  for (const Kind kind : {Kind::kReplicaSet, Kind::kStatefulSet, Kind::kReplicationController, Kind::kJob}) {
    if (owners.contains(model::Symbol(kube::InfoOf(kind).name))) kinds.Add(kind);
  }
  return kinds;
}

}  // namespace

absl::string_view WithoutKind(Kind kind) {
  switch (kind) {
    case Kind::kPod:
    case Kind::kNode:
      return "there is nothing to move";
    case Kind::kNamespace:
      return "namespaces count as unlabelled and not paused";
    case Kind::kReplicaSet:
    case Kind::kStatefulSet:
    case Kind::kReplicationController:
    case Kind::kJob:
      return "their pods' replacements and rollouts cannot be predicted";
    case Kind::kPodDisruptionBudget:
      return "none holds a pod back in this plan";
    case Kind::kService:
      return "the scheduler's default spreading may be mispredicted";
    case Kind::kPersistentVolumeClaim:
    case Kind::kPersistentVolume:
      return "pods with claims show as blocked";
    case Kind::kCsiNode:
    case Kind::kVolumeAttachment:
      return "limits on attached volumes may be overlooked";
    case Kind::kPriorityClass:
      return "a priorityThreshold that names one protects every pod";
  }
  return "";
}

std::vector<Gap> DumpGaps(const kube::Snapshot& dump, model::Kinds needed) {
  const model::Kinds in_use = KindsInUse(dump.cluster);
  constexpr model::Kinds kDispensable = {Kind::kNamespace, Kind::kService, Kind::kPriorityClass,
                                         Kind::kPodDisruptionBudget, Kind::kCsiNode};
  std::vector<Gap> gaps;
  for (const Kind kind : kube::Members(needed)) {
    if (dump.kinds.Has(kind) || !in_use.Has(kind)) continue;
    gaps.push_back({absl::StrCat("the dump has no ", kube::InfoOf(kind).resource.plural, ", so ", WithoutKind(kind)),
                    !kDispensable.Has(kind)});
  }
  return gaps;
}

std::string DumpCommand() {
  const auto plural = [](std::string* out, Kind kind) { absl::StrAppend(out, kube::InfoOf(kind).resource.plural); };
  return absl::StrCat("kubectl get -A -o json ", absl::StrJoin(kube::Members(kube::AllKinds()), ",", plural));
}

}  // namespace evenkeel::cmd
