#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// The containers in which the API server sends objects. Results are views into the input.
namespace evenkeel::kube {

enum class Encoding { kJson, kProtobuf };

Encoding EncodingOf(absl::string_view content_type);

// Cuts a watch's bytes into frames: lines of JSON, or protobuf messages that follow their length.
class FrameSplitter {
 public:
  explicit FrameSplitter(Encoding encoding) : encoding_(encoding) {}

  // Passes on each frame that `bytes` completes. Fails on one that is larger than kMaxObjectBytes.
  absl::Status Feed(absl::string_view bytes, absl::FunctionRef<absl::Status(absl::string_view)> on_frame);
  bool inside_frame() const { return !pending_.empty(); }

 private:
  Encoding encoding_;
  std::string pending_;
};

// Passes on each length-delimited field of a protobuf message, without copying it.
absl::Status ForEachField(absl::string_view message, absl::FunctionRef<void(int number, absl::string_view)> on_field);

// The last length-delimited field of that number; empty if there is none.
absl::StatusOr<absl::string_view> FindField(absl::string_view message, int number);

// The message inside Kubernetes' protobuf envelope.
absl::StatusOr<absl::string_view> OpenEnvelope(absl::string_view bytes);

}  // namespace evenkeel::kube
