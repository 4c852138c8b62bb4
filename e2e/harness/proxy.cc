#include "e2e/harness/proxy.h"

#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace evenkeel::e2e {
namespace {

using Tls = std::unique_ptr<SSL, void (*)(SSL*)>;

constexpr int kPollMs = 20;

std::string LoopbackAddress(int port) { return absl::StrCat("127.0.0.1:", port); }

// Takes over the BIO. A read that finds no application data returns, where it would block by default.
Tls NewTls(SSL_CTX* context, BIO* bio) {
  Tls tls(SSL_new(context), SSL_free);
  SSL_set_bio(tls.get(), bio, bio);
  SSL_clear_mode(tls.get(), SSL_MODE_AUTO_RETRY);
  return tls;
}

// One record, which may be empty; nothing once the peer has gone.
std::optional<std::string> ReadRecord(SSL* tls) {
  std::string data(SSL3_RT_MAX_PLAIN_LENGTH, '\0');
  const int size = SSL_read(tls, data.data(), data.size());
  if (size <= 0 && SSL_get_error(tls, size) != SSL_ERROR_WANT_READ) return std::nullopt;
  data.resize(std::max(size, 0));
  return data;
}

bool WriteAll(SSL* tls, const std::string& data) {
  return data.empty() || SSL_write(tls, data.data(), data.size()) > 0;
}

void AnswerWithFault(SSL* client, const Fault& fault) {
  if (fault.code == 0) return;
  WriteAll(client, absl::StrCat("HTTP/1.1 ", fault.code, " Fault\r\n", fault.headers,
                                "Content-Type: text/plain\r\nContent-Length: ", fault.body.size(),
                                "\r\nConnection: close\r\n\r\n", fault.body));
  // Closing with a request's body unread would reset the connection, and could lose the answer.
  shutdown(SSL_get_fd(client), SHUT_WR);
  for (pollfd rest{SSL_get_fd(client), POLLIN}; poll(&rest, 1, 1000) > 0 && ReadRecord(client);) {
  }
}

}  // namespace

FaultProxy::FaultProxy(const ControlPlane& plane)
    : server_port_(plane.port()),
      listener_(BindLoopback(SOCK_STREAM, port_)),
      toward_client_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free),
      toward_server_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
  if (listen(listener_, SOMAXCONN) != 0 ||
      SSL_CTX_use_certificate_chain_file(toward_client_.get(), plane.certificate_file().c_str()) != 1 ||
      SSL_CTX_use_PrivateKey_file(toward_client_.get(), plane.key_file().c_str(), SSL_FILETYPE_PEM) != 1) {
    throw HarnessError("cannot start the proxy");
  }
  std::signal(SIGPIPE, SIG_IGN);
  acceptor_ = std::jthread([this](const std::stop_token& stop) { Accept(stop); });
}

FaultProxy::~FaultProxy() {
  acceptor_ = {};
  close(listener_);
}

std::string FaultProxy::url() const { return "https://" + LoopbackAddress(port_); }

void FaultProxy::Inject(Fault fault) {
  const std::lock_guard lock(mutex_);
  faults_.push_back(std::move(fault));
}

int FaultProxy::Unspent() const {
  const std::lock_guard lock(mutex_);
  int unspent = 0;
  for (const Fault& fault : faults_) unspent += fault.times;
  return unspent;
}

void FaultProxy::Heal() {
  const std::lock_guard lock(mutex_);
  faults_.clear();
}

void FaultProxy::Stall(bool only_watches) { stalled_ = only_watches ? Stalled::kWatches : Stalled::kAll; }

void FaultProxy::Resume() { stalled_ = Stalled::kNothing; }

void FaultProxy::Hold(const std::string& match) {
  const std::lock_guard lock(mutex_);
  hold_ = match;
}

std::string FaultProxy::Held() const {
  const std::lock_guard lock(mutex_);
  return held_;
}

bool FaultProxy::MustWait(const std::string& head) {
  const std::lock_guard lock(mutex_);
  if (hold_.empty() || !absl::StrContains(head, hold_)) return false;
  held_ = head;
  return true;
}

std::optional<Fault> FaultProxy::TakeFault(const std::string& head) {
  const std::lock_guard lock(mutex_);
  for (Fault& fault : faults_) {
    if (fault.times == 0 || !absl::StrContains(head, fault.match)) continue;
    --fault.times;
    return fault;
  }
  return std::nullopt;
}

void FaultProxy::Accept(const std::stop_token& stop) {
  std::list<std::jthread> connections;
  for (pollfd listener{listener_, POLLIN}; !stop.stop_requested();) {
    if (poll(&listener, 1, kPollMs) <= 0) continue;
    const int socket = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    if (socket >= 0) connections.emplace_back([this, socket, stop] { Serve(socket, stop); });
  }
}

void FaultProxy::Serve(int socket, const std::stop_token& stop) {
  BIO_set_tcp_ndelay(socket, 1);
  const Tls client = NewTls(toward_client_.get(), BIO_new_socket(socket, BIO_CLOSE));
  const Tls server = NewTls(toward_server_.get(), BIO_new_connect(LoopbackAddress(server_port_).c_str()));
  const std::stop_callback unblock(stop, [&] { shutdown(socket, SHUT_RDWR); });
  BIO_set_conn_mode(SSL_get_rbio(server.get()), BIO_SOCK_NODELAY);
  if (SSL_connect(server.get()) != 1 || SSL_accept(client.get()) != 1) return;
  Relay(client.get(), server.get(), stop);
  // Children of the test may have inherited the sockets, and would keep them open.
  for (SSL* tls : {client.get(), server.get()}) shutdown(SSL_get_fd(tls), SHUT_RDWR);
}

// The client speaks HTTP/1.1 without pipelining, so each request's head begins a record.
void FaultProxy::Relay(SSL* client, SSL* server, const std::stop_token& stop) {
  const int cuts = cuts_;
  bool watch = false;
  std::optional<Fault> fault;
  std::array<pollfd, 2> sockets = {{{SSL_get_fd(client), POLLIN}, {SSL_get_fd(server), POLLIN}}};
  while (!stop.stop_requested() && cuts == cuts_) {
    if (poll(sockets.data(), sockets.size(), kPollMs) <= 0 || cuts != cuts_) continue;
    if (stalled_ == Stalled::kAll || (stalled_ == Stalled::kWatches && watch)) {
      absl::SleepFor(absl::Milliseconds(kPollMs));
      continue;
    }
    const bool from_client = sockets[0].revents != 0;
    const std::optional<std::string> data = ReadRecord(from_client ? client : server);
    if (!data) return;
    if (data->empty()) continue;
    if (from_client && absl::StrContains(*data, " HTTP/1.1\r\n")) {
      const std::string head = data->substr(0, data->find("\r\n\r\n"));
      while (MustWait(head) && !stop.stop_requested()) absl::SleepFor(absl::Milliseconds(kPollMs));
      watch = absl::StrContains(head, "watch=");
      fault = TakeFault(head);
    }
    if (fault && from_client != fault->after_delivery) return AnswerWithFault(client, *fault);
    if (!WriteAll(from_client ? server : client, *data)) return;
  }
}

}  // namespace evenkeel::e2e
