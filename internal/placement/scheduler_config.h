#pragma once

#include "internal/model/constraints.h"

namespace evenkeel::placement {

// The settings in which a kube-scheduler may differ from the default one.
struct SchedulerConfig {
  bool most_allocated = false;
  model::List<model::Symbol> ignored_resources;
  model::List<model::SpreadConstraint> default_constraints;  // Without selectors. Empty means the built-in ones.
  EVENKEEL_INTERNABLE(SchedulerConfig, most_allocated, ignored_resources, default_constraints)
};

}  // namespace evenkeel::placement
