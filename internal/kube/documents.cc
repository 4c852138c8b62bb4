#include "internal/kube/documents.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "internal/codec/yaml.h"
#include "internal/kube/document_builder.h"
#include "internal/kube/limits.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

// An Input as RapidJSON's reader wants it.
class JsonStream {
 public:
  using Ch = char;

  JsonStream(Input& input, absl::string_view first_block) : input_(input) { Use(first_block); }

  char Peek() const { return *at_; }
  char Take() {
    const char c = *at_;
    if (++at_ == end_) Refill();
    return c;
  }
  size_t Tell() const { return at_ - begin_; }
  bool at_end() const { return at_end_; }
  size_t line() const { return lines_before_ + std::count(begin_, at_, '\n') + 1; }

  // The reader names these, and calls them only when it parses in place.
  char* PutBegin() { return nullptr; }
  void Put(char) {}
  size_t PutEnd(char*) { return 0; }

 private:
  void Use(absl::string_view block) {
    at_end_ = block.empty();
    if (at_end_) block = {"", 1};  // The reader takes a NUL for the end.
    begin_ = at_ = block.data();
    end_ = begin_ + block.size();
  }

  void Refill() {
    lines_before_ = line() - 1;
    Use(input_.Next());
  }

  Input& input_;
  const char* begin_ = nullptr;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  size_t lines_before_ = 0;
  bool at_end_ = false;
};

absl::Status ParseJson(Input& input, absl::string_view first_block, Lists lists, DocumentBuilder::Visitor visit) {
  DocumentBuilder builder(input, lists, visit);
  JsonStream stream(input, first_block);
  rapidjson::Reader reader;
  while (!stream.at_end()) {
    // Between documents: white space, and the byte order marks and "---" lines of files that were joined.
    if (absl::StrContains(" \t\r\n-\xEF\xBB\xBF", stream.Peek())) {
      stream.Take();
      continue;
    }
    const rapidjson::ParseResult result = reader.Parse<rapidjson::kParseStopWhenDoneFlag>(stream, builder);
    if (!result.IsError()) continue;
    absl::Status status = input.status();
    status.Update(builder.status());
    status.Update(absl::InvalidArgumentError(
        stream.at_end() ? "the JSON is cut short" : absl::StrCat("not valid JSON: ", GetParseError_En(result.Code()))));
    return Annotate(status, absl::StrCat("line ", stream.line()));
  }
  return input.status();
}

rapidjson::Value ToValue(const nlohmann::json& json, rapidjson::Document::AllocatorType& allocator) {
  const auto borrow = [](const std::string& text) { return rapidjson::StringRef(text.data(), text.size()); };
  rapidjson::Value value;
  if (json.is_object()) {
    value.SetObject();
    for (auto it = json.begin(); it != json.end(); ++it)
      value.AddMember(borrow(it.key()), ToValue(*it, allocator), allocator);
  } else if (json.is_array()) {
    value.SetArray();
    for (const nlohmann::json& element : json) value.PushBack(ToValue(element, allocator), allocator);
  } else if (json.is_string()) {
    value.SetString(borrow(json.get_ref<const std::string&>()));
  } else if (json.is_boolean()) {
    value.SetBool(json.get<bool>());
  } else if (json.is_number_integer()) {
    value.SetInt64(json.get<int64_t>());
  } else if (json.is_number()) {
    value.SetDouble(json.get<double>());
  }
  return value;
}

absl::Status ParseYaml(Input& input, absl::string_view first_block, Lists lists, DocumentBuilder::Visitor visit) {
  const auto pass = [&](const nlohmann::json& json, Document::Role role) {
    rapidjson::Document::AllocatorType allocator;
    input.BeginObject();
    return visit({ToValue(json, allocator), role});
  };
  codec::YamlOptions options{.more_text = [&] { return input.Next(); }};
  options.on_document = [&](const nlohmann::json& document) {
    if (lists == Lists::kKeep) return pass(document, Document::Role::kWhole);
    if (!document.is_array()) {
      return pass(document, document.contains("items") ? Document::Role::kEmptiedList : Document::Role::kWhole);
    }
    for (const nlohmann::json& item : document) KUBE_RETURN_IF_ERROR(pass(item, Document::Role::kItem));
    return absl::OkStatus();
  };
  if (lists == Lists::kSplit) {
    options.on_item = [&](const nlohmann::json& item) { return pass(item, Document::Role::kItem); };
  }
  absl::Status status = codec::ReadDocuments(first_block, options).status();
  if (!input.status().ok()) return input.status();
  return status;
}

}  // namespace

absl::Status TooDeep() { return absl::InvalidArgumentError(absl::StrCat("nested over ", kMaxDepth, " levels deep")); }

absl::Status ForEachDocument(Input& input, Lists lists, absl::FunctionRef<absl::Status(const Document&)> visit) {
  const absl::string_view first_block = StripByteOrderMark(input.Next());
  const absl::string_view start = absl::StripLeadingAsciiWhitespace(first_block);
  const bool json = absl::StartsWith(start, "{") || absl::StartsWith(start, "[");
  return json ? ParseJson(input, first_block, lists, visit) : ParseYaml(input, first_block, lists, visit);
}

const rapidjson::Value& Member(const rapidjson::Value& object, absl::string_view name) {
  static const auto* const null = new rapidjson::Value;
  if (!object.IsObject()) return *null;
  for (const auto& member : object.GetObject()) {
    if (TextOf(member.name) == name) return member.value;
  }
  return *null;
}

absl::string_view TextOf(const rapidjson::Value& value) {
  return value.IsString() ? absl::string_view(value.GetString(), value.GetStringLength()) : "";
}

std::string ToJson(const rapidjson::Value& value) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
  value.Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

}  // namespace evenkeel::kube
