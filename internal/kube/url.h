#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace evenkeel::kube {

struct Url {
  std::string scheme;    // "http" or "https".
  std::string username;  // Unescaped, like the password.
  std::string password;
  std::string host;  // In lower case; an IPv6 address has no brackets.
  int port = 0;
  std::string path;  // Escaped, without a final slash.

  // "host:port", with brackets around an IPv6 address.
  std::string Authority() const;
};

// Errors never repeat the URL, which may hold a password.
absl::StatusOr<Url> ParseUrl(absl::string_view text);

// Percent-encodes all but letters, digits and "-._~".
std::string Escape(absl::string_view text);

bool IsIpAddress(const std::string& host);

// Whether `url` is reached directly under the NO_PROXY value `no_proxy`. Loopback always is.
bool BypassesProxy(const Url& url, absl::string_view no_proxy);

}  // namespace evenkeel::kube
