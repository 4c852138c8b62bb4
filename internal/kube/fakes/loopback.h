#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/string_view.h"
#include "internal/kube/transport.h"

// A real HTTP server on loopback, for tests of the transport.
namespace evenkeel::kube {

// A self-signed certificate, which is its own authority. `alt_names` is like "IP:127.0.0.1,DNS:api".
KeyPair NewCertificate(const std::string& common_name, const std::string& alt_names = "DNS:unused");

struct Received {
  std::string head;  // The request line and the headers.
  std::string body;
  std::string client_name;  // The common name of the client's certificate.
  std::string server_name;  // From SNI.
  std::string tunnel;       // The head of the CONNECT request that came before.
};

struct LoopbackOptions {
  std::string address = "127.0.0.1";
  KeyPair certificate;  // Empty for plain HTTP.
  bool proxy = false;   // It takes a CONNECT request first, and then plays the server at the tunnel's other end.
};

class LoopbackServer {
 public:
  // Returns false once the client has hung up.
  using Write = std::function<bool(absl::string_view bytes)>;
  // Returns false to hang up. Without one, every request is answered with "ok".
  using Handler = std::function<bool(const Received&, const Write&)>;

  explicit LoopbackServer(LoopbackOptions options, Handler handler = nullptr);
  ~LoopbackServer();

  // Zero if the machine lacks the address.
  int port() const { return port_; }
  std::string url() const;
  std::vector<Received> received() const;
  size_t connections() const;

  // `headers` are whole lines.
  static std::string Reply(int code, absl::string_view body, absl::string_view headers = "");

 private:
  void Serve(int socket);

  const LoopbackOptions options_;
  const Handler handler_;
  int listener_ = -1;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<Received> received_;
  std::list<std::pair<int, std::jthread>> connections_;
  std::jthread acceptor_;
};

}  // namespace evenkeel::kube
