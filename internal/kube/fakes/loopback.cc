#include "internal/kube/fakes/loopback.h"

#include <netdb.h>
#include <netinet/in.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "internal/kube/tls.h"
#include "internal/kube/url.h"

namespace evenkeel::kube {
namespace {

std::string PemOf(const std::function<void(BIO*)>& write) {
  const std::shared_ptr<BIO> bio(BIO_new(BIO_s_mem()), BIO_free);
  write(bio.get());
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &data);
  return {data, size};
}

bool ReadRequest(BIO* bio, Received& request) {
  request.head.clear();
  for (char c = 0; !absl::EndsWith(request.head, "\r\n\r\n"); request.head += c) {
    if (BIO_read(bio, &c, 1) != 1) return false;
  }
  constexpr absl::string_view kLength = "Content-Length:";
  const size_t at = request.head.find(kLength.data());
  request.body.resize(at == std::string::npos ? 0 : std::stoi(request.head.substr(at + kLength.size())));
  return std::ranges::all_of(request.body, [&](char& c) { return BIO_read(bio, &c, 1) == 1; });
}

bool WriteAll(BIO* bio, absl::string_view bytes) {
  for (size_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    if (BIO_write_ex(bio, bytes.data(), bytes.size(), &size) != 1) return false;
  }
  return true;
}

// Shakes hands over `socket`, and notes the names that the client gives. Any client certificate is accepted.
BIO* AcceptTls(BIO* socket, const KeyPair& certificate, Received& request) {
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  TlsSettings::Parse({.ca_pem = certificate.certificate, .client = certificate})->Apply(context.get());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
  BIO* bio = BIO_push(BIO_new_ssl(context.get(), /*client=*/0), socket);
  BIO_do_handshake(bio);
  SSL* ssl = nullptr;
  BIO_get_ssl(bio, &ssl);
  request.server_name = std::string(absl::NullSafeStringView(SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name)));
  if (const X509* peer = SSL_get0_peer_certificate(ssl)) {
    std::array<char, 128> name{};
    X509_NAME_get_text_by_NID(X509_get_subject_name(peer), NID_commonName, name.data(), name.size());
    request.client_name = name.data();
  }
  return bio;
}

}  // namespace

KeyPair NewCertificate(const std::string& common_name, const std::string& alt_names) {
  const std::shared_ptr<EVP_PKEY> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const std::shared_ptr<X509> owner(X509_new(), X509_free);
  X509* certificate = owner.get();
  X509_set_version(certificate, X509_VERSION_3);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 86400);
  X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName, MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(common_name.c_str()), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(certificate));
  X509_set_pubkey(certificate, key.get());
  const std::shared_ptr<X509_EXTENSION> names(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, alt_names.c_str()), X509_EXTENSION_free);
  X509_add_ext(certificate, names.get(), -1);
  X509_sign(certificate, key.get(), EVP_sha256());
  return {PemOf([&](BIO* bio) { PEM_write_bio_X509(bio, certificate); }),
          PemOf([&](BIO* bio) { PEM_write_bio_PrivateKey(bio, key.get(), nullptr, nullptr, 0, nullptr, nullptr); })};
}

LoopbackServer::LoopbackServer(LoopbackOptions options, Handler handler)
    : options_(std::move(options)), handler_(std::move(handler)) {
  std::signal(SIGPIPE, SIG_IGN);
  const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(options_.address.c_str(), "0", &hints, &found) != 0) return;
  const std::shared_ptr<addrinfo> address(found, freeaddrinfo);
  listener_ = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (bind(listener_, address->ai_addr, address->ai_addrlen) != 0 || listen(listener_, SOMAXCONN) != 0) return;
  getsockname(listener_, address->ai_addr, &address->ai_addrlen);
  port_ = ntohs(reinterpret_cast<const sockaddr_in*>(address->ai_addr)->sin_port);  // IPv6 has it in the same place.
  acceptor_ = std::jthread([this] {
    for (int socket = 0; (socket = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      const std::lock_guard lock(mutex_);
      connections_.emplace_back(socket, [this, socket] {
        Serve(socket);
        shutdown(socket, SHUT_RDWR);
      });
    }
  });
}

LoopbackServer::~LoopbackServer() {
  shutdown(listener_, SHUT_RDWR);
  acceptor_ = {};
  close(listener_);
  for (auto& [socket, thread] : connections_) {
    shutdown(socket, SHUT_RDWR);
    thread.join();
    close(socket);
  }
}

void LoopbackServer::Serve(int socket) {
  std::unique_ptr<BIO, void (*)(BIO*)> bio(BIO_new_socket(socket, BIO_NOCLOSE), BIO_free_all);
  const Write write = [&](absl::string_view bytes) { return WriteAll(bio.get(), bytes); };
  Received request;
  if (options_.proxy) {
    if (!ReadRequest(bio.get(), request) || !write("HTTP/1.1 200 OK\r\n\r\n")) return;
    request.tunnel = request.head;
  }
  if (!options_.certificate.key.empty()) bio.reset(AcceptTls(bio.release(), options_.certificate, request));
  while (ReadRequest(bio.get(), request)) {
    {
      const std::lock_guard lock(mutex_);
      received_.push_back(request);
    }
    if (!(handler_ ? handler_(request, write) : write(Reply(200, "ok")))) return;
  }
}

std::string LoopbackServer::url() const {
  return absl::StrCat(options_.certificate.key.empty() || options_.proxy ? "http://" : "https://",
                      Url{.host = options_.address, .port = port_}.Authority());
}

std::vector<Received> LoopbackServer::received() const {
  const std::lock_guard lock(mutex_);
  return received_;
}

size_t LoopbackServer::connections() const {
  const std::lock_guard lock(mutex_);
  return connections_.size();
}

std::string LoopbackServer::Reply(int code, absl::string_view body, absl::string_view headers) {
  return absl::StrCat("HTTP/1.1 ", code, " Answer\r\nContent-Length: ", body.size(), "\r\n", headers, "\r\n", body);
}

}  // namespace evenkeel::kube
