#include "internal/telemetry/server.h"

#include <civetweb.h>

#include <array>
#include <cstdint>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace evenkeel::telemetry {
namespace {

// The values of CivetWeb's listening_ports to try, in order.
absl::StatusOr<std::vector<std::string>> ListeningPorts(absl::string_view address) {
  const size_t colon = address.rfind(':');
  const absl::string_view host = address.substr(0, colon);
  uint32_t port = 0;
  if (colon == absl::string_view::npos || !absl::SimpleAtoi(address.substr(colon + 1), &port) || port > 65535 ||
      (host != "localhost" && host.find_first_not_of("0123456789abcdefABCDEF.:[]") != absl::string_view::npos)) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", absl::CHexEscape(address), "\" is not an address such as :8080 or 127.0.0.1:8080"));
  }
  // "+" listens on both IP versions, which fails on a host without IPv6.
  if (host.empty()) return std::vector{absl::StrCat("+", port), absl::StrCat(port)};
  return std::vector{absl::StrCat(host == "localhost" ? "127.0.0.1" : host, ":", port)};
}

int Respond(mg_connection* connection, int code, const std::string& body, bool head) {
  const std::string text = absl::StrCat("HTTP/1.1 ", code, " ", mg_get_response_code_text(connection, code),
                                        "\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8"
                                        "\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\nContent-Length: ",
                                        body.size(), "\r\n\r\n", head ? "" : body);
  mg_write(connection, text.data(), text.size());
  return code;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(absl::string_view address, Pages pages) {
  const absl::StatusOr<std::vector<std::string>> choices = ListeningPorts(address);
  if (!choices.ok()) return choices.status();
  static const unsigned kFeatures [[maybe_unused]] = mg_init_library(MG_FEATURES_IPV6);

  std::unique_ptr<Server> server(new Server(std::move(pages)));
  mg_callbacks callbacks{};
  callbacks.begin_request = &Server::Serve;
  for (const std::string& ports : *choices) {
    std::array<const char*, 7> options = {"listening_ports",    ports.c_str(), "num_threads", "4",
                                          "request_timeout_ms", "2000",        nullptr};
    server->context_ = mg_start(&callbacks, server.get(), options.data());
    if (server->context_ != nullptr) return server;
  }
  return absl::UnavailableError(
      absl::StrCat("cannot listen on ", address, ": the port is in use, or the address is not this host's"));
}

Server::~Server() {
  if (context_ != nullptr) mg_stop(context_);
}

int Server::port() const {
  mg_server_port listening{};
  mg_get_server_ports(context_, 1, &listening);
  return listening.port;
}

int Server::Serve(mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const Pages& pages = static_cast<const Server*>(request.user_data)->pages_;
  const absl::string_view method = request.request_method;
  const bool head = method == "HEAD";
  if (method != "GET" && !head) return Respond(connection, 405, "only GET is served\n", head);
  const auto page = pages.find(request.local_uri == nullptr ? "" : request.local_uri);
  if (page == pages.end()) return Respond(connection, 404, "no such page\n", head);
  const absl::StatusOr<std::string> body = page->second();
  if (!body.ok()) return Respond(connection, 503, absl::StrCat(body.status().message(), "\n"), head);
  return Respond(connection, 200, *body, head);
}

}  // namespace evenkeel::telemetry
