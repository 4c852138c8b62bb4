#pragma once

#include <cstddef>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "internal/kube/limits.h"

namespace evenkeel::kube {

// A client certificate with its chain, and its key, in PEM.
struct KeyPair {
  std::string certificate;
  std::string key;

  bool operator==(const KeyPair&) const = default;
};

// Where a server is and how to trust it.
struct Endpoint {
  std::string url;     // May carry a path prefix.
  std::string ca_pem;  // The roots to trust. Empty means the system's.
  bool also_system_roots = false;
  bool skip_verify = false;
  std::string tls_server_name;  // The name to send and verify, if it is not the URL's host.
  std::string proxy_url;        // An http:// proxy. Empty means a direct connection.
  KeyPair client;
};

struct HttpRequest {
  std::string method = "GET";
  std::string target;  // The path below the endpoint's prefix, and the query. Already escaped.
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
  absl::Duration timeout = absl::Seconds(60);  // For the whole exchange, a stream's body included.
  size_t max_response_bytes = kMaxResponseBytes;
  // A stream that trickles is read once in this time, which saves waking the reader for each event.
  absl::Duration gather_time = absl::Milliseconds(20);
};

struct HttpResponse {
  int code = 0;
  std::string content_type;
  std::string retry_after;
  std::string body;

  bool ok() const { return code >= 200 && code < 300; }
};

// A response whose body is still arriving. The sender is held back while nobody reads. Destroying it hangs up.
class HttpStream {
 public:
  virtual ~HttpStream() = default;

  // The response without its body.
  virtual const HttpResponse& head() const = 0;
  // Blocks for the next bytes. They are empty once the server has ended the body.
  virtual absl::StatusOr<std::string> Read() = 0;
};

// HTTP exchanges with one server. Thread-safe. Redirects are not followed, and only a GET is ever sent twice.
//
// An answer is a value whatever its code. The errors are Cancelled, DeadlineExceeded, ResourceExhausted (the body is
// too large), FailedPrecondition (no connection, so nothing was sent) and Unavailable (the connection broke).
class Transport {
 public:
  virtual ~Transport() = default;

  virtual absl::StatusOr<HttpResponse> Send(const HttpRequest& request, const std::stop_token& stop) = 0;
  // Returns once the headers have arrived. The stream must not outlive the transport.
  virtual absl::StatusOr<std::unique_ptr<HttpStream>> Open(const HttpRequest& request, const std::stop_token& stop) = 0;
  // Presents another client certificate in later requests.
  virtual absl::Status SetClientCertificate(const KeyPair& pair) = 0;
};

absl::StatusOr<std::unique_ptr<Transport>> NewHttpTransport(const Endpoint& endpoint);

// Gives cpprestsdk one thread in place of its forty. Call it before any other use of that library, whose handlers
// must then never block. Later calls do nothing.
void StartHttpThread();

}  // namespace evenkeel::kube
