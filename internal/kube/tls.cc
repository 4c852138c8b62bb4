#include "internal/kube/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include "absl/cleanup/cleanup.h"

// cpprestsdk calls this for every connection, and OpenSSL's own version then parses all of the system's roots, only
// for TlsSettings::Apply to replace them. A definition in the program takes the place of the shared library's.
extern "C" int SSL_CTX_set_default_verify_paths(SSL_CTX* /*context*/) { return 1; }

namespace evenkeel::kube {
namespace {

std::shared_ptr<BIO> MemoryBio(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
}

// Without this, OpenSSL would ask the terminal for an encrypted key's pass phrase.
int NoPassPhrase(char*, int, int, void*) { return -1; }

std::vector<std::shared_ptr<X509>> ReadCertificates(const std::string& pem) {
  const std::shared_ptr<BIO> bio = MemoryBio(pem);
  std::vector<std::shared_ptr<X509>> certificates;
  while (X509* certificate = PEM_read_bio_X509(bio.get(), nullptr, NoPassPhrase, nullptr)) {
    certificates.emplace_back(certificate, X509_free);
  }
  return certificates;
}

}  // namespace

absl::StatusOr<TlsSettings> TlsSettings::Parse(const Endpoint& endpoint) {
  const std::string& ca_pem = endpoint.ca_pem;
  const KeyPair& client = endpoint.client;
  const absl::Cleanup clear_errors = ERR_clear_error;
  TlsSettings settings;
  settings.roots_.reset(X509_STORE_new(), X509_STORE_free);
  if (ca_pem.empty() || endpoint.also_system_roots) X509_STORE_set_default_paths(settings.roots_.get());
  if (!ca_pem.empty()) {
    const auto roots = ReadCertificates(ca_pem);
    if (roots.empty()) return absl::InvalidArgumentError("the certificate authority holds no PEM certificate");
    for (const auto& root : roots) X509_STORE_add_cert(settings.roots_.get(), root.get());
    // A cluster's authority is often an intermediate one.
    X509_STORE_set_flags(settings.roots_.get(), X509_V_FLAG_PARTIAL_CHAIN);
  }
  if (client == KeyPair{}) return settings;

  settings.chain_ = ReadCertificates(client.certificate);
  if (settings.chain_.empty()) return absl::InvalidArgumentError("the client certificate is missing or is not PEM");
  settings.key_.reset(PEM_read_bio_PrivateKey(MemoryBio(client.key).get(), nullptr, NoPassPhrase, nullptr),
                      EVP_PKEY_free);
  if (!settings.key_) return absl::InvalidArgumentError("the client key is missing, is encrypted or is not PEM");
  if (X509_check_private_key(settings.chain_.front().get(), settings.key_.get()) != 1) {
    return absl::InvalidArgumentError("the client key does not belong to the client certificate");
  }
  return settings;
}

void TlsSettings::Apply(SSL_CTX* context) const {
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set1_cert_store(context, roots_.get());
  if (!key_) return;
  SSL_CTX_use_certificate(context, chain_.front().get());
  for (size_t i = 1; i < chain_.size(); ++i) SSL_CTX_add1_chain_cert(context, chain_[i].get());
  SSL_CTX_use_PrivateKey(context, key_.get());
}

}  // namespace evenkeel::kube
