#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "internal/kube/api_error.h"

namespace evenkeel::controllers {

// "1 pod", "2 pods"
inline std::string Count(size_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

// "a, b, c and 4 more"
inline std::string FirstFew(const std::vector<std::string>& names) {
  const size_t shown = std::min<size_t>(names.size(), 3);
  const std::string text = absl::StrJoin(names.begin(), names.begin() + shown, ", ");
  return shown == names.size() ? text : absl::StrCat(text, " and ", names.size() - shown, " more");
}

// Anyone's text, short and plain enough for a status or an Event.
inline std::string Brief(absl::string_view text) {
  constexpr size_t kMaxBytes = 800;
  return absl::StrCat(kube::Printable(text.substr(0, kMaxBytes)), text.size() > kMaxBytes ? "..." : "");
}

}  // namespace evenkeel::controllers
