#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

#define KUBE_RETURN_IF_ERROR(expression)                                    \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

#define KUBE_JOIN_INNER(a, b) a##b
#define KUBE_JOIN(a, b) KUBE_JOIN_INNER(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration.
#define KUBE_ASSIGN_OR_RETURN(target, expression)                                       \
  auto KUBE_JOIN(result_, __LINE__) = (expression);                                     \
  if (!KUBE_JOIN(result_, __LINE__).ok()) return KUBE_JOIN(result_, __LINE__).status(); \
  target = *std::move(KUBE_JOIN(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace evenkeel::kube {

// `status` with "context: " before its message.
inline absl::Status Annotate(const absl::Status& status, absl::string_view context) {
  if (status.ok()) return status;
  absl::Status annotated(status.code(), absl::StrCat(context, ": ", status.message()));
  status.ForEachPayload([&](absl::string_view key, const absl::Cord& value) { annotated.SetPayload(key, value); });
  return annotated;
}

}  // namespace evenkeel::kube
