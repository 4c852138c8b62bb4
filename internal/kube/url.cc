#include "internal/kube/url.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace evenkeel::kube {
namespace {

using TextPair = std::pair<absl::string_view, absl::string_view>;

std::string Unescape(absl::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      out += absl::HexStringToBytes(text.substr(i + 1, 2));
      i += 2;
    } else {
      out += text[i];
    }
  }
  return out;
}

// The address's 4 or 16 bytes, or none if `host` is a name.
std::string AddressBytes(const std::string& host) {
  std::array<char, 16> bytes{};
  if (inet_pton(AF_INET, host.c_str(), bytes.data()) == 1) return {bytes.data(), 4};
  if (inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1) return {bytes.data(), 16};
  return "";
}

bool InNetwork(const std::string& address, absl::string_view cidr) {
  const TextPair parts = absl::StrSplit(cidr, '/');
  const std::string network = AddressBytes(std::string(parts.first));
  size_t bits = 0;
  if (address.empty() || network.size() != address.size()) return false;
  if (!absl::SimpleAtoi(parts.second, &bits) || bits > 8 * address.size()) return false;
  for (size_t bit = 0; bit < bits; ++bit) {
    if (((address[bit / 8] ^ network[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

TextPair SplitHostPort(absl::string_view authority) {
  if (absl::ConsumePrefix(&authority, "[")) {
    const TextPair parts = absl::StrSplit(authority, absl::MaxSplits(']', 1));
    return {parts.first, absl::StripPrefix(parts.second, ":")};
  }
  if (IsIpAddress(std::string(authority))) return {authority, ""};
  return absl::StrSplit(authority, absl::MaxSplits(':', 1));
}

bool MatchesNoProxyEntry(const Url& url, absl::string_view entry) {
  const std::string address = AddressBytes(url.host);
  if (entry == "*") return true;
  if (absl::StrContains(entry, '/')) return InNetwork(address, entry);
  auto [host, port] = SplitHostPort(entry);
  if (host.empty() || (!port.empty() && port != absl::StrCat(url.port))) return false;
  if (!address.empty()) return AddressBytes(std::string(host)) == address;
  host = absl::StripPrefix(host, "*");
  if (absl::StartsWith(host, ".")) return absl::EndsWith(url.host, host);
  return url.host == host || absl::EndsWith(url.host, absl::StrCat(".", host));
}

}  // namespace

std::string Url::Authority() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port) : absl::StrCat(host, ":", port);
}

absl::StatusOr<Url> ParseUrl(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (!std::all_of(text.begin(), text.end(), absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("the URL holds a space, or a character that must be escaped");
  }
  if (text.find_first_of("?#") != absl::string_view::npos) {
    return absl::InvalidArgumentError("the URL must have no query or fragment");
  }
  Url url;
  const TextPair by_scheme = absl::StrSplit(text, absl::MaxSplits("://", 1));
  url.scheme = absl::AsciiStrToLower(by_scheme.first);
  if (url.scheme != "http" && url.scheme != "https") {
    return absl::InvalidArgumentError("the URL must start with https:// or http://");
  }
  absl::string_view authority = by_scheme.second.substr(0, by_scheme.second.find('/'));
  url.path = std::string(absl::StripSuffix(by_scheme.second.substr(authority.size()), "/"));
  if (const size_t at = authority.rfind('@'); at != absl::string_view::npos) {
    const TextPair login = absl::StrSplit(authority.substr(0, at), absl::MaxSplits(':', 1));
    url.username = Unescape(login.first);
    url.password = Unescape(login.second);
    authority.remove_prefix(at + 1);
  }
  const auto [host, port] = SplitHostPort(authority);
  if (host.empty()) return absl::InvalidArgumentError("the URL has no host");
  url.host = absl::AsciiStrToLower(host);
  url.port = url.scheme == "https" ? 443 : 80;
  if (!port.empty() && (!absl::SimpleAtoi(port, &url.port) || url.port < 1 || url.port > 65535)) {
    return absl::InvalidArgumentError("the URL's port is not a number from 1 to 65535");
  }
  return url;
}

std::string Escape(absl::string_view text) {
  std::string out;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || absl::StrContains("-._~", c)) {
      out += c;
    } else {
      absl::StrAppendFormat(&out, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return out;
}

bool IsIpAddress(const std::string& host) { return !AddressBytes(host).empty(); }

bool BypassesProxy(const Url& url, absl::string_view no_proxy) {
  const std::string entries = absl::StrCat("localhost,127.0.0.0/8,::1,", absl::AsciiStrToLower(no_proxy));
  for (const absl::string_view entry : absl::StrSplit(entries, ',')) {
    if (MatchesNoProxyEntry(url, absl::StripAsciiWhitespace(entry))) return true;
  }
  return false;
}

}  // namespace evenkeel::kube
