#pragma once

#include <string>
#include <vector>

namespace evenkeel::bench {

// The path of one of the files in policies/, which are in upstream's format so that both programs read them.
std::string PolicyFile(const std::string& name);

struct NamedPolicy {
  std::string name;
  std::string text;
};
// The seven plugins of upstream's chart together, and then each plugin alone.
std::vector<NamedPolicy> Pipelines();

}  // namespace evenkeel::bench
