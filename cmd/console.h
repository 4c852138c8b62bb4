// What every command says on standard error.
#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace evenkeel::cmd {

// The text with its control characters escaped, so that it cannot steer a terminal.
std::string Printable(absl::string_view text);

// Prints "note: TEXT".
void Note(absl::string_view text);

// Prints "error: TEXT" and returns the exit code for a failure.
[[nodiscard]] int Fail(absl::string_view text);

// Writes to standard output and returns the exit code, which is a failure if the text could not be written.
[[nodiscard]] int Print(absl::string_view text);

}  // namespace evenkeel::cmd
