// YAML and JSON text, read and written as kubectl does: YAML 1.1, where an unquoted `yes` or `off` is a boolean.
//
// yaml-cpp writes. libyaml reads, since a cluster's dump can be hundreds of megabytes: it loads 30 copies of the
// profile's CRD (3.3 MB) in a sixth of yaml-cpp's CPU time.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace evenkeel::codec {

// One document of a file. Cheap to copy.
class Document {
 public:
  struct Node;
  explicit Document(std::shared_ptr<const Node> root) : root_(std::move(root)) {}

  const nlohmann::json& value() const;

  // The line, from 1, of the value at `path` (see errors.h), or of its nearest ancestor that exists.
  int LineOf(absl::string_view path) const;

  // Reads the documents in `text`, the string at `path`, as a ConfigMap holds them. Their lines are this file's.
  absl::StatusOr<std::vector<Document>> ReadEmbedded(absl::string_view path, absl::string_view text) const;

 private:
  std::shared_ptr<const Node> root_;
};

inline constexpr int kMaxYamlDepth = 100;
inline constexpr size_t kMaxKeyBytes = 4096;
// What all of a file's anchors and aliases may copy, counting each value as its text and 100 bytes.
inline constexpr size_t kMaxAliasBytes = size_t{64} << 20;

struct YamlOptions {
  size_t max_bytes = size_t{4} << 20;
  // When set, each entry of a document's top-level `items` goes here as soon as it is read, and is not kept, so that
  // a dump of a whole cluster needs little memory. An error stops the reading.
  std::function<absl::Status(nlohmann::json item)> on_item;
  // When set, each document goes here in the same way.
  std::function<absl::Status(const nlohmann::json& document)> on_document;
  // When set, it gives the text that follows, block by block until an empty one, and keeps its own limit on the size.
  std::function<absl::string_view()> more_text;
};

// Reads every document that is not empty, resolving aliases and merge keys. Refuses duplicate keys, and input past the
// limits. An error about a place in the text starts with "line N: ".
absl::StatusOr<std::vector<Document>> ReadDocuments(absl::string_view text, const YamlOptions& options = {});

// What to add to a syntax error on the line with this index, if the cause is a common one: "; YAML allows no tabs...".
std::string HintOnSyntax(absl::string_view text, size_t faulty);

// One document in block style, with sorted keys and no markers around it.
std::string WriteYaml(const nlohmann::json& value);

}  // namespace evenkeel::codec
