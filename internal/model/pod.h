#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "internal/model/pod_spec.h"
#include "internal/model/timestamp.h"
#include "internal/model/uid.h"

namespace evenkeel::model {

// A node's place in the Cluster. Dense, and stable while the node or any pod on it exists.
using NodeIndex = uint32_t;
inline constexpr NodeIndex kNoNode = std::numeric_limits<NodeIndex>::max();

// The ownerReference with `controller: true`, or else the first one.
struct Owner {
  Symbol api_group;  // "apps"; empty for the core group.
  Symbol kind;
  Symbol name;
  Uid uid;
  EVENKEEL_INTERNABLE(Owner, kind, name, uid)
};

enum class Phase : uint8_t { kPending, kRunning, kSucceeded, kFailed, kUnknown };
enum class QosClass : uint8_t { kBestEffort, kBurstable, kGuaranteed };

// The empty string is kPending.
Phase ParsePhase(absl::string_view name);
absl::string_view PhaseName(Phase phase);

// What a pod's metadata says about evicting it.
struct EvictionHints {
  bool evict = false;                // descheduler.alpha.kubernetes.io/evict
  bool prefer_no_eviction = false;   // descheduler.alpha.kubernetes.io/prefer-no-eviction
  bool not_safe_to_evict = false;    // cluster-autoscaler.kubernetes.io/safe-to-evict
  bool do_not_disrupt = false;       // karpenter.sh/do-not-disrupt, for ever
  int64_t undisturbed_seconds = 0;   // karpenter.sh/do-not-disrupt, from the pod's start
  bool evict_in_background = false;  // descheduler.alpha.kubernetes.io/request-evict-only
  bool eviction_in_progress = false;
  bool mirror = false;  // A static pod's mirror.
  int32_t deletion_cost = 0;
  List<Symbol> disposable_volumes;
  List<Symbol> owner_kinds;  // Of all its ownerReferences, if it has several.

  // Takes note of one annotation, if it is one of the above.
  void Read(absl::string_view key, absl::string_view value);
  EVENKEEL_INTERNABLE(EvictionHints, evict, prefer_no_eviction, undisturbed_seconds, deletion_cost, disposable_volumes)
};

enum class ContainerList : uint8_t { kRegular, kInit, kEphemeral };

// A container that is waiting or has terminated. Running containers are not listed.
struct ContainerState {
  ContainerList list = ContainerList::kRegular;
  bool terminated = false;
  int32_t exit_code = 0;
  Symbol reason;
  EVENKEEL_INTERNABLE(ContainerState, list, terminated, exit_code, reason)
};

struct Condition {
  Symbol type;
  Symbol status;
  Symbol reason;
  EVENKEEL_INTERNABLE(Condition, type, status, reason)
};

// The part of a pod's status that most pods have in common.
struct PodState {
  Symbol reason;  // status.reason
  std::vector<ContainerState> containers;
  std::vector<Condition> conditions;
  EVENKEEL_INTERNABLE(PodState, reason, containers, conditions)
};

struct Pod {
  Symbol ns;
  Symbol name;
  Uid uid;
  Labels labels;
  Interned<Owner> owner;  // Empty for a bare pod.
  Interned<EvictionHints> hints;
  Interned<PodSpec> spec;
  Symbol node_name;
  Symbol nominated_node_name;

  Interned<PodState> state;
  Timestamp created;
  Timestamp started;                // status.startTime
  Timestamp ready_since;            // The Ready condition's last transition.
  List<Timestamp> condition_times;  // The last transition of each of state->conditions.
  int32_t restarts = 0;             // Summed over the regular containers.
  int32_t init_restarts = 0;

  NodeIndex node = kNoNode;  // Set by the Cluster from node_name.
  Phase phase = Phase::kPending;
  QosClass qos = QosClass::kBestEffort;
  bool ready = false;
  bool terminating = false;    // deletionTimestamp is set.
  bool unschedulable = false;  // PodScheduled is False with the reason Unschedulable.
  bool hypothetical = false;   // A replacement that exists only in a plan.

  bool finished() const { return phase == Phase::kSucceeded || phase == Phase::kFailed; }
  // Neither finished nor on its way out.
  bool live() const { return !finished() && !terminating; }
  bool bound() const { return node != kNoNode; }
  bool OwnedByDaemonSet() const { return owner->kind == "DaemonSet"; }
  // Such a pod comes and goes with its node, and keeps no autoscaler from removing it.
  bool BelongsToItsNode() const { return OwnedByDaemonSet() || hints->mirror; }
  const Demand& demand() const { return *spec->demand; }
  // "namespace/name"
  std::string Key() const;
};

// By namespace and name: the order of every list that reaches a plan. Then by node, and real pods first, since a
// replacement has its victim's name.
bool NameOrder(const Pod* a, const Pod* b);

}  // namespace evenkeel::model
