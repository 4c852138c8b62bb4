#pragma once

// The other objects that decide where a replacement lands, or whether a pod may be evicted.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "internal/model/node.h"
#include "internal/model/pod.h"

namespace evenkeel::model {

enum class Kind : uint8_t {
  kPod,
  kNode,
  kNamespace,
  kReplicaSet,
  kStatefulSet,
  kReplicationController,
  kJob,
  kPodDisruptionBudget,
  kService,
  kPersistentVolumeClaim,
  kPersistentVolume,
  kCsiNode,
  kVolumeAttachment,
  kPriorityClass,
};
inline constexpr int kKindCount = static_cast<int>(Kind::kPriorityClass) + 1;

// The emergency stop, on a policy, a profile or a namespace.
inline constexpr absl::string_view kPausedAnnotation = "descheduling.evenkeel.dev/paused";
// Whether the annotation's value stops evictions. Whatever does not plainly say no, does.
bool IsPausedValue(absl::string_view value);

struct Namespace {
  Symbol name;
  Labels labels;
  bool paused = false;
  bool terminating = false;
  bool operator==(const Namespace&) const = default;
};

// A ReplicaSet, StatefulSet, ReplicationController or Job.
struct Controller {
  Kind kind = Kind::kReplicaSet;
  Symbol ns;
  Symbol name;
  Uid uid;
  Interned<Owner> owner;
  Selector selector;
  // Left empty when `replicas` is 0: a Deployment keeps ten old ReplicaSets.
  Labels template_labels;
  Interned<PodSpec> template_spec;
  Symbol template_node_name;
  Symbol update_revision;  // A StatefulSet's status.updateRevision.
  int32_t replicas = 0;    // Wanted; for a Job its parallelism, or 0 while it is suspended or once it has finished.
  bool edited = false;     // metadata.generation is above 1, so the template may have changed.
  bool terminating = false;
  // A StatefulSet with the RollingUpdate strategy whose current and update revisions differ, or whose status lags
  // behind its generation.
  bool updating = false;
  bool ordered_ready = false;  // A StatefulSet whose podManagementPolicy is OrderedReady.
  // The old pod is gone before its replacement is made: StatefulSets, and Jobs whose podReplacementPolicy is Failed.
  bool replaces_when_gone = false;
  bool operator==(const Controller&) const = default;
};

struct DisruptionBudget {
  Symbol ns;
  Symbol name;
  Selector selector;  // Selector::Nothing() for null.
  int32_t disruptions_allowed = 0;
  int32_t current_healthy = 0;
  int32_t desired_healthy = 0;
  List<Symbol> disrupted_pods;  // The names in status.disruptedPods, sorted.
  bool status_current = false;  // status.observedGeneration has reached metadata.generation.
  bool always_allow_unhealthy = false;
  bool operator==(const DisruptionBudget&) const = default;
};

struct Service {
  Symbol ns;
  Symbol name;
  Selector selector;  // Selector::Nothing() if it has none.
  bool operator==(const Service&) const = default;
};

struct Claim {
  Symbol ns;
  Symbol name;
  Symbol volume_name;
  Symbol storage_class;
  bool bound = false;  // status.phase is Bound.
  bool terminating = false;
  bool single_pod = false;  // ReadWriteOncePod.
  bool operator==(const Claim&) const = default;
};

struct Volume {
  Symbol name;
  Labels labels;
  std::optional<std::vector<NodeSelectorTerm>> node_affinity;
  Symbol csi_driver;
  Symbol csi_handle;
  bool operator==(const Volume&) const = default;
};

struct CsiNode {
  Symbol name;
  List<Amount> limits;  // Per driver that states allocatable.count.
  bool operator==(const CsiNode&) const = default;
};

struct VolumeAttachment {
  Symbol name;
  Symbol node_name;
  Symbol volume_name;
  bool operator==(const VolumeAttachment&) const = default;
};

struct PriorityClass {
  Symbol name;
  int32_t value = 0;
  bool operator==(const PriorityClass&) const = default;
};

using Object = std::variant<Pod, Node, Namespace, Controller, DisruptionBudget, Service, Claim, Volume, CsiNode,
                            VolumeAttachment, PriorityClass>;

}  // namespace evenkeel::model
