#include "internal/kube/document_builder.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "internal/kube/limits.h"

namespace evenkeel::kube {
namespace {

void ApplyMerges(rapidjson::Value& value, rapidjson::Document::AllocatorType& allocator) {
  if (value.IsArray()) {
    for (rapidjson::Value& element : value.GetArray()) ApplyMerges(element, allocator);
  }
  if (!value.IsObject()) return;
  for (auto& member : value.GetObject()) ApplyMerges(member.value, allocator);
  const auto merge = value.FindMember("<<");
  if (merge == value.MemberEnd()) return;

  rapidjson::Value lenders(rapidjson::kArrayType);
  if (merge->value.IsArray()) {
    lenders.Swap(merge->value);
  } else {
    lenders.PushBack(merge->value, allocator);
  }
  value.EraseMember(merge);
  absl::flat_hash_set<std::string> names;
  for (const auto& member : value.GetObject()) names.emplace(TextOf(member.name));
  for (rapidjson::Value& lender : lenders.GetArray()) {
    if (!lender.IsObject()) continue;
    for (auto& member : lender.GetObject()) {
      if (names.emplace(TextOf(member.name)).second) value.AddMember(member.name, member.value, allocator);
    }
  }
}

}  // namespace

bool DocumentBuilder::String(const char* text, size_t size, bool) {
  if (open_.size() == 1 && top_key_ == "apiVersion") api_version_.assign(text, size);
  if (open_.size() == 1 && top_key_ == "kind") kind_.assign(text, size);
  return tree().String(text, size, /*copy=*/true) && EndValue();
}

bool DocumentBuilder::Key(const char* text, size_t size, bool) {
  if (open_.size() == 1) top_key_.assign(text, size);
  open_.back().has_key = true;
  return tree().Key(text, size, /*copy=*/true);
}

bool DocumentBuilder::MergeKey() {
  has_merges_ = true;
  return Key("<<", 2);
}

bool DocumentBuilder::EndObject(size_t) {
  tree().EndObject(open_.back().size);
  open_.pop_back();
  return EndValue();
}

bool DocumentBuilder::StartArray() {
  const bool items = lists_ == Lists::kSplit && (open_.empty() || (open_.size() == 1 && top_key_ == "items"));
  tree().StartArray();
  if (items) {
    items_depth_ = open_.size() + 1;
    had_items_ = true;
  }
  return Open(/*is_object=*/false);
}

bool DocumentBuilder::EndArray(size_t) {
  if (open_.size() == items_depth_) items_depth_ = 0;
  tree().EndArray(open_.back().size);
  open_.pop_back();
  return EndValue();
}

bool DocumentBuilder::Open(bool is_object) {
  if (open_.size() == kMaxDepth) return Fail(absl::StrCat("nested deeper than the limit of ", kMaxDepth, " levels"));
  open_.push_back({.is_object = is_object});
  return true;
}

bool DocumentBuilder::EndValue() {
  if (open_.empty()) {
    const bool ok = Emit(std::exchange(had_items_, false) ? Document::Role::kEmptiedList : Document::Role::kWhole);
    top_key_ = api_version_ = kind_ = "";
    return ok;
  }
  if (open_.size() == items_depth_) return Emit(Document::Role::kItem);
  open_.back().has_key = false;
  ++open_.back().size;
  return true;
}

bool DocumentBuilder::Emit(Document::Role role) {
  rapidjson::Document& document = tree();
  // The events have left the value on the document's stack, from where Populate takes it.
  auto nothing_more = [](rapidjson::Document&) { return true; };
  document.Populate(nothing_more);
  if (has_merges_) ApplyMerges(document, document.GetAllocator());
  if (!document.IsNull()) status_ = visit_({document, role, api_version_, kind_});
  document.SetNull();
  document.GetAllocator().Clear();
  if (role != Document::Role::kItem) has_merges_ = false;
  input_.BeginObject();
  return status_.ok();
}

bool DocumentBuilder::Fail(absl::string_view message) {
  status_ = absl::InvalidArgumentError(message);
  return false;
}

}  // namespace evenkeel::kube
