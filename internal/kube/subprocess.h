#pragma once

#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace evenkeel::kube {

struct Command {
  std::vector<std::string> argv;                         // The program is looked up in PATH. No shell is involved.
  std::vector<std::pair<std::string, std::string>> env;  // Added to ours.
  bool share_stdin = false;
};

// Runs a program and returns its standard output, of at most kMaxCredentialBytes. Its standard error is ours.
// Fails with NotFound if there is no such program.
absl::StatusOr<std::string> RunCommand(const Command& command, absl::Duration timeout, const std::stop_token& stop);

}  // namespace evenkeel::kube
