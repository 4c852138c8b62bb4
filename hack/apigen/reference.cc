#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "hack/apigen/apigen.h"

namespace evenkeel::apigen {
namespace {

using codec::Descriptor;
using codec::Field;
using codec::RulesOf;

void CollectTypes(const Descriptor& type, std::vector<const Descriptor*>& types) {
  if (RulesOf(type).built_in() || std::ranges::count(types, &type) > 0) return;
  types.push_back(&type);
  for (const Field* field : codec::FieldsOf(type)) {
    if (const Descriptor* child = codec::ValueField(*field).message_type()) CollectTypes(*child, types);
  }
}

std::string Link(const Descriptor& type) {
  return absl::Substitute("[$0](#$1)", type.name(), absl::AsciiStrToLower(type.name()));
}

std::string ValueType(const Field& field) {
  const Field& value = codec::ValueField(field);
  if (const Descriptor* type = value.message_type()) return RulesOf(*type).built_in() ? "object" : Link(*type);
  if (value.type() == Field::TYPE_BOOL) return "boolean";
  if (value.type() == Field::TYPE_DOUBLE) return "number";
  if (value.type() != Field::TYPE_STRING) return "integer";
  const api::Format format = RulesOf(field).format();
  if (format == api::INT_OR_PERCENT) return "integer or percentage";
  return format == api::DURATION ? "duration" : format == api::TIME ? "time" : "string";
}

std::string Row(const Field& field) {
  const api::FieldRules& rules = RulesOf(field);
  std::string text = absl::StrReplaceAll(CommentOf(field), {{"*", "\\*"}, {"|", "\\|"}});
  if (!rules.allowed().empty()) absl::StrAppend(&text, " Values: `", absl::StrJoin(rules.allowed(), "`, `"), "`.");
  if (rules.has_minimum()) absl::StrAppend(&text, " At least ", rules.minimum(), ".");
  if (rules.has_maximum()) absl::StrAppend(&text, " At most ", rules.maximum(), ".");
  if (!rules.min_duration().empty()) absl::StrAppend(&text, " At least ", rules.min_duration(), ".");
  if (field.is_repeated() && rules.allowed().empty()) absl::StrAppend(&text, " Up to ", rules.max_items(), " entries.");
  const bool has_default = rules.has_fallback() && rules.fallback() != "{}";
  const std::string fallback = rules.required() ? "required" : has_default ? "`" + rules.fallback() + "`" : "";
  const absl::string_view container = field.is_map() ? "map of " : field.is_repeated() ? "list of " : "";
  return absl::Substitute("| `$0` | $1$2 | $3 | $4 |\n", field.json_name(), container, ValueType(field), fallback,
                          text);
}

std::string Section(const Descriptor& type) {
  const api::Resource& resource = ResourceOf(type);
  std::string text = absl::StrCat(resource.plural().empty() ? "\n### " : "\n## ", type.name(), "\n\n");
  if (!resource.plural().empty()) {
    absl::StrAppend(&text, CommentOf(type), " Short name: `", absl::StrJoin(resource.short_name(), "`, `"), "`.\n\n");
  }
  text += "| Field | Type | Default | Description |\n|---|---|---|---|\n";
  for (const Field* field : codec::FieldsOf(type)) text += Row(*field);

  const api::MessageRules& rules = RulesOf(type);
  std::vector<std::string> checks;
  if (codec::IsChoice(type)) checks.push_back(codec::ChoiceMessage(type));
  if (!rules.at_most_one().empty()) checks.push_back(codec::AtMostOneMessage(rules));
  if (!rules.at_least_one().empty()) checks.push_back(codec::AtLeastOneMessage(rules));
  for (const api::Rule& rule : rules.rule()) checks.push_back(rule.message());
  if (!checks.empty()) absl::StrAppend(&text, "\nChecked on apply:\n\n- ", absl::StrJoin(checks, "\n- "), "\n");
  return text;
}

}  // namespace

std::vector<const Descriptor*> TypesUnder(const Descriptor& type) {
  std::vector<const Descriptor*> types;
  CollectTypes(type, types);
  return types;
}

std::string ReferencePage(const std::vector<const Descriptor*>& resources) {
  std::string page = absl::Substitute(
      "<!-- $0 -->\n# API reference\n\n"
      "Both kinds are cluster-scoped, in `$1/$2`. `kubectl get evenkeel` lists them, and `kubectl explain` shows the "
      "same text as this page. A duration is written like `30s`, `5m` or `1h30m`. Defaults inside `pipeline` apply "
      "without being written into the object.\n\n",
      kNotice, kGroup, kVersion);
  for (const Descriptor* resource : resources) absl::StrAppend(&page, "- ", Link(*resource), "\n");
  page += "- [The plugins](#pipelineentry)\n";
  std::set<const Descriptor*> written;
  for (const Descriptor* resource : resources) {
    for (const Descriptor* type : TypesUnder(*resource)) {
      if (written.insert(type).second) page += Section(*type);
    }
  }
  return page;
}

}  // namespace evenkeel::apigen
