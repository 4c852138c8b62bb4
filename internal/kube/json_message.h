#pragma once

#include <rapidjson/fwd.h>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace google::protobuf {
class Message;
}

namespace evenkeel::kube {

// Fills one of the messages in proto/ from Kubernetes' JSON for it, which is not protobuf's JSON. Members that the
// message lacks are skipped. Errors give the field's path, never its value.
absl::Status FillMessage(const rapidjson::Value& json, google::protobuf::Message& message);

// The same from one document of JSON or YAML text. Empty text leaves the message empty.
absl::Status ParseMessage(absl::string_view text, google::protobuf::Message& message);

// Passes on the one document in `text`, if there is one. A second is an error.
absl::Status WithDocument(absl::string_view text, absl::FunctionRef<absl::Status(const rapidjson::Value&)> visit);

// Checks syntax, size and nesting, for text that goes on to a parser without limits.
absl::Status CheckJson(absl::string_view text);

}  // namespace evenkeel::kube
