#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "internal/model/workload.h"

namespace evenkeel::api {
class OpenMove;
}

namespace evenkeel::eviction {

enum class Outcome : uint8_t { kMoved, kReturned, kPending, kRemoved, kFailed };
absl::string_view OutcomeName(Outcome outcome);

// What should become of the replacement.
enum class Goal : uint8_t {
  kBetterNode,
  kAnyNode,  // The pod itself was the trouble.
  kPending,  // It knowingly waits for an autoscaler.
  kNothing,  // The pod served nothing, so no replacement is awaited.
};

// A planned move, from just before it is recorded until its outcome is known. It holds no pointer into the cluster.
struct Move {
  enum class Step : uint8_t {
    kQueued,
    kSent,  // The server may or may not have carried it out.
    kEvicted,
  };

  std::string policy;
  std::string profile;  // Empty once the profile is deleted.
  std::string plugin;
  int entry = 0;
  bool mends = false;  // A violation or balance plugin asked for it, so it should not be needed again.
  std::string reason;
  Goal goal = Goal::kBetterNode;
  absl::Time time;

  model::Workload workload;
  model::Uid owner_uid;
  bool has_controller = false;
  std::string victim_name;
  model::Uid victim_uid;
  bool victim_was_ready = true;
  model::Symbol from;
  model::Symbol to;
  std::vector<model::Symbol> landings;  // Nodes that are known to be good.

  Step step = Step::kQueued;
  bool restored = false;  // It was opened by an earlier leader, so we may have missed its replacement's creation.
  std::optional<absl::Time> victim_gone_at;
  std::string replacement_name;
  model::Uid replacement_uid;
  bool unschedulable = false;
  model::Symbol landed;
  std::optional<bool> landed_well;  // Unset until it has landed and been judged.
  std::optional<absl::Time> ready_at;
  model::Timestamp ready_transition;
  bool missed = false;  // Its workload has backed off for it.

  // "namespace/name"
  std::string VictimKey() const;
};

// Null if no pod of that name has that UID.
const model::Pod* FindPod(const model::Cluster& cluster, const model::Symbol& ns, absl::string_view name,
                          const model::Uid& uid);

// Whether the Eviction API, and not a plain deletion, ended the pod.
bool WasEvicted(const model::Pod& pod);

// Times in a status are RFC 3339, in whole seconds. What cannot be read is the infinite past.
std::string FormatStamp(absl::Time time);
absl::Time ParseStamp(absl::string_view stamp);
// For the end of a wait, which a restart must not shorten.
std::string FormatDeadline(absl::Time time);

// The reverse of Workload::ToString.
model::Workload ParseWorkload(absl::string_view text, absl::string_view uid);

api::OpenMove SaveMove(const Move& move);
Move RestoreMove(const api::OpenMove& saved, const std::string& policy);

}  // namespace evenkeel::eviction
