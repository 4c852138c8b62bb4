// What api/options.proto says about a message, for the codec and for the generator of the CRDs.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <string>
#include <vector>

#include "api/options.pb.h"

namespace evenkeel::codec {

using Descriptor = google::protobuf::Descriptor;
using Field = google::protobuf::FieldDescriptor;

struct FormatInfo {
  std::string pattern;  // RE2, as in a CRD. Empty when any text will do.
  size_t max_length = 0;
  std::string description;               // Completes "must be ...".
  std::vector<std::string> suggestions;  // Common values, for "did you mean".
};

const FormatInfo& InfoOf(api::Format format);

inline const api::FieldRules& RulesOf(const Field& field) { return field.options().GetExtension(api::field); }
inline const api::MessageRules& RulesOf(const Descriptor& type) { return type.options().GetExtension(api::rules); }

// The most characters in each of the field's strings.
size_t MaxLength(const Field& field);

// The field that holds the values: a map's value field, or else the field itself.
inline const Field& ValueField(const Field& field) {
  return field.is_map() ? *field.message_type()->map_value() : field;
}

std::vector<const Field*> FieldsOf(const Descriptor& type);
std::vector<std::string> KeysOf(const Descriptor& type);

// The field with this JSON name, or null.
const Field* FindKey(const Descriptor& type, const std::string& key);

// An empty list counts as not set.
bool IsSet(const google::protobuf::Message& message, const Field& field);

// Whether the message is one oneof, of which exactly one field must be set.
inline bool IsChoice(const Descriptor& type) { return type.real_oneof_decl_count() > 0; }

std::string ChoiceMessage(const Descriptor& type);
std::string AtMostOneMessage(const api::MessageRules& rules);
std::string AtLeastOneMessage(const api::MessageRules& rules);

}  // namespace evenkeel::codec
