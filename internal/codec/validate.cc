// The checks of the CRDs' schemas, made on a message's JSON as the API server makes them.
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "internal/codec/codec.h"
#include "internal/codec/errors.h"
#include "internal/codec/schema.h"

namespace evenkeel::codec {
namespace {

using nlohmann::json;

// Whether `holds` is true of each threshold and the target threshold in the same place.
template <typename Predicate>
bool EachThreshold(const json& self, Predicate holds) {
  return std::ranges::equal(self["thresholds"].get_ref<const json::object_t&>(),
                            self["targetThresholds"].get_ref<const json::object_t&>(), holds);
}

bool SameResources(const json& self) {
  return EachThreshold(self, [](const auto& low, const auto& high) { return low.first == high.first; });
}

bool ThresholdsInOrder(const json& self) {
  return self.value("useDeviationThresholds", false) ||
         EachThreshold(self, [](const auto& low, const auto& high) { return low.second <= high.second; });
}

bool ResourcesSuitSource(const json& self) {
  const json& thresholds = self["thresholds"];
  const bool prometheus = self.contains("metricsUtilization") && self["metricsUtilization"]["source"] == "Prometheus";
  return thresholds.contains("MetricResource") == prometheus && (!prometheus || thresholds.size() == 1);
}

// The twins of the CEL rules in api/. They run in the order declared, once the message's fields have passed.
bool RuleHolds(const std::string& name, const json& self) {
  if (name == "same-resources") return SameResources(self);
  if (name == "thresholds-in-order") return ThresholdsInOrder(self);
  if (name == "resources-suit-source") return ResourcesSuitSource(self);
  if (name == "prometheus-suits-source") return (self["source"] == "Prometheus") == self.contains("prometheus");
  if (name == "certificate-with-key") return self.contains("certFile") == self.contains("keyFile");
  if (name == "values-suit-operator") {
    return (self["operator"] == "In" || self["operator"] == "NotIn") == self.contains("values");
  }
  return false;
}

const RE2& PatternOf(api::Format format) {
  static const auto& patterns = *[] {
    auto* all = new std::map<int, RE2>;
    for (int i = api::Format_MIN; i <= api::Format_MAX; ++i) all->emplace(i, InfoOf(api::Format(i)).pattern);
    return all;
  }();
  return patterns.at(format);
}

absl::Status CheckFormat(const std::string& text, api::Format format, size_t max_length, const std::string& path) {
  const size_t characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
  if (characters > max_length) return ErrorAt(path, absl::StrCat("is longer than ", max_length, " characters"));
  if (RE2::PartialMatch(text, PatternOf(format))) return absl::OkStatus();
  const FormatInfo& info = InfoOf(format);
  const std::string advice = DidYouMean(text, info.suggestions);
  // A URL that is refused may hold a password.
  const std::string found = format == api::URL ? "" : ", not " + Quote(text);
  return ErrorAt(path, absl::StrCat("must be ", info.description, found, advice.empty() ? "" : "; ", advice));
}

absl::Status CheckText(const std::string& text, const Field& field, const std::string& path) {
  const api::FieldRules& rules = RulesOf(field);
  if (!rules.allowed().empty() && std::ranges::count(rules.allowed(), text) == 0) {
    return ErrorAt(path, absl::StrCat("unknown value ", Quote(text), "; ",
                                      SuggestOneOf(text, {rules.allowed().begin(), rules.allowed().end()})));
  }
  if (auto status = CheckFormat(text, rules.format(), MaxLength(field), path); !status.ok()) return status;
  absl::Duration value;
  absl::Duration least;
  if (absl::ParseDuration(rules.min_duration(), &least) && absl::ParseDuration(text, &value) && value < least) {
    return ErrorAt(path, "must be at least " + rules.min_duration());
  }
  return absl::OkStatus();
}

absl::Status CheckMessage(const json& self, const Descriptor& type, const std::string& path);

absl::Status CheckValue(const json& value, const Field& field, const std::string& path) {
  const api::FieldRules& rules = RulesOf(field);
  if (const Descriptor* type = ValueField(field).message_type()) return CheckMessage(value, *type, path);
  if (rules.format() == api::RAW_JSON) return absl::OkStatus();
  if (value.is_string()) return CheckText(value.get_ref<const std::string&>(), field, path);
  if (rules.format() == api::INT_OR_PERCENT) return CheckText(value.dump(), field, path);
  if (rules.has_minimum() && value < rules.minimum()) {
    return ErrorAt(path, absl::StrCat("must be at least ", rules.minimum(), ", not ", value.dump()));
  }
  if (rules.has_maximum() && value > rules.maximum()) {
    return ErrorAt(path, absl::StrCat("must be at most ", rules.maximum(), ", not ", value.dump()));
  }
  return absl::OkStatus();
}

absl::Status CheckMap(const json& map, const Field& field, const std::string& path) {
  const api::Format format = RulesOf(field).key_format();
  for (const auto& [key, value] : map.get_ref<const json::object_t&>()) {
    const std::string at = KeyPath(path, key);
    if (auto status = CheckFormat(key, format, InfoOf(format).max_length, at); !status.ok()) return status;
    if (auto status = CheckValue(value, field, at); !status.ok()) return status;
  }
  return absl::OkStatus();
}

absl::Status CheckList(const json& list, const Field& field, const std::string& path) {
  const std::string& key = RulesOf(field).list_key();
  std::set<json> seen;
  for (size_t i = 0; i < list.size(); ++i) {
    if (auto status = CheckValue(list[i], field, ItemPath(path, i)); !status.ok()) return status;
    if (!key.empty() && !seen.insert(list[i].value(key, json())).second) {
      return ErrorAt(ItemPath(path, i), absl::StrCat("an earlier item has the same ", key));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckField(const json& self, const Field& field, const std::string& path) {
  const api::FieldRules& rules = RulesOf(field);
  const auto value = self.find(field.json_name());
  if (value == self.end()) return rules.required() ? ErrorAt(path, "is required") : absl::OkStatus();
  if (!field.is_repeated()) return CheckValue(*value, field, path);
  if (value->size() > rules.max_items()) {
    return ErrorAt(path, absl::StrCat("has ", value->size(), " items, and the limit is ", rules.max_items()));
  }
  return field.is_map() ? CheckMap(*value, field, path) : CheckList(*value, field, path);
}

absl::Status CheckMessage(const json& self, const Descriptor& type, const std::string& path) {
  for (const Field* field : FieldsOf(type)) {
    if (auto status = CheckField(self, *field, KeyPath(path, field->json_name())); !status.ok()) return status;
  }
  if (IsChoice(type) && self.empty()) return ErrorAt(path, ChoiceMessage(type));
  const api::MessageRules& rules = RulesOf(type);
  const auto is_set = [&](const std::string& key) { return self.contains(key) && self[key] != json(""); };
  if (std::ranges::count_if(rules.at_most_one(), is_set) > 1) return ErrorAt(path, AtMostOneMessage(rules));
  if (!rules.at_least_one().empty() && std::ranges::none_of(rules.at_least_one(), is_set)) {
    return ErrorAt(path, AtLeastOneMessage(rules));
  }
  for (const api::Rule& rule : rules.rule()) {
    if (!RuleHolds(rule.name(), self)) return ErrorAt(path, rule.message());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Validate(const Message& message, const std::string& path) {
  return CheckMessage(ToJson(message), *message.GetDescriptor(), path);
}

}  // namespace evenkeel::codec
