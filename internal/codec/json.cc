#include <google/protobuf/message.h>

#include <cmath>
#include <deque>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "internal/codec/codec.h"
#include "internal/codec/errors.h"
#include "internal/codec/schema.h"
#include "internal/codec/yaml.h"

namespace evenkeel::codec {
namespace {

using nlohmann::json;

absl::Status WrongType(const std::string& path, absl::string_view expected, const json& value) {
  const std::string found = value.is_object()   ? "a mapping"
                            : value.is_array()  ? "a list"
                            : value.is_string() ? "the string " + Quote(value.get_ref<const std::string&>())
                                                : value.dump();
  return ErrorAt(path, absl::StrCat("must be ", expected, ", not ", found));
}

// The path, from `top`, of the nearest message that has this key.
std::optional<std::string> FindHome(const Descriptor& top, const std::string& top_path, const std::string& key) {
  std::deque<std::pair<const Descriptor*, std::string>> queue = {{&top, top_path}};
  std::set<const Descriptor*> seen;
  for (; !queue.empty(); queue.pop_front()) {
    const auto& [type, path] = queue.front();
    if (!seen.insert(type).second) continue;
    if (FindKey(*type, key) != nullptr) return path;
    for (const Field* field : FieldsOf(*type)) {
      const Descriptor* child = ValueField(*field).message_type();
      if (child == nullptr || field->name() == "status" || RulesOf(*child).built_in()) continue;
      const absl::string_view suffix = field->is_map() ? ".NAME" : field->is_repeated() ? "[]" : "";
      queue.emplace_back(child, absl::StrCat(KeyPath(path, field->json_name()), suffix));
    }
  }
  return std::nullopt;
}

template <typename Integer>
std::optional<Integer> AsInteger(const json& value) {
  if (!value.is_number()) return std::nullopt;
  // Helm writes large whole numbers as 1.2096e+06.
  const double number = value.get<double>();
  const double bound = -static_cast<double>(std::numeric_limits<Integer>::min());
  if (number != std::trunc(number) || number < -bound || number >= bound) return std::nullopt;
  return value.get<Integer>();
}

class JsonReader {
 public:
  JsonReader(const Descriptor& root, const FromJsonOptions& options) : root_(root), options_(options) {}

