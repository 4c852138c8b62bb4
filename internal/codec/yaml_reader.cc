#include <re2/re2.h>
#include <yaml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "internal/codec/errors.h"
#include "internal/codec/json_pieces.h"
#include "internal/codec/yaml.h"

namespace evenkeel::codec {
namespace {

using nlohmann::json;

// Where a value and its children start. A child's name is its key, or "[N]".
struct Lines {
  int line = 0;
  std::string name;
  std::vector<Lines> children;
  bool literal = false;  // A string written as a `|` block, whose lines are lines of the file.
};

}  // namespace

struct Document::Node {
  json value;
  Lines lines;
  size_t weight = 0;  // What a copy costs against kMaxAliasBytes.
  int height = 1;
};

namespace {

using Node = Document::Node;

constexpr size_t kValueWeight = 100;

json ResolveNumber(std::string text) {
  static const RE2& real = *new RE2(R"([-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)");
  std::erase(text, '_');
  char* end = nullptr;
  errno = 0;
  const int64_t whole = std::strtoll(text.c_str(), &end, /*base=*/0);
  if (errno == 0 && end == text.c_str() + text.size() && end != text.c_str()) return whole;
  if (double number = 0; RE2::FullMatch(text, real) && absl::SimpleAtod(text, &number) && std::isfinite(number)) {
    return number;
  }
  return nullptr;
}

// What an unquoted scalar means.
json Resolve(const std::string& text) {
  static constexpr absl::string_view kNull[] = {"", "~", "null", "Null", "NULL"};
  static constexpr absl::string_view kTrue[] = {"true", "True", "TRUE", "yes", "Yes", "YES",
                                                "y",    "Y",    "on",   "On",  "ON"};
  static constexpr absl::string_view kFalse[] = {"false", "False", "FALSE", "no",  "No", "NO",
                                                 "n",     "N",     "off",   "Off", "OFF"};
  if (text.size() <= 5) {
    if (absl::c_linear_search(kNull, text)) return nullptr;
    if (absl::c_linear_search(kTrue, text)) return true;
    if (absl::c_linear_search(kFalse, text)) return false;
  }
  if (absl::StrContains("+-.0123456789", text.front())) {
    if (json number = ResolveNumber(text); !number.is_null()) return number;
  }
  return text;
}

const char* Chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

// Builds documents from libyaml's events. Each Read function starts at its value's first event and ends on its last.
class YamlReader {
 public:
  // `host` is the string that holds the text, if it is embedded in another document.
  YamlReader(absl::string_view text, const YamlOptions& options, const Lines* host = nullptr)
      : text_(text), options_(options), host_(host) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input(&parser_, &YamlReader::Supply, this);
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  absl::StatusOr<std::vector<Document>> ReadAll() {
    std::vector<Document> documents;
    while (Next() && event_.type != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      Node root;
      if (!Next() || !ReadNode(root, 1)) break;
      if (root.value.is_null()) continue;
      if (!options_.on_document) {
        documents.emplace_back(std::make_shared<Node>(std::move(root)));
      } else if (const absl::Status status = options_.on_document(root.value); !status.ok()) {
        Fail(root.lines.line, status.message());
        break;
      }
    }
    if (!error_.ok()) return error_;
    return documents;
  }

 private:
  static int Supply(void* self, unsigned char* buffer, size_t capacity, size_t* size) {
    auto& reader = *static_cast<YamlReader*>(self);
    if (reader.unread_.empty() && reader.options_.more_text) reader.unread_ = reader.options_.more_text();
    *size = reader.unread_.copy(reinterpret_cast<char*>(buffer), capacity);
    reader.unread_.remove_prefix(*size);
    return 1;
  }

  int FileLine(size_t index) const {
    const int line = static_cast<int>(index) + 1;
    return host_ == nullptr ? line : host_->line + (host_->literal ? line : 0);
  }
  int Line() const { return FileLine(event_.start_mark.line); }
  std::string Scalar() const { return {Chars(event_.data.scalar.value), event_.data.scalar.length}; }

  bool Fail(int line, absl::string_view problem) {
    error_ = absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", problem));
    return false;
  }

