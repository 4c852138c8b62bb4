#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/framework/evictor.h"
#include "internal/framework/plugin.h"
#include "internal/framework/policy.h"
#include "internal/framework/registry.h"

namespace evenkeel::api {
class DeschedulingProfile;
class ProfileSpec;
}  // namespace evenkeel::api

namespace evenkeel::framework {

// One plugin in a pipeline.
struct Stage {
  std::string name;  // The pipeline entry's key, such as "removeDuplicates".
  int entry = 0;     // Its index in spec.pipeline.
  std::unique_ptr<const Plugin> plugin;
  Traits traits;
  PodFilter filter;
  bool node_fit = true;
};

// A DeschedulingProfile as a live pipeline.
struct Profile {
  std::string name;
  int32_t order = 0;
  Mode mode = Mode::kDryRun;  // The stricter of its own and its policy's.
  bool paused = false;        // By the annotation, on it or on its policy.
  std::shared_ptr<const Policy> policy;
  Evictor evictor;
  std::vector<Stage> stages;
  std::shared_ptr<const api::ProfileSpec> spec;  // With defaults; for the remote entries.

  model::Kinds kinds;    // What must be in the cluster model before it plans.
  model::Changes reads;  // What can give it new work. See also ProfileResult::waits_for.
};

// Applies the defaults, validates and builds the pipeline. The error names the field.
absl::StatusOr<std::shared_ptr<const Profile>> CompileProfile(const api::DeschedulingProfile& resource,
                                                              std::shared_ptr<const Policy> policy,
                                                              const Registry& registry);

}  // namespace evenkeel::framework
