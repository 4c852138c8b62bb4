#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "internal/report/report.h"

namespace evenkeel::report {

// Writes one object as JSON or YAML, piece by piece: held whole, a long plan's would outweigh the cluster.
class DocumentWriter {
 public:
  DocumentWriter(Format format, Output output) : yaml_(format == Format::kYaml), output_(output) {}

  // A key must need no escapes, and no quotes in YAML.
  void Add(absl::string_view key, const nlohmann::json& value);
  void AddList(absl::string_view key, const auto& items, auto to_json) {
    AddItems(key, items.size(), [&](size_t index) { return to_json(items[index]); });
  }
  // After at least one member.
  void End();

 private:
  void AddItems(absl::string_view key, size_t count, absl::FunctionRef<nlohmann::json(size_t index)> item);
  void BeginJsonMember(absl::string_view key);

  const bool yaml_;
  const Output output_;
  bool begun_ = false;
  std::string pending_;
};

}  // namespace evenkeel::report