  bool Next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return true;
    const char* problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR) {
      return Fail(FileLine(options_.more_text ? parser_.mark.line
                                              : absl::c_count(text_.substr(0, parser_.problem_offset), '\n')),
                  absl::StrCat(problem, "; save the file as UTF-8 text"));
    }
    std::string context;
    if (parser_.context != nullptr)
      context = absl::StrCat(" ", parser_.context, " from line ", FileLine(parser_.context_mark.line));
    context += HintOnSyntax(text_, parser_.problem_mark.line);
    return Fail(FileLine(parser_.problem_mark.line), absl::StrCat("not valid YAML or JSON: ", problem, context));
  }

  bool Copy(const Node& from, Node& to) {
    copied_ += from.weight;
    if (copied_ > kMaxAliasBytes) {
      return Fail(Line(), absl::StrCat("aliases expand to over ", kMaxAliasBytes >> 20, " MiB"));
    }
    to = from;
    return true;
  }

  bool TooDeep() { return Fail(Line(), absl::StrCat("nested over ", kMaxYamlDepth, " levels deep")); }

  bool ReadNode(Node& node, int depth, bool streamed = false) {
    if (depth > kMaxYamlDepth) return TooDeep();
    if (event_.type == YAML_ALIAS_EVENT) return ReadAlias(node, depth);
    // The three kinds of event all start with their anchor.
    const std::string anchor = event_.data.scalar.anchor != nullptr ? Chars(event_.data.scalar.anchor) : "";
    node.lines.line = Line();
    node.weight = kValueWeight;
    const bool ok = event_.type == YAML_SCALAR_EVENT           ? ReadScalar(node)
                    : event_.type == YAML_SEQUENCE_START_EVENT ? ReadList(node, depth, streamed)
                                                               : ReadMapping(node, depth);
    return ok && (anchor.empty() || Copy(node, anchors_[anchor]));
  }

  bool ReadAlias(Node& node, int depth) {
    const std::string name = Chars(event_.data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end())
      return Fail(Line(), absl::StrCat("no anchor ", Quote(name), " ends before this alias"));
    if (depth + found->second.height - 1 > kMaxYamlDepth) return TooDeep();
    return Copy(found->second, node);
  }

  bool ReadScalar(Node& node) {
    const auto& scalar = event_.data.scalar;
    const absl::string_view tag = scalar.tag != nullptr ? Chars(scalar.tag) : "";
    if (!tag.empty() && !absl::StartsWith(tag, "tag:yaml.org,2002:")) return Fail(Line(), "unknown tag " + Quote(tag));
    const bool resolve = tag.empty() ? scalar.style == YAML_PLAIN_SCALAR_STYLE : tag != YAML_STR_TAG;
    node.value = resolve ? Resolve(Scalar()) : json(Scalar());
    node.weight += scalar.length;
    node.lines.literal = scalar.style == YAML_LITERAL_SCALAR_STYLE;
    return true;
  }

  static void Adopt(Node& parent, Node& child, std::string name) {
    parent.weight += child.weight + name.size();
    parent.height = std::max(parent.height, child.height + 1);
    child.lines.name = std::move(name);
    parent.lines.children.push_back(std::move(child.lines));
  }

  bool ReadList(Node& node, int depth, bool streamed) {
    node.value = json::array();
    while (Next() && event_.type != YAML_SEQUENCE_END_EVENT) {
      Node item;
      if (!ReadNode(item, depth + 1)) return false;
      if (streamed) {
        const absl::Status status = options_.on_item(std::move(item.value));
        if (!status.ok()) return Fail(item.lines.line, status.message());
        continue;
      }
      Adopt(node, item, ItemPath("", node.value.size()));
      node.value.push_back(std::move(item.value));
    }
    return error_.ok();
  }

