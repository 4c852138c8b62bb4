#include "internal/kube/framing.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "internal/kube/limits.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

constexpr size_t kLengthPrefixBytes = 4;

size_t BigEndianLength(absl::string_view bytes) {
  size_t length = 0;
  for (const char byte : bytes.substr(0, kLengthPrefixBytes)) length = length << 8 | static_cast<unsigned char>(byte);
  return length;
}

absl::Status FrameTooLarge() {
  return absl::DataLossError(absl::StrCat("a watch event is larger than ", kMaxObjectBytes / kMiB, " MiB"));
}

}  // namespace

Encoding EncodingOf(absl::string_view content_type) {
  return absl::StartsWithIgnoreCase(content_type, "application/vnd.kubernetes.protobuf") ? Encoding::kProtobuf
                                                                                         : Encoding::kJson;
}

absl::Status FrameSplitter::Feed(absl::string_view bytes, absl::FunctionRef<absl::Status(absl::string_view)> on_frame) {
  size_t searched = pending_.size();
  pending_.append(bytes.data(), bytes.size());
  absl::string_view rest = pending_;
  while (true) {
    absl::string_view frame;
    if (encoding_ == Encoding::kProtobuf) {
      if (rest.size() < kLengthPrefixBytes) break;
      const size_t length = BigEndianLength(rest);
      if (length > kMaxObjectBytes) return FrameTooLarge();
      if (rest.size() < kLengthPrefixBytes + length) break;
      frame = rest.substr(kLengthPrefixBytes, length);
      rest.remove_prefix(kLengthPrefixBytes + length);
    } else {
      const size_t end = rest.find('\n', std::exchange(searched, 0));
      if (std::min(end, rest.size()) > kMaxObjectBytes) return FrameTooLarge();
      if (end == absl::string_view::npos) break;
      frame = absl::StripAsciiWhitespace(rest.substr(0, end));
      rest.remove_prefix(end + 1);
    }
    if (!frame.empty()) KUBE_RETURN_IF_ERROR(on_frame(frame));
  }
  pending_.erase(0, pending_.size() - rest.size());
  return absl::OkStatus();
}

absl::Status ForEachField(absl::string_view message, absl::FunctionRef<void(int number, absl::string_view)> on_field) {
  using google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(message.data()),
                                            static_cast<int>(message.size()));
  while (const uint32_t tag = in.ReadTag()) {
    if (WireFormatLite::GetTagWireType(tag) != WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      if (WireFormatLite::SkipField(&in, tag)) continue;
      break;
    }
    int size = 0;
    if (!in.ReadVarintSizeAsInt(&size) || !in.Skip(size)) break;
    on_field(WireFormatLite::GetTagFieldNumber(tag), message.substr(in.CurrentPosition() - size, size));
  }
  return in.ConsumedEntireMessage() ? absl::OkStatus() : absl::DataLossError("the protobuf message is damaged");
}

absl::StatusOr<absl::string_view> FindField(absl::string_view message, int number) {
  absl::string_view found = "";
  KUBE_RETURN_IF_ERROR(ForEachField(message, [&](int field, absl::string_view bytes) {
    if (field == number) found = bytes;
  }));
  return found;
}

absl::StatusOr<absl::string_view> OpenEnvelope(absl::string_view bytes) {
  constexpr int kRawField = 2;
  if (!absl::ConsumePrefix(&bytes, absl::string_view("k8s\0", 4))) {
    return absl::DataLossError("the answer is not Kubernetes protobuf");
  }
  return FindField(bytes, kRawField);
}

}  // namespace evenkeel::kube
