#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "internal/kube/transport.h"

namespace evenkeel::kube {

// A refusal by the API server. Its texts are bounded and hold no control characters.
struct ApiError {
  struct Cause {
    std::string reason;
    std::string message;
  };

  int code = 0;
  std::string reason;  // "NotFound", "Conflict"; empty if the answer was plain text.
  std::string message;
  std::string kind;  // Of the object that the error is about, if the server says.
  std::vector<Cause> causes;
  absl::Duration retry_after;

  const Cause* FindCause(absl::string_view cause_reason) const;

  // 400 and 422 are InvalidArgument, 401 Unauthenticated, 403 PermissionDenied, 404 NotFound, 409 Aborted or
  // AlreadyExists, 429 ResourceExhausted and 5xx Unavailable. A resource version that the server cannot serve is
  // OutOfRange.
  absl::Status ToStatus() const;
};

// How long the server asked us to wait, in an error from ApiError::ToStatus. Zero if it did not.
absl::Duration RetryAfter(const absl::Status& status);

// Reads a Status in protobuf or JSON. Any other body is taken as the message.
ApiError DecodeApiError(const HttpResponse& response);

// Someone else's text, made fit for a log line, a terminal or a status.
std::string Printable(absl::string_view text);

// The error with `stand_in` for a file's name, where people may have pasted the secret itself in place of that name.
absl::Status HideName(const absl::Status& status, absl::string_view name, absl::string_view stand_in);

}  // namespace evenkeel::kube
