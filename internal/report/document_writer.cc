#include "internal/report/document_writer.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "internal/codec/yaml.h"

namespace evenkeel::report {
namespace {

using nlohmann::json;

// yaml-cpp takes three seconds to write 50,000 moves. Our keys need no quoting and printable ASCII is quoted as in
// JSON, so it gets only the rare text that is neither. `out` ends where the value's first line goes.
void AppendYaml(const json& value, int indent, std::string& out) {
  if (value.is_string() && !std::ranges::all_of(value.get_ref<const std::string&>(), absl::ascii_isprint)) {
    out += codec::WriteYaml(value);
  } else if (!value.is_structured() || value.empty()) {
    absl::StrAppend(&out, value.dump(), "\n");
  } else {
    for (auto child = value.begin(); child != value.end(); ++child) {
      if (child != value.begin()) out.append(indent, ' ');
      if (value.is_array()) {
        out += "- ";
      } else if (child->is_structured() && !child->empty()) {
        absl::StrAppend(&out, child.key(), ":\n", std::string(indent + 2, ' '));
      } else {
        absl::StrAppend(&out, child.key(), ": ");
      }
      AppendYaml(*child, indent + 2, out);
    }
  }
}

std::string IndentedJson(const json& value, absl::string_view line_break) {
  return absl::StrReplaceAll(value.dump(2, ' ', /*ensure_ascii=*/true, json::error_handler_t::replace),
                             {{"\n", line_break}});
}

}  // namespace

void DocumentWriter::BeginJsonMember(absl::string_view key) {
  absl::StrAppend(&pending_, std::exchange(begun_, true) ? "," : "{", "\n  \"", key, "\": ");
}

void DocumentWriter::Add(absl::string_view key, const json& value) {
  if (yaml_) {
    AppendYaml(json::object({{std::string(key), value}}), 0, pending_);
  } else {
    BeginJsonMember(key);
    pending_ += IndentedJson(value, "\n  ");
  }
}

void DocumentWriter::AddItems(absl::string_view key, size_t count, absl::FunctionRef<json(size_t)> item) {
  constexpr size_t kPieceBytes = size_t{64} << 10;
  if (count == 0) {
    Add(key, json::array());
    return;
  }
  if (yaml_) {
    absl::StrAppend(&pending_, key, ":\n");
  } else {
    BeginJsonMember(key);
  }
  for (size_t index = 0; index < count; ++index) {
    if (yaml_) {
      pending_ += "  - ";
      AppendYaml(item(index), 4, pending_);
    } else {
      absl::StrAppend(&pending_, index == 0 ? "[" : ",", "\n    ", IndentedJson(item(index), "\n    "));
    }
    if (pending_.size() < kPieceBytes) continue;
    output_(pending_);
    pending_.clear();
  }
  if (!yaml_) pending_ += "\n  ]";
}

void DocumentWriter::End() {
  if (!yaml_) pending_ += "\n}\n";
  output_(pending_);
}

}  // namespace evenkeel::report
