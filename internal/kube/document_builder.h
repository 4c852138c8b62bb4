#pragma once

#include <rapidjson/document.h>

#include <string>
#include <vector>

#include "internal/kube/documents.h"

namespace evenkeel::kube {

// Assembles documents from the events of RapidJSON's reader. Each event returns whether to go on.
class DocumentBuilder {
 public:
  using Visitor = absl::FunctionRef<absl::Status(const Document&)>;

  DocumentBuilder(Input& input, Lists lists, Visitor visit) : input_(input), lists_(lists), visit_(visit) {}

  bool Null() { return tree().Null() && EndValue(); }
  bool Bool(bool value) { return tree().Bool(value) && EndValue(); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Int64(value); }
  bool Int64(int64_t value) { return tree().Int64(value) && EndValue(); }
  bool Uint64(uint64_t value) { return tree().Uint64(value) && EndValue(); }
  bool Double(double value) { return tree().Double(value) && EndValue(); }
  bool RawNumber(const char* text, size_t size, bool) { return String(text, size); }
  bool String(const char* text, size_t size, bool = true);
  bool Key(const char* text, size_t size, bool = true);
  bool StartObject() { return tree().StartObject() && Open(); }
  bool EndObject(size_t = 0);
  bool StartArray();
  bool EndArray(size_t = 0);

  const absl::Status& status() const { return status_; }

 private:
  rapidjson::Document& tree() { return items_depth_ == 0 ? whole_ : item_; }
  bool Open();
  bool EndValue();
  bool Emit(Document::Role role);

  Input& input_;
  const Lists lists_;
  const Visitor visit_;
  rapidjson::Document whole_;
  rapidjson::Document item_;
  std::vector<rapidjson::SizeType> open_;  // The sizes so far of the open maps and lists.
  size_t items_depth_ = 0;                 // The size of open_ directly inside a list's items; zero outside them.
  bool had_items_ = false;
  std::string top_key_;
  std::string api_version_;
  std::string kind_;
  absl::Status status_;
};

}  // namespace evenkeel::kube
