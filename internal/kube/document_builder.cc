#include "internal/kube/document_builder.h"

#include <utility>

#include "internal/kube/limits.h"

namespace evenkeel::kube {

bool DocumentBuilder::String(const char* text, size_t size, bool) {
  if (open_.size() == 1 && top_key_ == "apiVersion") api_version_.assign(text, size);
  if (open_.size() == 1 && top_key_ == "kind") kind_.assign(text, size);
  return tree().String(text, size, /*copy=*/true) && EndValue();
}

bool DocumentBuilder::Key(const char* text, size_t size, bool) {
  if (open_.size() == 1) top_key_.assign(text, size);
  return tree().Key(text, size, /*copy=*/true);
}

bool DocumentBuilder::EndObject(size_t) {
  tree().EndObject(open_.back());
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
  return Open();
}

bool DocumentBuilder::EndArray(size_t) {
  if (open_.size() == items_depth_) items_depth_ = 0;
  tree().EndArray(open_.back());
  open_.pop_back();
  return EndValue();
}

bool DocumentBuilder::Open() {
  open_.push_back(0);
  if (open_.size() > kMaxDepth) status_ = TooDeep();
  return status_.ok();
}

bool DocumentBuilder::EndValue() {
  if (open_.empty()) {
    const bool ok = Emit(std::exchange(had_items_, false) ? Document::Role::kEmptiedList : Document::Role::kWhole);
    top_key_ = api_version_ = kind_ = "";
    return ok;
  }
  if (open_.size() == items_depth_) return Emit(Document::Role::kItem);
  ++open_.back();
  return true;
}

bool DocumentBuilder::Emit(Document::Role role) {
  rapidjson::Document& document = tree();
  // The events have left the value on the document's stack, from where Populate takes it.
  auto nothing_more = [](rapidjson::Document&) { return true; };
  document.Populate(nothing_more);
  if (!document.IsNull()) status_ = visit_({document, role, api_version_, kind_});
  document.SetNull();
  document.GetAllocator().Clear();
  input_.BeginObject();
  return status_.ok();
}

}  // namespace evenkeel::kube
