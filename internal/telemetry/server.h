#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

struct mg_connection;
struct mg_context;

namespace evenkeel::telemetry {

// Serves a few pages of plain text, for scrapes and probes.
class Server {
 public:
  // Runs on the server's threads. An error is served as 503, with its message.
  using Page = std::function<absl::StatusOr<std::string>()>;
  using Pages = std::map<std::string, Page>;  // By path.

  // `address` is ":PORT" for every interface, "IPV4:PORT", "[IPV6]:PORT" or "localhost:PORT".
  static absl::StatusOr<std::unique_ptr<Server>> Start(absl::string_view address, Pages pages);
  ~Server();

  int port() const;

 private:
  explicit Server(Pages pages) : pages_(std::move(pages)) {}
  static int Serve(mg_connection* connection);

  const Pages pages_;
  mg_context* context_ = nullptr;
};

}  // namespace evenkeel::telemetry
