#include "internal/kube/json_message.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <rapidjson/document.h>

#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "internal/kube/api_error.h"
#include "internal/kube/documents.h"
#include "internal/kube/proto/meta.pb.h"
#include "internal/kube/status_macros.h"
#include "internal/model/resources.h"

namespace evenkeel::kube {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// An error's message starts with ": ", and gains the path in front as it travels up.
absl::Status Expected(absl::string_view what) { return absl::InvalidArgumentError(absl::StrCat(": expected ", what)); }

absl::Status Under(absl::string_view step, const absl::Status& status) {
  return absl::InvalidArgumentError(absl::StrCat(step, status.message()));
}

std::string ScalarText(const rapidjson::Value& json) {
  return json.IsString() ? std::string(TextOf(json)) : ToJson(json);
}

// Some tools write 3 as 3.0.
std::optional<int64_t> WholeNumber(const rapidjson::Value& json) {
  if (json.IsInt64()) return json.GetInt64();
  constexpr double kLargestExact = 0x1p53;
  const bool whole = json.IsDouble() && std::abs(json.GetDouble()) <= kLargestExact &&
                     std::trunc(json.GetDouble()) == json.GetDouble();
  return whole ? std::optional(static_cast<int64_t>(json.GetDouble())) : std::nullopt;
}

absl::Status FillTime(const rapidjson::Value& json, wire::Time& out) {
  absl::Time time;
  // YAML libraries that rewrite a dump put a space for the T.
  if (!absl::ParseTime(absl::RFC3339_full, TextOf(json), &time, nullptr) &&
      !absl::ParseTime("%Y-%m-%d %H:%M:%E*S%Ez", TextOf(json), &time, nullptr)) {
    return Expected("a time such as 2025-01-31T12:00:00Z");
  }
  out.set_seconds(absl::ToUnixSeconds(time));
  return absl::OkStatus();
}

absl::Status FillField(const rapidjson::Value& json, const FieldDescriptor& field, Message& message);

absl::Status FillObject(const rapidjson::Value& json, Message& message) {
  const google::protobuf::Descriptor* type = message.GetDescriptor();
  if (type == wire::Time::descriptor()) return FillTime(json, static_cast<wire::Time&>(message));
  if (type == wire::RawJson::descriptor()) {
    static_cast<wire::RawJson&>(message).set_text(ToJson(json));
    return absl::OkStatus();
  }
  if (type == wire::Quantity::descriptor()) {
    std::string text = ScalarText(json);
    absl::StripAsciiWhitespace(&text);
    if (!model::ParseQuantityMilli(text)) return Expected("a quantity such as 100m or 2Gi");
    static_cast<wire::Quantity&>(message).set_text(std::move(text));
    return absl::OkStatus();
  }
  if (!json.IsObject()) return Expected("a map");
  for (int i = 0; i < type->field_count(); ++i) {
    const FieldDescriptor& field = *type->field(i);
    if (absl::StartsWith(field.name(), "unread_")) continue;
    const bool inlined = field.name() == "inlined";
    const absl::Status status = FillField(inlined ? json : Member(json, field.json_name()), field, message);
    if (!status.ok()) return inlined ? status : Under("." + field.json_name(), status);
  }
  return absl::OkStatus();
}

// Sets the field, or appends to it if it is repeated.
absl::Status FillValue(const rapidjson::Value& json, const FieldDescriptor& field, Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return FillObject(json, field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                                  : *reflection.MutableMessage(&message, &field));
    case FieldDescriptor::CPPTYPE_STRING:
      // Like the API server, we take no number for text, since its spelling is lost: 1.10 would become "1.1".
      if (!json.IsString()) return Expected("text, in quotes");
      if (field.is_repeated()) {
        reflection.AddString(&message, &field, ScalarText(json));
      } else {
        reflection.SetString(&message, &field, ScalarText(json));
      }
      return absl::OkStatus();
    case FieldDescriptor::CPPTYPE_BOOL: {
      bool value = json.IsTrue();  // A kubeconfig's scalars all arrive as text.
      if (!json.IsBool() && !absl::SimpleAtob(TextOf(json), &value)) return Expected("true or false");
      reflection.SetBool(&message, &field, value);
      return absl::OkStatus();
    }
    case FieldDescriptor::CPPTYPE_INT32: {
      const std::optional<int64_t> number = WholeNumber(json);
      if (!number || !std::in_range<int32_t>(*number)) return Expected("a whole number of 32 bits, without quotes");
      reflection.SetInt32(&message, &field, static_cast<int32_t>(*number));
      return absl::OkStatus();
    }
    default:
      if (!WholeNumber(json)) return Expected("a whole number, without quotes");
      reflection.SetInt64(&message, &field, *WholeNumber(json));
      return absl::OkStatus();
  }
}

absl::Status FillMap(const rapidjson::Value& json, const FieldDescriptor& field, Message& message) {
  if (!json.IsObject()) return Expected("a map");
  const google::protobuf::Descriptor& type = *field.message_type();
  for (const auto& member : json.GetObject()) {
    Message& entry = *message.GetReflection()->AddMessage(&message, &field);
    KUBE_RETURN_IF_ERROR(FillValue(member.name, *type.field(0), entry));
    const absl::Status status = FillField(member.value, *type.field(1), entry);
    if (!status.ok()) return Under(absl::StrCat("[", Printable(TextOf(member.name)), "]"), status);
  }
  return absl::OkStatus();
}

absl::Status FillField(const rapidjson::Value& json, const FieldDescriptor& field, Message& message) {
  if (json.IsNull()) return absl::OkStatus();
  if (!field.is_repeated()) return FillValue(json, field, message);
  if (field.message_type() != nullptr && absl::EndsWith(field.message_type()->name(), "Entry")) {
    return FillMap(json, field, message);
  }
  if (!json.IsArray()) return Expected("a list");
  for (rapidjson::SizeType i = 0; i < json.Size(); ++i) {
    const absl::Status status = FillValue(json[i], field, message);
    if (!status.ok()) return Under(absl::StrCat("[", i, "]"), status);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FillMessage(const rapidjson::Value& json, Message& message) {
  message.Clear();
  absl::Status status = FillObject(json, message);
  if (status.ok()) return status;
  return absl::InvalidArgumentError(status.message().substr(status.message().find_first_not_of(".: ")));
}

absl::Status WithDocument(absl::string_view text, absl::FunctionRef<absl::Status(const rapidjson::Value&)> visit) {
  Input input(text);
  int count = 0;
  absl::Status visited;  // Kept apart, since the line on which the document ends would only mislead.
  KUBE_RETURN_IF_ERROR(ForEachDocument(input, Lists::kKeep, [&](const Document& document) {
    if (++count > 1) return absl::InvalidArgumentError("expected one document, but a second ends here");
    visited = visit(document.value);
    return absl::OkStatus();
  }));
  return visited;
}

absl::Status ParseMessage(absl::string_view text, Message& message) {
  message.Clear();
  return WithDocument(text, [&](const rapidjson::Value& json) { return FillMessage(json, message); });
}

absl::Status CheckJson(absl::string_view text) {
  return WithDocument(text, [](const rapidjson::Value&) { return absl::OkStatus(); });
}

}  // namespace evenkeel::kube
