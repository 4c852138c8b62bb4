#include <re2/re2.h>
#include <yaml-cpp/emitter.h>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "internal/codec/yaml.h"

namespace evenkeel::codec {
namespace {

// yaml-cpp quotes only what would break the syntax. Some reader of YAML 1.1 or 1.2 would take these for a boolean, a
// null, a number in some base, a date or an operator; the last pattern is any text that needs escapes.
bool NeedsQuotes(const std::string& text) {
  static const RE2& ambiguous = *new RE2(
      R"((?i:y|n|yes|no|on|off|true|false|null|[-+]?\.(inf|nan)|[-+]?0[box][[:xdigit:]_]+|[-+]?[\d_.:]+(e[-+]?[\d_]+)?)|)"
      R"(\d{4}-\d\d?-\d\d?([Tt ].*)?|<<|=|(---|\.\.\.|\?).*|(?s:.*[^ -~].*))",
      RE2::Latin1);
  return RE2::FullMatch(text, ambiguous);
}

void EmitText(const std::string& text, YAML::Emitter& out) {
  if (NeedsQuotes(text)) out << YAML::DoubleQuoted;
  out << text;
}

void Emit(const nlohmann::json& value, YAML::Emitter& out) {
  if (value.is_string()) return EmitText(value.get_ref<const std::string&>(), out);
  if (!value.is_structured()) {
    value.is_null() ? out << YAML::Null : out << value.dump();
    return;
  }
  if (value.empty()) out << YAML::Flow;
  out << (value.is_object() ? YAML::BeginMap : YAML::BeginSeq);
  for (auto child = value.begin(); child != value.end(); ++child) {
    if (value.is_object()) EmitText(child.key(), out);
    Emit(*child, out);
  }
  out << (value.is_object() ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

std::string WriteYaml(const nlohmann::json& value) {
  YAML::Emitter out;
  out.SetOutputCharset(YAML::EscapeNonAscii);
  Emit(value, out);
  return absl::StrCat(out.c_str(), "\n");
}

}  // namespace evenkeel::codec
