#pragma once

#include <cstdint>

#include "internal/model/constraints.h"
#include "internal/model/resources.h"
#include "internal/model/timestamp.h"

namespace evenkeel::model {

inline const Symbol kUnschedulableTaint("node.kubernetes.io/unschedulable");

// One of the names of an image in status.images.
struct Image {
  Symbol name;
  int64_t bytes = 0;
  EVENKEEL_INTERNABLE(Image, name, bytes)
};

// What a taint says about its node's life, as opposed to whom the node is for.
enum class TaintMeaning : uint8_t { kOrdinary, kDown, kCordoned, kStarting, kLeaving };
TaintMeaning MeaningOf(const Taint& taint);

// Holds nothing that a heartbeat changes.
struct Node {
  Symbol name;
  Labels labels;
  List<Taint> taints;
  Resources allocatable;
  List<Image> images;
  Timestamp created;
  Timestamp ready_changed;  // The Ready condition's last transition.
  bool ready = false;
  bool unschedulable = false;
  bool terminating = false;

  bool HasTaint(TaintMeaning meaning) const;
  // Not Ready, or still tainted as such.
  bool down() const { return !ready || HasTaint(TaintMeaning::kDown); }
  // Up, and neither starting nor marked for removal: a node that we would want a pod to land on.
  bool settled() const;
  // Empty if the node has no zone label.
  Symbol zone() const;
  bool operator==(const Node&) const = default;
};

}  // namespace evenkeel::model
