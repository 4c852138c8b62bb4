#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/kube/kinds.h"
#include "internal/model/cluster.h"

namespace evenkeel::kube {

// A cluster at one moment.
struct Snapshot {
  model::Cluster cluster;
  model::Kinds kinds;                  // Those of which a dump holds an object, or that were listed.
  std::vector<CustomObject> policies;  // Sorted by name, like the profiles.
  std::vector<CustomObject> profiles;
};

// Reads what `kubectl get -o json` or `-o yaml` prints: lists, single objects, and any number of them in a row.
// Other kinds than ours are skipped, and of two objects with one name the later wins. "-" is standard input.
absl::StatusOr<Snapshot> LoadSnapshot(const std::string& path);
absl::StatusOr<Snapshot> ParseSnapshot(absl::string_view text);

// One object with its apiVersion and kind, from JSON or YAML.
absl::StatusOr<model::Object> ParseObject(absl::string_view text);

}  // namespace evenkeel::kube
