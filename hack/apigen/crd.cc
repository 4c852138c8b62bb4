#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "hack/apigen/apigen.h"
#include "internal/codec/yaml.h"

namespace evenkeel::apigen {
namespace {

using codec::Descriptor;
using codec::Field;
using codec::RulesOf;
using nlohmann::json;

json MessageSchema(const Descriptor& type, bool defaults);

void AddRule(json& schema, const std::string& cel, const std::string& message) {
  schema["x-kubernetes-validations"].push_back({{"rule", cel}, {"message", message}});
}

// A CEL list that says of each key whether it is set and not empty.
template <typename Keys>
std::string WhichAreSet(const Descriptor& type, const Keys& keys) {
  std::vector<std::string> tests;
  tests.reserve(keys.size());
  for (const std::string& key : keys) {
    const Field& field = *codec::FindKey(type, key);
    const bool sized = field.is_repeated() || field.type() == Field::TYPE_STRING;
    tests.push_back(absl::Substitute(sized ? "has(self.$0) && size(self.$0) > 0" : "has(self.$0)", key));
  }
  return absl::StrCat("[", absl::StrJoin(tests, ", "), "]");
}

json StringSchema(const Field& field) {
  const api::FieldRules& rules = RulesOf(field);
  const std::string& pattern = codec::InfoOf(rules.format()).pattern;
  if (rules.format() == api::INT_OR_PERCENT) {
    return {{"anyOf", {{{"type", "integer"}}, {{"type", "string"}}}},
            {"minimum", 1},
            {"maximum", 999'999'999},
            {"pattern", pattern},
            {"x-kubernetes-int-or-string", true}};
  }
  json schema = {{"type", "string"}};
  if (!rules.allowed().empty()) {
    schema["enum"] = std::vector<std::string>(rules.allowed().begin(), rules.allowed().end());
    return schema;
  }
  schema["maxLength"] = codec::MaxLength(field);
  if (rules.required()) schema["minLength"] = 1;
  if (!pattern.empty()) schema["pattern"] = pattern;
  if (rules.format() == api::TIME) schema["format"] = "date-time";
  if (!rules.min_duration().empty()) {
    AddRule(schema, absl::Substitute("duration(self) >= duration('$0')", rules.min_duration()),
            "must be at least " + rules.min_duration());
  }
  return schema;
}

json ValueSchema(const Field& field, bool defaults) {
  const Field& value = codec::ValueField(field);
  if (value.message_type() != nullptr) return MessageSchema(*value.message_type(), defaults);
  if (value.type() == Field::TYPE_STRING) return StringSchema(field);
  if (value.type() == Field::TYPE_BOOL) return {{"type", "boolean"}};
  json schema = {{"type", value.type() == Field::TYPE_DOUBLE ? "number" : "integer"}, {"format", value.type_name()}};
  if (RulesOf(field).has_minimum()) schema["minimum"] = static_cast<int64_t>(RulesOf(field).minimum());
  if (RulesOf(field).has_maximum()) schema["maximum"] = static_cast<int64_t>(RulesOf(field).maximum());
  return schema;
}

json MapSchema(const api::FieldRules& rules, json values) {
  json schema = {{"type", "object"}, {"additionalProperties", std::move(values)}, {"maxProperties", rules.max_items()}};
  if (rules.required()) schema["minProperties"] = 1;
  if (const codec::FormatInfo& keys = codec::InfoOf(rules.key_format()); !keys.pattern.empty()) {
    AddRule(schema, absl::Substitute("self.all(key, key.matches(r'$0'))", keys.pattern),
            "each key must be " + keys.description);
  }
  return schema;
}

json ListSchema(const api::FieldRules& rules, json items) {
  json schema = {{"type", "array"}, {"items", std::move(items)}, {"maxItems", rules.max_items()}};
  if (rules.required()) schema["minItems"] = 1;
  schema["x-kubernetes-list-type"] = rules.list_key().empty() ? "atomic" : "map";
  if (!rules.list_key().empty()) schema["x-kubernetes-list-map-keys"] = {rules.list_key()};
  return schema;
}

json FieldSchema(const Field& field, bool defaults) {
  const api::FieldRules& rules = RulesOf(field);
  json schema = ValueSchema(field, defaults && !rules.no_schema_defaults());
  if (field.is_repeated()) schema = field.is_map() ? MapSchema(rules, schema) : ListSchema(rules, schema);
  std::string description = CommentOf(field);
  if (rules.has_fallback() && rules.fallback() != "{}") {
    absl::StrAppend(&description, " Defaults to ", rules.fallback(), ".");
  }
  schema["description"] = description;
  if (rules.has_fallback() && defaults) {
    const bool text = field.type() == Field::TYPE_STRING && !field.is_repeated();
    schema["default"] = text ? json(rules.fallback()) : json::parse(rules.fallback());
  }
  return schema;
}

json MessageSchema(const Descriptor& type, bool defaults) {
  json schema = {{"type", "object"}};
  for (const Field* field : codec::FieldsOf(type)) {
    schema["properties"][field->json_name()] = FieldSchema(*field, defaults);
    if (RulesOf(*field).required()) schema["required"].push_back(field->json_name());
  }
  const api::MessageRules& rules = RulesOf(type);
  if (codec::IsChoice(type)) {
    AddRule(schema, WhichAreSet(type, codec::KeysOf(type)) + ".exists_one(set, set)", codec::ChoiceMessage(type));
  }
  if (!rules.at_most_one().empty()) {
    AddRule(schema, WhichAreSet(type, rules.at_most_one()) + ".filter(set, set).size() <= 1",
            codec::AtMostOneMessage(rules));
  }
  if (!rules.at_least_one().empty()) {
    AddRule(schema, "true in " + WhichAreSet(type, rules.at_least_one()), codec::AtLeastOneMessage(rules));
  }
  for (const api::Rule& rule : rules.rule()) AddRule(schema, rule.cel(), rule.message());
  return schema;
}

json ResourceSchema(const Descriptor& resource) {
  json schema = MessageSchema(resource, /*defaults=*/true);
  schema["description"] = CommentOf(resource);
  // The API server owns these three.
  json& properties = schema["properties"];
  for (const char* key : {"apiVersion", "kind"}) {
    properties[key] = {{"type", "string"}, {"description", CommentOf(*codec::FindKey(resource, key))}};
  }
  properties["metadata"] = {{"type", "object"}};
  return schema;
}

}  // namespace

std::string CrdYaml(const Descriptor& resource) {
  const api::Resource& about = ResourceOf(resource);
  json version = {{"name", kVersion}, {"served", true}, {"storage", true}};
  version["subresources"]["status"] = json::object();
  version["schema"]["openAPIV3Schema"] = ResourceSchema(resource);
  for (const api::Column& column : about.column()) {
    json printed = {{"name", column.name()}, {"type", column.type()}, {"jsonPath", column.path()}};
    if (column.wide()) printed["priority"] = 1;
    version["additionalPrinterColumns"].push_back(printed);
  }
  const json names = {{"kind", resource.name()},
                      {"listKind", resource.name() + "List"},
                      {"plural", about.plural()},
                      {"singular", absl::AsciiStrToLower(resource.name())},
                      {"shortNames", std::vector<std::string>(about.short_name().begin(), about.short_name().end())},
                      {"categories", {"evenkeel"}}};
  const json crd = {
      {"apiVersion", "apiextensions.k8s.io/v1"},
      {"kind", "CustomResourceDefinition"},
      {"metadata", {{"name", absl::StrCat(about.plural(), ".", kGroup)}}},
      {"spec", {{"group", kGroup}, {"scope", "Cluster"}, {"names", names}, {"versions", json::array({version})}}}};
  return absl::StrCat("# ", kNotice, "\n", codec::WriteYaml(crd));
}

}  // namespace evenkeel::apigen
