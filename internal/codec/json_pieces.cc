#include "internal/codec/json_pieces.h"

#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace evenkeel::codec {
namespace {

// JSON escapes a character beyond U+FFFF as two halves, which YAML refuses. It has one longer escape instead.
std::string JoinSurrogates(absl::string_view text) {
  static const RE2* const pair = new RE2(R"(\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2}))");
  std::string joined;
  for (re2::StringPiece rest(text.data(), text.size()); !rest.empty();) {
    int high = 0;
    int low = 0;
    if (rest[0] == '\\' && RE2::Consume(&rest, *pair, RE2::Hex(&high), RE2::Hex(&low))) {
      absl::StrAppend(&joined, "\\U", absl::Hex(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF), absl::kZeroPad8));
      continue;
    }
    const size_t length = rest[0] == '\\' && rest.size() > 1 ? 2 : 1;
    joined.append(rest.data(), length);
    rest.remove_prefix(length);
  }
  return joined;
}

// The length of the JSON object at which the stream stands, or 0 if there is none.
size_t SkipObject(std::istream& stream) {
  const std::streampos begin = stream.tellg();
  nlohmann::detail::json_sax_acceptor<nlohmann::json> checker;
  const bool is_object =
      stream.peek() == '{' &&
      nlohmann::json::sax_parse(stream, &checker, nlohmann::json::input_format_t::json, /*strict=*/false);
  return is_object ? stream.tellg() - begin : 0;
}

}  // namespace

std::vector<Piece> CutAtJsonObjects(absl::string_view text) {
  static const RE2* const separators = new RE2(R"((?:\s|(?m:^)---\s)*)");
  static const RE2* const meant_as_json = new RE2(R"(^\{\s*")");
  text = absl::StripPrefix(text, "\xEF\xBB\xBF");
  std::istringstream stream{std::string(text)};
  std::vector<Piece> pieces;
  for (int lines = 0; !text.empty();) {
    re2::StringPiece rest(text.data(), text.size());
    RE2::Consume(&rest, *separators);
    const size_t gap = text.size() - rest.size();
    const size_t length = SkipObject(stream.seekg(-static_cast<std::streamoff>(rest.size()), std::ios::end));
    const absl::string_view piece = length == 0 ? text : text.substr(0, gap + length);
    // In broken JSON too, so that the error is about what is wrong with it.
    pieces.push_back({RE2::PartialMatch(rest, *meant_as_json) ? JoinSurrogates(piece) : std::string(piece), lines});
    lines += static_cast<int>(std::ranges::count(piece, '\n'));
    text.remove_prefix(piece.size());
  }
  return pieces;
}

}  // namespace evenkeel::codec