  bool ReadMapping(Node& node, int depth) {
    node.value = json::object();
    std::vector<Node> merged;
    while (Next() && event_.type != YAML_MAPPING_END_EVENT) {
      const int line = Line();
      if (event_.type != YAML_SCALAR_EVENT)
        return Fail(line, "a key must be plain text; is this an unrendered template?");
      const std::string key = Scalar();
      if (key.size() > kMaxKeyBytes) return Fail(line, absl::StrCat("a key is over ", kMaxKeyBytes, " bytes long"));
      const bool merge = key == "<<" && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      if (node.value.contains(key)) {
        const char* hint = depth == 1 && key == "apiVersion" ? "; put a line of --- between documents" : "";
        return Fail(line, absl::StrCat("the key ", Quote(key), " appears twice", hint));
      }
      Node child;
      if (!Next() || !ReadNode(child, depth + 1, depth == 1 && key == "items" && options_.on_item)) return false;
      child.lines.line = line;
      if (merge) {
        merged.push_back(std::move(child));
        continue;
      }
      node.value[key] = std::move(child.value);
      Adopt(node, child, key);
    }
    return error_.ok() && std::ranges::all_of(merged, [&](Node& source) { return Merge(source, node); });
  }

  // A mapping's own keys win over merged ones, and an earlier source over a later one.
  bool Merge(Node& source, Node& node) {
    node.weight += source.weight;
    node.height = std::max(node.height, source.height);
    if (!source.value.is_array()) return MergeMapping(source.value, source.lines, node);
    for (size_t i = 0; i < source.value.size(); ++i) {
      if (!MergeMapping(source.value[i], source.lines.children[i], node)) return false;
    }
    return true;
  }

  bool MergeMapping(json& mapping, Lines& lines, Node& node) {
    if (!mapping.is_object()) return Fail(lines.line, "only mappings can be merged with <<");
    for (Lines& child : lines.children) {
      if (node.value.emplace(child.name, std::move(mapping[child.name])).second) {
        node.lines.children.push_back(std::move(child));
      }
    }
    return true;
  }

  absl::string_view text_;
  absl::string_view unread_ = text_;
  const YamlOptions& options_;
  const Lines* host_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Node> anchors_;
  size_t copied_ = 0;
  absl::Status error_;
};

const Lines& FindLines(const Lines& root, absl::string_view path) {
  const Lines* at = &root;
  while (!path.empty()) {
    // Keys may hold dots, so the longest one that fits is the step.
    const Lines* next = nullptr;
    for (const Lines& child : at->children) {
      absl::string_view rest = path;
      const bool fits = absl::ConsumePrefix(&rest, child.name) && (rest.empty() || rest[0] == '.' || rest[0] == '[');
      if (fits && (next == nullptr || child.name.size() > next->name.size())) next = &child;
    }
    if (next == nullptr) break;
    at = next;
    path = absl::StripPrefix(path.substr(next->name.size()), ".");
  }
  return *at;
}

}  // namespace

std::string HintOnSyntax(absl::string_view text, size_t faulty) {
  size_t index = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (index++ + 1 < faulty) continue;
    if (absl::StartsWith(line, "```")) return "; remove the Markdown fence";
    if (absl::StrContains(line, "\u00A0")) return "; replace the non-breaking spaces with plain ones";
    if (index <= faulty) continue;
    return absl::StrContains(line, '\t') ? "; YAML allows no tabs in indentation" : "";
  }
  return "";
}

const json& Document::value() const { return root_->value; }

int Document::LineOf(absl::string_view path) const { return FindLines(root_->lines, path).line; }

absl::StatusOr<std::vector<Document>> Document::ReadEmbedded(absl::string_view path, absl::string_view text) const {
  return YamlReader(text, {}, &FindLines(root_->lines, path)).ReadAll();
}

absl::StatusOr<std::vector<Document>> ReadDocuments(absl::string_view text, const YamlOptions& options) {
  if (text.size() > options.max_bytes) {
    return absl::InvalidArgumentError(absl::StrCat("larger than the limit of ", options.max_bytes >> 20, " MiB"));
  }
  if (options.more_text) return YamlReader(text, options).ReadAll();
  std::vector<Document> documents;
  for (const Piece& piece : CutAtJsonObjects(text)) {
    const Lines place{.line = piece.lines_before, .literal = true};
    absl::StatusOr<std::vector<Document>> more = YamlReader(piece.yaml, options, &place).ReadAll();
    if (!more.ok()) return more;
    std::ranges::move(*more, std::back_inserter(documents));
  }
  return documents;
}

}  // namespace evenkeel::codec
