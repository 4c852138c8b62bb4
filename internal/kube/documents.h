#pragma once

#include <rapidjson/fwd.h>

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "internal/kube/input.h"

// Reads JSON or YAML of any length in the memory that one object needs.
namespace evenkeel::kube {

// A document, or one of a list's items. It is valid only during the call that passes it.
struct Document {
  const rapidjson::Value& value;
  enum class Role {
    kWhole,
    kItem,
    kEmptiedList,  // What is left of a list, after its items.
  } role;
  // For an item: the list's other members, as far as they came before it in JSON.
  absl::string_view list_api_version;
  absl::string_view list_kind;
};

enum class Lists { kKeep, kSplit };

// Passes on each document that is not empty. With Lists::kSplit, the elements of a document's "items", or of a document
// that is an array, are passed on one by one. Errors name the line.
absl::Status ForEachDocument(Input& input, Lists lists, absl::FunctionRef<absl::Status(const Document&)> visit);

absl::Status TooDeep();

// The member of that name; null if `object` lacks it or is no object.
const rapidjson::Value& Member(const rapidjson::Value& object, absl::string_view name);
// Empty if `value` is no string.
absl::string_view TextOf(const rapidjson::Value& value);
std::string ToJson(const rapidjson::Value& value);

}  // namespace evenkeel::kube
