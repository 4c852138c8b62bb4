#pragma once

// Text for a terminal. Everything is escaped on its way in, so nothing from a cluster can steer the terminal.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace evenkeel::report {

enum class Ink : uint8_t { kPlain, kBold, kDim, kGreen, kYellow, kRed, kCyan };

struct Cell {
  std::string text;
  Ink ink = Ink::kPlain;
  bool right = false;  // Aligned right, as numbers are.
};
using Row = std::vector<Cell>;

Cell Number(int64_t value);
// A row of column names.
Row Header(std::initializer_list<absl::string_view> names);

// `width` characters, filled in proportion. Anything above zero shows.
std::string Bar(double share, int width);

// "1 pod", "1,500 pods"
std::string Count(int64_t count, absl::string_view noun);

class Page {
 public:
  explicit Page(bool color) : color_(color) {}

  void Line(absl::string_view text, Ink ink = Ink::kPlain, int indent = 0);
  // After an empty line.
  void Heading(absl::string_view text);
  void Gap() { text_ += '\n'; }
  void Table(std::vector<Row> rows, int indent);
  // Says how much was left out, if anything was.
  void More(int64_t count, absl::string_view noun, int indent);

  std::string Finish() && { return std::move(text_); }

 private:
  void Write(absl::string_view escaped, Ink ink);

  bool color_;
  std::string text_;
};

}  // namespace evenkeel::report
