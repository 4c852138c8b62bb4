#pragma once

#include <string>

namespace evenkeel::cmd {

struct ConvertOptions {
  std::string file;
  std::string mode = "DryRun";
};

// `evenkeel convert`. Returns the exit code.
int Convert(const ConvertOptions& options);

}  // namespace evenkeel::cmd
