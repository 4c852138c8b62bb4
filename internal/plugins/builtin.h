#pragma once

#include "absl/status/status.h"
#include "internal/framework/registry.h"

namespace evenkeel::plugins {

// Called explicitly, since linkers drop static registrars that nothing refers to.
absl::Status RegisterBuiltins(framework::Registry& registry);

}  // namespace evenkeel::plugins
