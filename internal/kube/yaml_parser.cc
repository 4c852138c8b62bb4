// YAML is read with libyaml, which streams, and is many times faster on a large dump than a parser that builds a tree.

#include <yaml.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "internal/kube/document_builder.h"
#include "internal/kube/limits.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

struct YamlEvent {
  yaml_event_type_t type = YAML_NO_EVENT;
  bool plain = false;  // A scalar without quotes or a string tag, whose text decides its type.
  std::string text;

  size_t bytes() const { return sizeof(YamlEvent) + text.size(); }
};

absl::string_view YamlText(const yaml_char_t* text) {
  return absl::NullSafeStringView(reinterpret_cast<const char*>(text));
}

// Only JSON's spellings are numbers. Whatever YAML versions disagree on, such as "010" or "no", stays text.
bool BuildPlainScalar(const std::string& text, DocumentBuilder& builder) {
  if (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL") return builder.Null();
  if (text == "true" || text == "True" || text == "TRUE") return builder.Bool(true);
  if (text == "false" || text == "False" || text == "FALSE") return builder.Bool(false);
  const absl::string_view digits = absl::StripPrefix(text, "-");
  if (!digits.empty() && absl::ascii_isdigit(digits[0])) {
    int64_t whole = 0;
    if (absl::SimpleAtoi(text, &whole) && absl::StrCat(whole) == text) return builder.Int64(whole);
    double real = 0;
    if (digits.find('.') != absl::string_view::npos && absl::SimpleAtod(text, &real) && std::isfinite(real)) {
      return builder.Double(real);
    }
  }
  return builder.String(text.data(), text.size());
}

// Passes libyaml's events to the builder, recording those under an anchor so that an alias can repeat them.
class YamlExpander {
 public:
  explicit YamlExpander(DocumentBuilder& builder) : builder_(builder) {}

  bool Handle(const yaml_event_t& raw) {
    event_.type = raw.type;
    event_.text.clear();
    switch (raw.type) {
      case YAML_DOCUMENT_START_EVENT:
        anchors_.clear();
        recorded_.clear();
        recorded_bytes_ = 0;
        return true;
      case YAML_ALIAS_EVENT:
        return Repeat(YamlText(raw.data.alias.anchor));
      case YAML_SCALAR_EVENT:
        event_.plain =
            raw.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && YamlText(raw.data.scalar.tag) != YAML_STR_TAG;
        event_.text.assign(reinterpret_cast<const char*>(raw.data.scalar.value), raw.data.scalar.length);
        return Pass(event_, YamlText(raw.data.scalar.anchor));
      case YAML_SEQUENCE_START_EVENT:
        return Pass(event_, YamlText(raw.data.sequence_start.anchor));
      case YAML_MAPPING_START_EVENT:
        return Pass(event_, YamlText(raw.data.mapping_start.anchor));
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return Pass(event_, "");
      default:
        return true;
    }
  }

 private:
  struct OpenAnchor {
    std::string name;
    size_t first = 0;
    int depth = 0;
  };

  bool Pass(const YamlEvent& event, absl::string_view anchor) {
    if (!anchor.empty()) open_.push_back({std::string(anchor), recorded_.size(), depth_});
    if (event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT) ++depth_;
    if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT) --depth_;
    if (!open_.empty()) {
      if (!Spend(recorded_bytes_, event.bytes() + anchor.size())) return false;
      recorded_.push_back(event);
      if (open_.back().depth == depth_) {
        anchors_[open_.back().name] = {open_.back().first, recorded_.size()};
        open_.pop_back();
      }
    }
    return Build(event);
  }

  bool Repeat(absl::string_view anchor) {
    const auto it = anchors_.find(anchor);
    if (it == anchors_.end()) return builder_.Fail("an alias names no anchor that is complete before it");
    const auto [first, end] = it->second;
    for (size_t i = first; i < end; ++i) {
      const YamlEvent event = recorded_[i];  // A copy, because Pass may record.
      if (!Spend(repeated_bytes_, event.bytes()) || !Pass(event, "")) return false;
    }
    return true;
  }

  bool Spend(size_t& total, size_t bytes) {
    total += bytes;
    return total <= kMaxAliasBytes || builder_.Fail(absl::StrCat("anchors and aliases expand beyond the limit of ",
                                                                 kMaxAliasBytes / kMiB, " MiB"));
  }

  bool Build(const YamlEvent& event) {
    if (event.type == YAML_MAPPING_END_EVENT) return builder_.EndObject();
    if (event.type == YAML_SEQUENCE_END_EVENT) return builder_.EndArray();
    if (builder_.ExpectsKey()) {
      if (event.type != YAML_SCALAR_EVENT) return builder_.Fail("a map's key must be text");
      return event.plain && event.text == "<<" ? builder_.MergeKey()
                                               : builder_.Key(event.text.data(), event.text.size());
    }
    if (event.type == YAML_MAPPING_START_EVENT) return builder_.StartObject();
    if (event.type == YAML_SEQUENCE_START_EVENT) return builder_.StartArray();
    return event.plain ? BuildPlainScalar(event.text, builder_) : builder_.String(event.text.data(), event.text.size());
  }

  DocumentBuilder& builder_;
  YamlEvent event_;
  std::vector<YamlEvent> recorded_;
  absl::flat_hash_map<std::string, std::pair<size_t, size_t>> anchors_;  // Ranges of recorded_.
  std::vector<OpenAnchor> open_;
  int depth_ = 0;
  size_t recorded_bytes_ = 0;
  size_t repeated_bytes_ = 0;
};

struct YamlSource {
  Input& input;
  absl::string_view block;

  static int Read(void* self, unsigned char* buffer, size_t capacity, size_t* size) {
    auto& source = *static_cast<YamlSource*>(self);
    if (source.block.empty()) source.block = source.input.Next();
    *size = source.block.copy(reinterpret_cast<char*>(buffer), capacity);
    source.block.remove_prefix(*size);
    return source.input.status().ok() ? 1 : 0;
  }
};

}  // namespace

absl::Status ParseYaml(Input& input, absl::string_view first_block, DocumentBuilder& builder) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const absl::Cleanup delete_parser = [&] { yaml_parser_delete(&parser); };
  YamlSource source{input, first_block};
  yaml_parser_set_input(&parser, YamlSource::Read, &source);

  YamlExpander expander(builder);
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      absl::Status status = input.status();
      status.Update(
          absl::InvalidArgumentError(absl::StrCat("not valid YAML: ", absl::NullSafeStringView(parser.problem))));
      const yaml_mark_t& mark = parser.error == YAML_READER_ERROR ? parser.mark : parser.problem_mark;
      return Annotate(status, absl::StrCat("line ", mark.line + 1));
    }
    const absl::Cleanup delete_event = [&] { yaml_event_delete(&event); };
    if (event.type == YAML_STREAM_END_EVENT) return absl::OkStatus();
    if (!expander.Handle(event)) return Annotate(builder.status(), absl::StrCat("line ", event.start_mark.line + 1));
  }
}

}  // namespace evenkeel::kube
