#include "internal/kube/kinds.h"

#include <iterator>

namespace evenkeel::kube {
namespace {

// In the order of model::Kind.
constexpr KindInfo kBuiltInKinds[] = {
    {"Pod", kPods, true},
    {"Node", kNodes},
    {"Namespace", {"v1", "namespaces"}},
    {"ReplicaSet", {"apps/v1", "replicasets"}, true},
    {"StatefulSet", {"apps/v1", "statefulsets"}, true},
    {"ReplicationController", {"v1", "replicationcontrollers"}, true},
    {"Job", {"batch/v1", "jobs"}, true},
    {"PodDisruptionBudget", {"policy/v1", "poddisruptionbudgets"}, true},
    {"Service", {"v1", "services"}, true},
    {"PersistentVolumeClaim", {"v1", "persistentvolumeclaims"}, true},
    {"PersistentVolume", {"v1", "persistentvolumes"}},
    {"CSINode", {"storage.k8s.io/v1", "csinodes"}},
    {"VolumeAttachment", {"storage.k8s.io/v1", "volumeattachments"}},
    {"PriorityClass", {"scheduling.k8s.io/v1", "priorityclasses"}},
};
static_assert(std::size(kBuiltInKinds) == model::kKindCount);

constexpr KindInfo kCustomKinds[] = {{"DeschedulingPolicy", kPolicies}, {"DeschedulingProfile", kProfiles}};

}  // namespace

const KindInfo& InfoOf(model::Kind kind) { return kBuiltInKinds[static_cast<size_t>(kind)]; }
const KindInfo& InfoOf(CustomKind kind) { return kCustomKinds[static_cast<size_t>(kind)]; }

absl::string_view GroupOf(absl::string_view api_version) {
  const size_t slash = api_version.find('/');
  return slash == absl::string_view::npos ? "" : api_version.substr(0, slash);
}

bool IsKind(const KindInfo& info, absl::string_view api_version, absl::string_view name) {
  return info.name == name && GroupOf(info.resource.api_version) == GroupOf(api_version);
}

std::optional<model::Kind> FindKind(absl::string_view api_version, absl::string_view name) {
  for (const model::Kind kind : Members(AllKinds())) {
    if (IsKind(InfoOf(kind), api_version, name)) return kind;
  }
  return std::nullopt;
}

model::Kinds AllKinds() {
  model::Kinds kinds;
  for (int i = 0; i < model::kKindCount; ++i) kinds.Add(static_cast<model::Kind>(i));
  return kinds;
}

std::vector<model::Kind> Members(model::Kinds kinds) {
  std::vector<model::Kind> members;
  for (int i = 0; i < model::kKindCount; ++i) {
    if (kinds.Has(static_cast<model::Kind>(i))) members.push_back(static_cast<model::Kind>(i));
  }
  return members;
}

}  // namespace evenkeel::kube
