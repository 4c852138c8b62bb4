#pragma once

// The habits that people bring from kubectl.

#include <string>
#include <vector>

namespace evenkeel::cmd {

// "kubectl evenkeel" when run through the link kubectl-evenkeel, else "evenkeel".
std::string ProgramName(const std::string& path);

// Splits -o=json in two, moves the command ahead of flags that came before it, and takes `help` and `version` for
// flags.
std::vector<std::string> NormalizeArguments(const std::vector<std::string>& args,
                                            const std::vector<std::string>& commands);

}  // namespace evenkeel::cmd
