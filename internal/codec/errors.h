// Errors that know which value of a document they are about.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace evenkeel::codec {

// Paths read as in kubectl's messages: spec.pipeline[0].podLifeTime.
std::string KeyPath(absl::string_view parent, absl::string_view key);
std::string ItemPath(absl::string_view parent, size_t index);

// An InvalidArgument error that reads "PATH: PROBLEM".
absl::Status ErrorAt(absl::string_view path, absl::string_view problem);

// The path that ErrorAt was given, or "".
std::string PathOf(const absl::Status& error);

// The text in double quotes, shortened when it is long.
std::string Quote(absl::string_view text);

// `did you mean "X"?` for the candidate that `word` most likely misspells, or "".
std::string DidYouMean(absl::string_view word, const std::vector<std::string>& candidates);

// DidYouMean, or else a list of the candidates.
std::string SuggestOneOf(absl::string_view word, const std::vector<std::string>& candidates);

}  // namespace evenkeel::codec
