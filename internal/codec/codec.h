// Reads, writes and checks the messages of api/ as Kubernetes JSON, by reflection on api/options.proto.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace google::protobuf {
class Message;
}

namespace evenkeel::codec {

using Message = google::protobuf::Message;

struct FromJsonOptions {
  // Skip unknown keys in place of refusing them. For objects from the server, whose schema may be newer than ours.
  bool lenient = false;
  // Where the value sits in its document, for errors.
  std::string path;
  // Advice on an unknown key that belongs outside the message's own schema, or "".
  std::function<std::string(absl::string_view key)> advise;
};

// Replaces the message's contents. Null means unset. Applies no defaults and checks only keys and types.
absl::Status FromJson(const nlohmann::json& json, Message& message, const FromJsonOptions& options = {});

// Writes the fields that are set, and every number that is not `optional`.
nlohmann::json ToJson(const Message& message);

// Fills every unset field that has a default, inside a pipeline too.
void ApplyDefaults(Message& message);

// Makes the checks that the API server makes. `path` is where the message sits in its document, for errors.
absl::Status Validate(const Message& message, const std::string& path = "");

// Reads one YAML or JSON document strictly, and applies the defaults. Does not validate.
absl::Status FromYaml(absl::string_view text, Message& message);

std::string ToYaml(const Message& message);

}  // namespace evenkeel::codec
