#include "internal/model/uid.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace evenkeel::model {
namespace {

constexpr size_t kUuidBytes = 16;
constexpr absl::string_view kUuidPattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
constexpr absl::string_view kDigits = "0123456789abcdef";

// -1 for a character that is no digit. Capitals are none, since their case would be lost.
constexpr std::array<int8_t, 256> kValueOfDigit = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t value = 0; value < kDigits.size(); ++value) values[kDigits[value]] = static_cast<int8_t>(value);
  return values;
}();

std::optional<std::array<uint8_t, kUuidBytes>> PackUuid(absl::string_view text) {
  if (text.size() != kUuidPattern.size()) return std::nullopt;
  std::array<uint8_t, kUuidBytes> bytes{};
  for (size_t at = 0, digits = 0; at < text.size(); ++at) {
    if (kUuidPattern[at] == '-') {
      if (text[at] != '-') return std::nullopt;
      continue;
    }
    const int8_t value = kValueOfDigit[static_cast<uint8_t>(text[at])];
    if (value < 0) return std::nullopt;
    uint8_t& byte = bytes[digits++ / 2];
    byte = byte * 16 + value;
  }
  return bytes;
}

std::string UnpackUuid(const List<uint8_t>& bytes) {
  std::string text(kUuidPattern);
  size_t digits = 0;
  for (char& place : text) {
    if (place == '-') continue;
    const uint8_t byte = bytes[digits / 2];
    place = kDigits[digits++ % 2 == 0 ? byte / 16 : byte % 16];
  }
  return text;
}

}  // namespace

Uid::Uid(absl::string_view text) {
  if (const auto uuid = PackUuid(text)) {
    bytes_ = List<uint8_t>::Of(*uuid);
    return;
  }
  std::vector<uint8_t> bytes(text.begin(), text.end());
  if (bytes.size() >= kUuidBytes) bytes.push_back(0);
  bytes_ = List<uint8_t>(std::move(bytes));
}

std::string Uid::str() const {
  if (bytes_.size() == kUuidBytes) return UnpackUuid(bytes_);
  return {bytes_.begin(), bytes_.size() > kUuidBytes ? bytes_.end() - 1 : bytes_.end()};
}

bool operator<(const Uid& a, const Uid& b) {
  if (a.bytes_.size() != kUuidBytes || b.bytes_.size() != kUuidBytes) return a.str() < b.str();
  return std::ranges::lexicographical_compare(a.bytes_, b.bytes_);
}

}  // namespace evenkeel::model
