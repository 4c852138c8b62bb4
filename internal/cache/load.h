#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "internal/kube/client.h"
#include "internal/kube/snapshot.h"

// Reads a cluster once, with no other right than to list.
namespace evenkeel::cache {

struct LoadOptions {
  // Told why a kind may not be listed; that kind is then missing from Snapshot::kinds. If this is empty, or the kind is
  // pods or nodes, Load fails instead.
  std::function<void(model::Kind, const std::string& message)> on_forbidden;
  // After each page, with the number of that resource's objects so far.
  std::function<void(absl::string_view resource, size_t count)> on_progress;
};

// Leaves the snapshot's policies and profiles empty: they decide the kinds, so they are read first, with ListCustom.
absl::StatusOr<kube::Snapshot> Load(kube::Client& client, model::Kinds kinds, const LoadOptions& options = {},
                                    const std::stop_token& stop = {});

// Sorted by name. There are none if the CRD is not installed.
absl::StatusOr<std::vector<kube::CustomObject>> ListCustom(kube::Client& client, kube::CustomKind kind,
                                                           const std::stop_token& stop = {});

}  // namespace evenkeel::cache