  absl::Status ReadMessage(const json& value, Message& message, const std::string& path) const {
    if (value.is_null()) return absl::OkStatus();
    if (!value.is_object()) return WrongType(path, "a mapping", value);
    const Descriptor& type = *message.GetDescriptor();
    for (const auto& [key, child] : value.get_ref<const json::object_t&>()) {
      if (child.is_null()) continue;
      const Field* field = FindKey(type, key);
      if (field == nullptr) {
        if (options_.lenient || RulesOf(type).built_in()) continue;
        return ErrorAt(KeyPath(path, key), "unknown key; " + Advise(type, path, key));
      }
      if (IsChoice(type) && message.GetReflection()->HasOneof(message, type.oneof_decl(0))) {
        return ErrorAt(KeyPath(path, key), ChoiceMessage(type));
      }
      if (auto status = ReadField(child, message, *field, KeyPath(path, key)); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

  absl::Status ReadField(const json& value, Message& message, const Field& field, const std::string& path) const {
    if (field.is_map()) return ReadMap(value, message, field, path);
    if (!field.is_repeated()) return ReadValue(value, message, field, path);
    if (!value.is_array()) return WrongType(path, "a list", value);
    for (size_t i = 0; i < value.size(); ++i) {
      if (auto status = ReadValue(value[i], message, field, ItemPath(path, i)); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

 private:
  std::string Advise(const Descriptor& type, const std::string& path, const std::string& key) const {
    const std::vector<std::string> keys = KeysOf(type);
    for (const std::string& known : keys) {
      if (absl::EqualsIgnoreCase(known, key)) return DidYouMean(key, keys);
    }
    if (options_.advise) {
      if (std::string advice = options_.advise(key); !advice.empty()) return advice;
    }
    if (std::string advice = DidYouMean(key, keys); !advice.empty()) return advice;
    std::optional<std::string> home = FindHome(type, path, key);
    if (!home) home = FindHome(root_, options_.path, key);
    if (!home) return SuggestOneOf(key, keys);
    return home->empty() ? "it belongs at the top level" : "it belongs under " + *home;
  }

  absl::Status ReadMap(const json& value, Message& message, const Field& field, const std::string& path) const {
    if (!value.is_object()) return WrongType(path, "a mapping", value);
    const Field& value_field = ValueField(field);
    for (const auto& [key, child] : value.get_ref<const json::object_t&>()) {
      // A label without a value is refused: dropping it would widen its selector.
      if (child.is_null() && RulesOf(field).format() != api::LABEL_VALUE) continue;
      Message& entry = *message.GetReflection()->AddMessage(&message, &field);
      entry.GetReflection()->SetString(&entry, field.message_type()->map_key(), key);
      if (auto status = ReadValue(child, entry, value_field, KeyPath(path, key)); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

  // Sets a single field, or appends to a list.
  absl::Status ReadValue(const json& value, Message& message, const Field& field, const std::string& path) const {
    using Reflection = google::protobuf::Reflection;
    const Reflection& reflection = *message.GetReflection();
    const auto store = [&](auto set, auto add, auto scalar) {
      (reflection.*(field.is_repeated() ? add : set))(&message, &field, std::move(scalar));
      return absl::OkStatus();
    };
    switch (field.cpp_type()) {
      case Field::CPPTYPE_MESSAGE:
        return ReadMessage(value,
                           field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                               : *reflection.MutableMessage(&message, &field),
                           path);
      case Field::CPPTYPE_BOOL:
        if (!value.is_boolean()) return WrongType(path, "true or false", value);
        return store(&Reflection::SetBool, &Reflection::AddBool, value.get<bool>());
      case Field::CPPTYPE_INT32:
        if (const auto number = AsInteger<int32_t>(value)) {
          return store(&Reflection::SetInt32, &Reflection::AddInt32, *number);
        }
        return WrongType(path, "a whole number of 32 bits", value);
      case Field::CPPTYPE_INT64:
        if (const auto number = AsInteger<int64_t>(value)) {
          return store(&Reflection::SetInt64, &Reflection::AddInt64, *number);
        }
        return WrongType(path, "a whole number", value);
      case Field::CPPTYPE_DOUBLE:
        if (!value.is_number()) return WrongType(path, "a number", value);
        return store(&Reflection::SetDouble, &Reflection::AddDouble, value.get<double>());
      case Field::CPPTYPE_STRING: {
        absl::StatusOr<std::string> text = ReadText(value, RulesOf(field).format(), path);
        if (!text.ok()) return text.status();
        return store(&Reflection::SetString, &Reflection::AddString, *std::move(text));
      }
      default:
        return absl::UnimplementedError(absl::StrCat(field.full_name(), " has a type that Kubernetes JSON lacks"));
    }
  }

  static absl::StatusOr<std::string> ReadText(const json& value, api::Format format, const std::string& path) {
    if (format == api::RAW_JSON) return value.dump();
    if (value.is_string()) return value.get<std::string>();
    if (format == api::INT_OR_PERCENT) {
      if (const auto number = AsInteger<int32_t>(value)) return absl::StrCat(*number);
    }
    if (format == api::INT_OR_PERCENT || format == api::DURATION) {
      return WrongType(path, InfoOf(format).description, value);
    }
    return WrongType(path, value.is_structured() ? "a string" : "a string in quotes", value);
  }

  const Descriptor& root_;
  const FromJsonOptions& options_;
};

// A single field's value, or a list's item at `index`.
json WriteValue(const Message& message, const Field& field, int index = 0) {
  const google::protobuf::Reflection& r = *message.GetReflection();
  const bool list = field.is_repeated();
  switch (field.cpp_type()) {
    case Field::CPPTYPE_MESSAGE:
      return ToJson(list ? r.GetRepeatedMessage(message, &field, index) : r.GetMessage(message, &field));
    case Field::CPPTYPE_BOOL:
      return list ? r.GetRepeatedBool(message, &field, index) : r.GetBool(message, &field);
    case Field::CPPTYPE_INT32:
      return list ? r.GetRepeatedInt32(message, &field, index) : r.GetInt32(message, &field);
    case Field::CPPTYPE_INT64:
      return list ? r.GetRepeatedInt64(message, &field, index) : r.GetInt64(message, &field);
    case Field::CPPTYPE_DOUBLE: {
      json number = list ? r.GetRepeatedDouble(message, &field, index) : r.GetDouble(message, &field);
      if (const auto whole = AsInteger<int32_t>(number)) return *whole;
      return number;
    }
    case Field::CPPTYPE_STRING: {
      std::string text = list ? r.GetRepeatedString(message, &field, index) : r.GetString(message, &field);
      const api::Format format = RulesOf(field).format();
      if (int number = 0; format == api::INT_OR_PERCENT && absl::SimpleAtoi(text, &number)) return number;
      if (format == api::RAW_JSON) return json::parse(text, nullptr, /*allow_exceptions=*/false);
      return text;
    }
    default:
      return nullptr;
  }
}

json WriteRepeated(const Message& message, const Field& field) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  json out;
  for (int i = 0; i < reflection.FieldSize(message, &field); ++i) {
    if (field.is_map()) {
      const Message& entry = reflection.GetRepeatedMessage(message, &field, i);
      out[entry.GetReflection()->GetString(entry, field.message_type()->map_key())] =
          WriteValue(entry, ValueField(field));
    } else {
      out.push_back(WriteValue(message, field, i));
    }
  }
  return out;
}

void ApplyDefault(Message& message, const Field& field) {
  const std::string& text = RulesOf(field).fallback();
  const bool plain = field.cpp_type() == Field::CPPTYPE_STRING && !field.is_repeated();
  // A default that does not fit its field fails a test, and the CRD's installation.
  JsonReader(*message.GetDescriptor(), {})
      .ReadField(plain ? json(text) : json::parse(text, nullptr, /*allow_exceptions=*/false), message, field, "")
      .IgnoreError();
}

}  // namespace

absl::Status FromJson(const json& json, Message& message, const FromJsonOptions& options) {
  message.Clear();
  return JsonReader(*message.GetDescriptor(), options).ReadMessage(json, message, options.path);
}

json ToJson(const Message& message) {
  json out = json::object();
  for (const Field* field : FieldsOf(*message.GetDescriptor())) {
    const bool always = !field->is_repeated() && !field->has_presence() && field->cpp_type() != Field::CPPTYPE_STRING;
    if (!always && !IsSet(message, *field)) continue;
    out[field->json_name()] = field->is_repeated() ? WriteRepeated(message, *field) : WriteValue(message, *field);
  }
  return out;
}

void ApplyDefaults(Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (const Field* field : FieldsOf(*message.GetDescriptor())) {
    if (RulesOf(*field).has_fallback() && !IsSet(message, *field)) ApplyDefault(message, *field);
    if (field->message_type() == nullptr || field->is_map() || !IsSet(message, *field)) continue;
    if (!field->is_repeated()) {
      ApplyDefaults(*reflection.MutableMessage(&message, field));
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      ApplyDefaults(*reflection.MutableRepeatedMessage(&message, field, i));
    }
  }
}

absl::Status FromYaml(absl::string_view text, Message& message) {
  const absl::StatusOr<std::vector<Document>> documents = ReadDocuments(text);
  if (!documents.ok()) return documents.status();
  if (documents->size() > 1) return absl::InvalidArgumentError("expected one document, found several");
  if (auto status = FromJson(documents->empty() ? json() : documents->front().value(), message); !status.ok()) {
    return status;
  }
  ApplyDefaults(message);
  return absl::OkStatus();
}

std::string ToYaml(const Message& message) { return WriteYaml(ToJson(message)); }

}  // namespace evenkeel::codec
