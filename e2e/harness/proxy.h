#pragma once

#include <openssl/types.h>

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "e2e/harness/control_plane.h"

namespace evenkeel::e2e {

// What the proxy does to requests in place of passing them on.
struct Fault {
  std::string match;  // Text in the request line or the headers, such as "/eviction".
  int times = 1;
  int code = 0;  // Answers with this code and the body. With 0 it hangs up.
  std::string body = "injected";
  std::string headers;          // More lines of the answer, each ending in \r\n.
  bool after_delivery = false;  // The server gets the request first, and its own reply is lost.
};

// An HTTPS proxy on loopback in front of the test's API server, which breaks in the ways that networks do.
// Thread-safe.
class FaultProxy {
 public:
  explicit FaultProxy(const ControlPlane& plane);
  ~FaultProxy();

  std::string url() const;

  void Inject(Fault fault);
  // How many more requests the injected faults are waiting for.
  int Unspent() const;
  // Forgets the injected faults.
  void Heal();

  // Requests with this text wait at the proxy until Hold("") lets them go. Held() is the head of the latest.
  void Hold(const std::string& match);
  std::string Held() const;

  // While stalled, connections stay open and carry nothing. With `only_watches`, other requests still pass.
  void Stall(bool only_watches = false);
  void Resume();
  // Closes every open connection.
  void Cut() { ++cuts_; }

 private:
  enum class Stalled { kNothing, kWatches, kAll };
  using Context = std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)>;

  void Accept(const std::stop_token& stop);
  void Serve(int socket, const std::stop_token& stop);
  void Relay(SSL* client, SSL* server, const std::stop_token& stop);
  bool MustWait(const std::string& head);
  std::optional<Fault> TakeFault(const std::string& head);

  const int port_ = FreePort();
  const int server_port_;
  int listener_;
  Context toward_client_, toward_server_;
  std::atomic<Stalled> stalled_ = Stalled::kNothing;
  std::atomic<int> cuts_ = 0;
  mutable std::mutex mutex_;
  std::vector<Fault> faults_;
  std::string hold_, held_;
  std::jthread acceptor_;
};

}  // namespace evenkeel::e2e
