#include "internal/codec/errors.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace evenkeel::codec {
namespace {

constexpr absl::string_view kPathPayload = "evenkeel.dev/path";
constexpr size_t kLongestQuote = 80;

// Levenshtein's distance, ignoring case.
size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (absl::ascii_tolower(letter) == absl::ascii_tolower(b[j]) ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string KeyPath(absl::string_view parent, absl::string_view key) {
  return absl::StrCat(parent, parent.empty() ? "" : ".", key);
}

std::string ItemPath(absl::string_view parent, size_t index) { return absl::StrCat(parent, "[", index, "]"); }

absl::Status ErrorAt(absl::string_view path, absl::string_view problem) {
  absl::Status error = absl::InvalidArgumentError(absl::StrCat(path, path.empty() ? "" : ": ", problem));
  error.SetPayload(kPathPayload, absl::Cord(path));
  return error;
}

std::string PathOf(const absl::Status& error) {
  return std::string(error.GetPayload(kPathPayload).value_or(absl::Cord()));
}

std::string Quote(absl::string_view text) {
  return absl::StrCat("\"", absl::CHexEscape(text.substr(0, kLongestQuote)), text.size() > kLongestQuote ? "..." : "",
                      "\"");
}

std::string DidYouMean(absl::string_view word, const std::vector<std::string>& candidates) {
  if (word.size() > kLongestQuote) return "";
  size_t best = std::max<size_t>(1, word.size() / 3) + 1;
  std::string advice;
  for (const std::string& candidate : candidates) {
    if (const size_t distance = EditDistance(word, candidate); distance < best) {
      best = distance;
      advice = absl::StrCat("did you mean ", Quote(candidate), "?");
    }
  }
  return advice;
}

std::string SuggestOneOf(absl::string_view word, const std::vector<std::string>& candidates) {
  const std::string advice = DidYouMean(word, candidates);
  return advice.empty() ? absl::StrCat("expected one of ", absl::StrJoin(candidates, ", ")) : advice;
}

}  // namespace evenkeel::codec
