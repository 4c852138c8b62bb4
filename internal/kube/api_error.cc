#include "internal/kube/api_error.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "internal/kube/framing.h"
#include "internal/kube/json_message.h"
#include "internal/kube/proto/meta.pb.h"

namespace evenkeel::kube {
namespace {

constexpr int kMaxCauses = 16;
constexpr char kRetryAfterKey[] = "evenkeel.dev/retry-after";
constexpr absl::Duration kLongestRetryAfter = absl::Minutes(5);

bool ParseStatus(const HttpResponse& response, wire::Status& status) {
  if (EncodingOf(response.content_type) == Encoding::kJson) return ParseMessage(response.body, status).ok();
  const absl::StatusOr<absl::string_view> bytes = OpenEnvelope(response.body);
  return bytes.ok() && status.ParseFromArray(bytes->data(), static_cast<int>(bytes->size()));
}

absl::StatusCode CodeOf(const ApiError& error) {
  if (error.FindCause("ResourceVersionTooLarge") != nullptr) return absl::StatusCode::kOutOfRange;
  switch (error.code) {
    case 400:
    case 413:
    case 422:
      return absl::StatusCode::kInvalidArgument;
    case 401:
      return absl::StatusCode::kUnauthenticated;
    case 403:
      return absl::StatusCode::kPermissionDenied;
    case 404:
      return absl::StatusCode::kNotFound;
    case 409:
      return error.reason == "AlreadyExists" ? absl::StatusCode::kAlreadyExists : absl::StatusCode::kAborted;
    case 410:
      return absl::StatusCode::kOutOfRange;
    case 429:
      return absl::StatusCode::kResourceExhausted;
    default:
      return error.code >= 500 ? absl::StatusCode::kUnavailable : absl::StatusCode::kUnknown;
  }
}

// The length of the printable UTF-8 character that starts `text`, or zero.
size_t PrintableLength(absl::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return absl::ascii_isprint(first) ? 1 : 0;
  const size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
  if (text.size() < length || !google::protobuf::internal::IsStructurallyValidUTF8(text.data(), length)) return 0;
  const bool c1_control = first == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
  return c1_control ? 0 : length;
}

}  // namespace

const ApiError::Cause* ApiError::FindCause(absl::string_view cause_reason) const {
  const auto it = std::find_if(causes.begin(), causes.end(), [&](const Cause& c) { return c.reason == cause_reason; });
  return it == causes.end() ? nullptr : &*it;
}

absl::Status ApiError::ToStatus() const {
  absl::Status status(CodeOf(*this),
                      message.empty() ? absl::StrCat("HTTP ", code) : absl::StrCat(message, " (HTTP ", code, ")"));
  if (retry_after > absl::ZeroDuration())
    status.SetPayload(kRetryAfterKey, absl::Cord(absl::FormatDuration(retry_after)));
  return status;
}

absl::Duration RetryAfter(const absl::Status& status) {
  absl::Duration delay;
  const absl::optional<absl::Cord> payload = status.GetPayload(kRetryAfterKey);
  return payload && absl::ParseDuration(std::string(*payload), &delay) ? delay : absl::ZeroDuration();
}

ApiError DecodeApiError(const HttpResponse& response) {
  wire::Status status;
  if (!ParseStatus(response, status) || !(status.has_message() || status.has_reason() || status.has_code())) {
    status.Clear();
    status.set_message(response.body);
  }
  // An error inside a watch has no HTTP code of its own.
  ApiError error{.code = response.code != 0 ? response.code : status.code(),
                 .reason = Printable(status.reason()),
                 .message = Printable(status.message()),
                 .kind = Printable(status.details().kind())};
  for (int i = 0; i < std::min(status.details().causes_size(), kMaxCauses); ++i) {
    const wire::Status::Cause& cause = status.details().causes(i);
    error.causes.push_back({Printable(cause.reason()), Printable(cause.message())});
  }
  int seconds = 0;
  if (!absl::SimpleAtoi(response.retry_after, &seconds)) seconds = status.details().retry_after_seconds();
  error.retry_after = std::clamp(absl::Seconds(seconds), absl::ZeroDuration(), kLongestRetryAfter);
  return error;
}

std::string Printable(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  std::string out;
  while (!text.empty() && out.size() < kMaxMessageBytes) {
    const size_t length = PrintableLength(text);
    absl::StrAppend(&out, length == 0 ? " " : text.substr(0, length));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return text.empty() ? out : out + "...";
}

absl::Status HideName(const absl::Status& status, absl::string_view name, absl::string_view stand_in) {
  return {status.code(), absl::StrReplaceAll(status.message(), {{name, stand_in}, {Printable(name), stand_in}})};
}

}  // namespace evenkeel::kube
