#include "internal/codec/json_as_yaml.h"

#include <re2/re2.h>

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

std::string JsonAsYaml(absl::string_view text) {
  static const RE2* const separators = new RE2(R"((?:\s|(?m:^)---\s)*)");
  text = absl::StripPrefix(text, "\xEF\xBB\xBF");
  std::istringstream stream{std::string(text)};
  std::string yaml;
  for (re2::StringPiece rest(text.data(), text.size());;) {
    const re2::StringPiece before = rest;
    RE2::Consume(&rest, *separators);
    const size_t length = SkipObject(stream.seekg(rest.data() - text.data()));
    // A broken object after a sound one is a document too, so that the error is about what is wrong with it.
    if (length == 0 && (yaml.empty() || !rest.starts_with("{"))) return yaml.append(before.data(), before.size());
    yaml.append(std::count(before.data(), rest.data(), '\n'), '\n');
    yaml += yaml.empty() || yaml.back() == '\n' ? "--- " : "\n--- ";
    if (length == 0) return yaml.append(rest.data(), rest.size());
    yaml += JoinSurrogates({rest.data(), length});
    rest.remove_prefix(length);
  }
}

}  // namespace evenkeel::codec
