#pragma once

// The profiles that `plan` and `explain` work with.

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "internal/framework/profile.h"
#include "internal/kube/kinds.h"

namespace evenkeel::cmd {

struct ProfileSet {
  std::vector<api::DeschedulingPolicy> policies;
  std::vector<std::shared_ptr<const framework::Profile>> active;  // Neither suspended nor paused.
  std::vector<std::string> broken;                                // Why each of the others cannot run.
};

// Any fault is an error. With `skip_remote`, pipelines lose their `remote` entries.
absl::StatusOr<ProfileSet> ProfilesFromFiles(const std::vector<std::string>& paths, bool skip_remote);

// As in the operator, a profile that cannot run stops no other.
absl::StatusOr<ProfileSet> ProfilesFromObjects(const std::vector<kube::CustomObject>& policies,
                                               const std::vector<kube::CustomObject>& profiles, bool skip_remote);

}  // namespace evenkeel::cmd
