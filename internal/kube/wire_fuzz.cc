#include <cstdint>

#include "internal/kube/api_error.h"
#include "internal/kube/client.h"
#include "internal/kube/decoder.h"
#include "internal/kube/gzip.h"
#include "internal/model/cluster.h"

namespace evenkeel::kube {
namespace {

void ApplyItem(Item item, model::Cluster& cluster) {
  if (auto* object = std::get_if<model::Object>(&item)) cluster.Apply(std::move(*object));
}

// `bytes` as an error, a page, a watch's stream, and the only item of a well-formed page.
void FuzzWire(const AnyKind& kind, Encoding encoding, const std::string& bytes) {
  DecodeApiError({.content_type = encoding == Encoding::kProtobuf ? kProtobuf : kJson, .body = bytes})
      .ToStatus()
      .IgnoreError();

  Gunzip(bytes, kMiB).IgnoreError();

  // Two-byte lengths let the fuzzer reach an object's fields without having to keep the outer lengths right.
  const auto field = [](char tag, const std::string& value) {
    return std::string{tag, static_cast<char>(value.size() | 0x80), static_cast<char>(value.size() >> 7)} + value;
  };
  const std::string page_of_one =
      encoding == Encoding::kProtobuf
          ? std::string("k8s\0", 4) + field(0x12, field(0x0a, field(0x12, "1")) + field(0x12, bytes))
          : R"({"metadata": {"resourceVersion": "1"}, "items": [)" + bytes + "]}";

  Decoder decoder(kind);
  model::Cluster cluster;
  for (const std::string& body : {bytes, page_of_one}) {
    Page page = decoder.DecodePage(body, encoding).value_or(Page());
    for (Item& item : page.items) ApplyItem(std::move(item), cluster);
  }

  const auto on_frame = [&](absl::string_view frame) {
    absl::StatusOr<WatchEvent> event = decoder.DecodeEvent(frame, encoding);
    if (event.ok() && event->type == WatchEvent::Type::kPut) ApplyItem(std::move(event->item), cluster);
    return absl::OkStatus();
  };
  FrameSplitter splitter(encoding);
  const size_t half = bytes.size() / 2;
  if (splitter.Feed(bytes.substr(0, half), on_frame).ok()) splitter.Feed(bytes.substr(half), on_frame).IgnoreError();
}

}  // namespace
}  // namespace evenkeel::kube

// The first byte chooses the kind and the encoding.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace kube = evenkeel::kube;
  namespace model = evenkeel::model;
  if (size == 0) return 0;
  const int index = data[0] / 2 % (model::kKindCount + 1);
  const kube::AnyKind kind =
      index == model::kKindCount ? kube::AnyKind(kube::CustomKind::kProfile) : static_cast<model::Kind>(index);
  kube::FuzzWire(kind, data[0] % 2 == 0 ? kube::Encoding::kProtobuf : kube::Encoding::kJson, {data + 1, data + size});
  return 0;
}
