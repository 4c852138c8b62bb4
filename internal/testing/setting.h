#pragma once

#include <cstdlib>
#include <string>

namespace evenkeel::testing {

// An environment variable that adjusts a test or a benchmark. An empty one counts as unset.
inline std::string Setting(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? otherwise : value;
}

inline int Setting(const char* name, int otherwise) { return std::stoi(Setting(name, std::to_string(otherwise))); }

}  // namespace evenkeel::testing
