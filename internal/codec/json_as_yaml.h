#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace evenkeel::codec {

// JSON is nearly YAML. Makes a YAML document of each JSON object that the text begins with, and copies the rest. Line
// numbers stay the same, unless two objects share a line.
std::string JsonAsYaml(absl::string_view text);

}  // namespace evenkeel::codec
