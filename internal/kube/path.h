#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace evenkeel::kube {

struct Resource {
  absl::string_view api_version;  // "v1" or "apps/v1".
  absl::string_view plural;
};

inline constexpr Resource kPods{"v1", "pods"};
inline constexpr Resource kNodes{"v1", "nodes"};
inline constexpr Resource kSecrets{"v1", "secrets"};
inline constexpr Resource kLeases{"coordination.k8s.io/v1", "leases"};
inline constexpr Resource kPolicies{"descheduling.evenkeel.dev/v1alpha1", "deschedulingpolicies"};
inline constexpr Resource kProfiles{"descheduling.evenkeel.dev/v1alpha1", "deschedulingprofiles"};

// The escaped path of a collection, an object or its subresource. Empty parts are left out.
std::string Path(const Resource& resource, absl::string_view ns = "", absl::string_view name = "",
                 absl::string_view subresource = "");

// `target` with one more query parameter, escaped. An empty value adds nothing.
std::string WithQuery(std::string target, absl::string_view key, absl::string_view value);

}  // namespace evenkeel::kube
