#pragma once

#include <vector>

#include "internal/placement/scheduler.h"

namespace evenkeel::placement {

// One of a prediction's landings, chosen by the pod's name so that pods scatter as the scheduler's ties do.
NodeIndex PickLanding(const Prediction& prediction, const model::Pod& pod);

// The pods that wait in the scheduler's queue, ahead of any replacement that we cause.
class PendingPods {
 public:
  // Places each on the node that it is nominated for or would be given, and remembers those that have no place.
  PendingPods(WhatIf& what_if, Scheduler& scheduler);

  // Places those without a place that `victim`'s leaving makes room for. Returns whether there were any.
  bool TakeRoomOf(const model::Pod& victim);

 private:
  struct Stuck {
    const model::Pod* pod;
    const model::Pod* placed = nullptr;  // It may have been rolled back since.
  };

  WhatIf& what_if_;
  Scheduler& scheduler_;
  std::vector<std::vector<Stuck>> stuck_;  // Alike pods together: if one has no place, none has.
};

}  // namespace evenkeel::placement
