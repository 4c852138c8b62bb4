#include "internal/kube/documents.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "internal/kube/document_builder.h"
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

absl::Status ParseJson(Input& input, absl::string_view first_block, DocumentBuilder& builder) {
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

}  // namespace

absl::Status ForEachDocument(Input& input, Lists lists, absl::FunctionRef<absl::Status(const Document&)> visit) {
  DocumentBuilder builder(input, lists, visit);
  const absl::string_view first_block = StripByteOrderMark(input.Next());
  const absl::string_view start = absl::StripLeadingAsciiWhitespace(first_block);
  const bool json = absl::StartsWith(start, "{") || absl::StartsWith(start, "[");
  return json ? ParseJson(input, first_block, builder) : ParseYaml(input, first_block, builder);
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
