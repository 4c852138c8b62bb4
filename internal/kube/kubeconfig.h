#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/kube/config.h"

namespace evenkeel::kube {

// Reads the files that a kubeconfig names.
using FileReader = std::function<absl::StatusOr<std::string>(const std::string& path)>;

// Merges the kubeconfigs at `paths` as kubectl does, and resolves `context`, or the current one if that is empty.
absl::StatusOr<Config> ReadKubeconfigs(const std::vector<std::string>& paths, const std::string& context,
                                       const FileReader& read);

}  // namespace evenkeel::kube
