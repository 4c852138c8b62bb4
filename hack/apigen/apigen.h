// Turns the resources' messages, with their comments, into CRDs and a reference page.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "internal/codec/schema.h"

namespace evenkeel::apigen {

inline constexpr char kGroup[] = "descheduling.evenkeel.dev";
inline constexpr char kVersion[] = "v1alpha1";
inline constexpr char kNotice[] = "Generated from api/*.proto by the CMake target `generate`. Do not edit.";

// The comment above a message or a field, on one line.
template <typename Declaration>
std::string CommentOf(const Declaration& declaration) {
  google::protobuf::SourceLocation location;
  declaration.GetSourceLocation(&location);
  return absl::StrJoin(absl::StrSplit(location.leading_comments, absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
}

inline const api::Resource& ResourceOf(const codec::Descriptor& type) {
  return type.options().GetExtension(api::resource);
}

// The type, then every message type below it that is ours to describe, each once, parents first.
std::vector<const codec::Descriptor*> TypesUnder(const codec::Descriptor& type);

std::string CrdYaml(const codec::Descriptor& resource);
std::string ReferencePage(const std::vector<const codec::Descriptor*>& resources);

}  // namespace evenkeel::apigen
