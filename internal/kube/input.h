#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace evenkeel::kube {

// A file, a stream or a text, read block by block within limits.
class Input {
 public:
  // `text` must outlive the input.
  explicit Input(absl::string_view text) : unread_(text) {}
  // `read` gives the next bytes, and none at the end.
  using Source = std::function<absl::StatusOr<std::string>()>;
  Input(Source read, size_t max_bytes) : read_(std::move(read)), max_bytes_(max_bytes) {}
  static absl::StatusOr<Input> Open(const std::string& path, size_t max_bytes);

  // The next bytes, valid until the next call. They are empty at the end, and after a failure.
  absl::string_view Next();
  // One object may take up at most kMaxObjectBytes. This says that another begins.
  void BeginObject() { object_start_ = consumed_; }
  const absl::Status& status() const { return status_; }

 private:
  absl::string_view unread_;
  Source read_;
  std::string block_;
  size_t max_bytes_ = SIZE_MAX;
  size_t consumed_ = 0;
  size_t object_start_ = 0;
  absl::Status status_;
};

// A whole file of at most kMaxCredentialBytes, without its byte order mark.
absl::StatusOr<std::string> ReadSmallFile(const std::string& path);

absl::string_view StripByteOrderMark(absl::string_view text);

}  // namespace evenkeel::kube
