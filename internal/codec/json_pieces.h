#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace evenkeel::codec {

struct Piece {
  std::string yaml;
  int lines_before = 0;
};

// JSON is YAML but for one kind of escape, and for objects in a row. Cuts the text after each JSON object that it
// begins with, and writes the pieces as YAML.
std::vector<Piece> CutAtJsonObjects(absl::string_view text);

}  // namespace evenkeel::codec
