#pragma once

#include <rapidjson/fwd.h>

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/kube/framing.h"
#include "internal/kube/kinds.h"

namespace evenkeel::kube {

using AnyKind = std::variant<model::Kind, CustomKind>;
using Item = std::variant<model::Object, CustomObject>;

const KindInfo& InfoOf(const AnyKind& kind);

// One page of a list.
struct Page {
  std::vector<Item> items;
  std::string resource_version;
  std::string continue_token;  // Empty on the last page.
};

struct WatchEvent {
  enum class Type { kPut, kDelete, kBookmark } type = Type::kBookmark;
  std::string resource_version;
  Item item;  // A bookmark has none.
};

// Decodes the objects of one kind, reusing its buffers. Not thread-safe.
class Decoder {
 public:
  explicit Decoder(AnyKind kind);
  ~Decoder();

  absl::StatusOr<Page> DecodePage(absl::string_view body, Encoding encoding);
  // An ERROR event becomes the error that it carries, as in ApiError::ToStatus.
  absl::StatusOr<WatchEvent> DecodeEvent(absl::string_view frame, Encoding encoding);
  absl::StatusOr<Item> DecodeObject(const rapidjson::Value& json);

  // The message of one kind, and its way into the model.
  class Reader;

 private:
  absl::StatusOr<Page> DecodeJsonPage(absl::string_view body);
  absl::StatusOr<WatchEvent> DecodeJsonEvent(absl::string_view frame);
  absl::StatusOr<WatchEvent> FinishEvent(absl::string_view type);

  const std::unique_ptr<Reader> reader_;
};

}  // namespace evenkeel::kube
