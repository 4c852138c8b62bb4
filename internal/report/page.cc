#include "internal/report/page.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "internal/kube/api_error.h"

namespace evenkeel::report {
namespace {

std::string WithCommas(int64_t value) {
  std::string text = absl::StrCat(value);
  for (int at = static_cast<int>(text.size()) - 3; at > (value < 0 ? 1 : 0); at -= 3) text.insert(at, 1, ',');
  return text;
}

size_t Characters(absl::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Cell Number(int64_t value) { return {WithCommas(value), Ink::kPlain, true}; }

Row Header(std::initializer_list<absl::string_view> names) {
  Row row;
  for (const absl::string_view name : names) row.push_back({std::string(name), Ink::kDim});
  return row;
}

std::string Bar(double share, int width) {
  const int filled = share > 0 ? std::max(1, static_cast<int>(std::lround(std::min(share, 1.0) * width))) : 0;
  std::string bar;
  for (int i = 0; i < width; ++i) bar += i < filled ? "█" : "░";
  return bar;
}

std::string Count(int64_t count, absl::string_view noun) {
  return absl::StrCat(WithCommas(count), " ", noun, count == 1 ? "" : "s");
}

void Page::Write(absl::string_view escaped, Ink ink) {
  static constexpr absl::string_view kCodes[] = {"", "1", "2", "32", "33", "31", "36"};
  if (color_ && ink != Ink::kPlain && !escaped.empty()) {
    absl::StrAppend(&text_, "\033[", kCodes[static_cast<int>(ink)], "m", escaped, "\033[0m");
  } else {
    absl::StrAppend(&text_, escaped);
  }
}

void Page::Line(absl::string_view text, Ink ink, int indent) {
  text_.append(indent, ' ');
  Write(kube::Printable(text), ink);
  text_ += '\n';
}

void Page::Heading(absl::string_view text) {
  Gap();
  Line(text, Ink::kBold);
}

void Page::More(int64_t count, absl::string_view noun, int indent) {
  if (count > 0)
    Line(absl::StrCat("... and ", Count(count, absl::StrCat("more ", noun)), " (see --all)"), Ink::kDim, indent);
}

void Page::Table(std::vector<Row> rows, int indent) {
  std::vector<size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      row[i].text = kube::Printable(row[i].text);
      widths[i] = std::max(widths[i], Characters(row[i].text));
    }
  }
  for (const Row& row : rows) {
    size_t spaces = indent;  // Written only when text follows, so that no line ends in blanks.
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t padding = widths[i] - Characters(row[i].text);
      if (row[i].right) spaces += padding;
      if (!row[i].text.empty()) text_.append(std::exchange(spaces, 0), ' ');
      Write(row[i].text, row[i].ink);
      spaces += (row[i].right ? 0 : padding) + 2;
    }
    text_ += '\n';
  }
}

}  // namespace evenkeel::report
