#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "e2e/bench/blueprint.h"

namespace evenkeel::bench {

enum class Detail {
  kLean,  // Only what decides where pods go.
  kFull,  // As a real cluster stores them, with managedFields, probes and the like: about 5 KB a pod.
};

// Passes on each of the cluster's objects as JSON, with its key in etcd.
void ForEachManifest(const Blueprint& blueprint, Detail detail,
                     absl::FunctionRef<void(const std::string& key, const std::string& json)> visit);

// Writes them all as one List.
void WriteDump(const Blueprint& blueprint, const std::string& path);

}  // namespace evenkeel::bench
