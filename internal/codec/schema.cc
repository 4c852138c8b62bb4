#include "internal/codec/schema.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace evenkeel::codec {
namespace {

std::map<api::Format, FormatInfo> MakeFormats() {
  const auto whole = [](const std::string& pattern) { return "^(" + pattern + ")$"; };
  const std::string label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  const std::string domain = label + "(\\." + label + ")*";
  const std::string name = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  const std::string key = "(" + domain + "/)?" + name;
  const std::string value = " *(" + name + ")? *";
  const std::string term =
      " *(! *" + key + "|" + key + "( *(==?|!=)" + value + "| +(in|notin) *\\(" + value + "(," + value + ")*\\))?) *";
  const std::string cron_field = "[-0-9A-Za-z*?/,]+";
  return {
      {api::TEXT, {"", 1024}},
      {api::RAW_JSON, {"", 1 << 22}},
      {api::TIME, {"", 64}},
      {api::DURATION,
       {whole("0|([0-9]{1,9}(\\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\\.[0-9]{1,9})?h){1,6}"), 64,
        "a duration such as 30s, 5m or 1h30m"}},
      {api::INT_OR_PERCENT,
       {whole("(100|[1-9][0-9]?)%|[1-9][0-9]{0,8}"), 9, "a number from 1, or a percentage from 1% to 100%"}},
      {api::OBJECT_NAME, {whole(domain), 253, "a name of lower-case letters, digits, '-' and '.'"}},
      {api::NAMESPACE_PATTERN,
       {whole(label + "|[a-z0-9][-a-z0-9]*\\*"), 63, "a namespace's name, or the start of one followed by *"}},
      {api::LABEL_KEY, {whole(key), 317, "a key such as app or example.com/tier"}},
      {api::LABEL_VALUE, {whole("(" + name + ")?"), 63, "letters and digits, with '-', '_' or '.' between them"}},
      {api::SELECTOR, {whole("(" + term + "(," + term + ")*)?"), 4096, "a selector such as pool=general,tier!=spot"}},
      {api::KIND,
       {whole("[A-Z][A-Za-z0-9]*"),
        63,
        "a kind such as Job or StatefulSet",
        {"DaemonSet", "Deployment", "Job", "ReplicaSet", "ReplicationController", "StatefulSet"}}},
      {api::RESOURCE_NAME,
       {whole("cpu|memory|pods|ephemeral-storage|MetricResource|(hugepages|attachable-volumes)-[-A-Za-z0-9]+|"
              "[-a-z0-9.]+/[-A-Za-z0-9_.]+"),
        317,
        "a resource such as cpu, memory, pods or example.com/gpu",
        {"cpu", "memory", "pods", "ephemeral-storage", "MetricResource"}}},
      {api::TAINT, {whole(key + "(=(" + name + ")?)?"), 381, "a taint's key, or key=value"}},
      {api::URL,
       {whole("https?://[^\\s/?#@]+(/[^\\s?#]*)?"), 2048, "an http or https URL without credentials or a query"}},
      {api::ADDRESS,
       {whole("unix:/.+|([-A-Za-z0-9_.]+|\\[[0-9A-Fa-f:.]+\\]):[0-9]{1,5}"), 512, "host:port or unix:/path"}},
      {api::CRON,
       {whole("@[a-z]+|" + cron_field + "( +" + cron_field + "){4}"), 256,
        "a cron schedule of five fields, such as \"0 22 * * 1-5\""}},
  };
}

}  // namespace

const FormatInfo& InfoOf(api::Format format) {
  static const auto& formats = *new auto(MakeFormats());
  return formats.at(format);
}

size_t MaxLength(const Field& field) {
  const api::FieldRules& rules = RulesOf(field);
  return rules.max_length() > 0 ? rules.max_length() : InfoOf(rules.format()).max_length;
}

std::vector<const Field*> FieldsOf(const Descriptor& type) {
  std::vector<const Field*> fields(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) fields[i] = type.field(i);
  return fields;
}

std::vector<std::string> KeysOf(const Descriptor& type) {
  std::vector<std::string> keys;
  for (const Field* field : FieldsOf(type)) keys.push_back(field->json_name());
  return keys;
}

const Field* FindKey(const Descriptor& type, const std::string& key) {
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->json_name() == key) return type.field(i);
  }
  return nullptr;
}

bool IsSet(const google::protobuf::Message& message, const Field& field) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  return field.is_repeated() ? reflection.FieldSize(message, &field) > 0 : reflection.HasField(message, &field);
}

std::string ChoiceMessage(const Descriptor& type) {
  return absl::StrCat("each entry names exactly one ", type.oneof_decl(0)->name(),
                      "; give one without arguments the value {}");
}

std::string AtMostOneMessage(const api::MessageRules& rules) {
  return absl::StrCat("set only one of ", absl::StrJoin(rules.at_most_one(), " and "));
}

std::string AtLeastOneMessage(const api::MessageRules& rules) {
  return absl::StrCat("set at least one of ", absl::StrJoin(rules.at_least_one(), ", "));
}

}  // namespace evenkeel::codec
