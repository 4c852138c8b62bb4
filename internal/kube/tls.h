#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/kube/transport.h"

namespace evenkeel::kube {

// Trusted roots and a client certificate, parsed once for all connections.
class TlsSettings {
 public:
  static absl::StatusOr<TlsSettings> Parse(const Endpoint& endpoint);

  void Apply(SSL_CTX* context) const;

 private:
  std::shared_ptr<X509_STORE> roots_;
  std::vector<std::shared_ptr<X509>> chain_;
  std::shared_ptr<EVP_PKEY> key_;
};

}  // namespace evenkeel::kube
