#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "internal/kube/path.h"
#include "internal/model/changes.h"

namespace evenkeel::kube {

struct KindInfo {
  absl::string_view name;  // "Pod".
  Resource resource;
  bool namespaced = false;
};

enum class CustomKind : uint8_t { kPolicy, kProfile };

const KindInfo& InfoOf(model::Kind kind);
const KindInfo& InfoOf(CustomKind kind);

// "apps" for "apps/v1", and empty for "v1".
absl::string_view GroupOf(absl::string_view api_version);

// Matches the group and the name. The version does not matter.
bool IsKind(const KindInfo& info, absl::string_view api_version, absl::string_view name);
std::optional<model::Kind> FindKind(absl::string_view api_version, absl::string_view name);

model::Kinds AllKinds();
std::vector<model::Kind> Members(model::Kinds kinds);

// One of our own resources. It stays JSON here, so that a bad one is its reader's business and stops no other.
struct CustomObject {
  std::string name;
  std::string json;  // The whole object, without managedFields.
};

}  // namespace evenkeel::kube
