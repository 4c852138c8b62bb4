#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "internal/kube/clock.h"
#include "internal/kube/config.h"
#include "internal/kube/credentials.h"
#include "internal/kube/framing.h"
#include "internal/kube/pacing.h"
#include "internal/kube/path.h"
#include "internal/kube/transport.h"

namespace evenkeel::kube {

inline constexpr char kJson[] = "application/json";
inline constexpr char kMergePatch[] = "application/merge-patch+json";
inline constexpr char kProtobuf[] = "application/vnd.kubernetes.protobuf";

struct Request {
  std::string method = "GET";
  std::string target;  // From Path() and WithQuery().
  std::string body;
  std::string content_type = kJson;
  std::string accept = kJson;
  absl::Duration timeout = absl::Seconds(60);  // For everything: waiting for the rate limit, and all attempts.
  // How often to try when the server says "later" (429, or 5xx with Retry-After) or a GET's connection fails.
  // A write whose outcome is unknown is never sent again.
  int attempts = 5;
  bool rate_limited = true;
};

struct ClientOptions {
  double requests_per_second = 100;
  int burst = 200;
  Clock* clock = &SystemClock();
};

// Talks to one API server. Thread-safe. Calls block until they end, time out or `stop` is requested.
class Client {
 public:
  static absl::StatusOr<std::unique_ptr<Client>> Connect(const Config& config, const ClientOptions& options = {});
  Client(std::unique_ptr<Transport> transport, User user, const ClientOptions& options = {});

  // Any answer is a value. The errors are Transport's, and Unauthenticated if no credentials could be had.
  absl::StatusOr<HttpResponse> Send(const Request& request, const std::stop_token& stop = {});

  // The body of a 2xx answer. Other answers become errors as in ApiError::ToStatus.
  absl::StatusOr<std::string> Call(const Request& request, const std::stop_token& stop = {});
  absl::StatusOr<std::string> Get(std::string target, const std::stop_token& stop = {});
  absl::StatusOr<std::string> Post(std::string target, std::string json, const std::stop_token& stop = {});
  absl::StatusOr<std::string> Put(std::string target, std::string json, const std::stop_token& stop = {});
  absl::StatusOr<std::string> Patch(std::string target, std::string merge_patch, const std::stop_token& stop = {});

  // For a body that is too large to hold, or endless. Answers other than 2xx become errors.
  absl::StatusOr<std::unique_ptr<HttpStream>> Open(const Request& request, const std::stop_token& stop = {});

  // Runs a watch on this thread, passing on each event: a line of JSON, or a protobuf WatchEvent. Returns OK when the
  // server ends it, or the first error, `on_event`'s included. `on_open` runs once the server has accepted it.
  absl::Status Watch(
      const Request& request, const std::stop_token& stop, absl::FunctionRef<absl::Status(absl::string_view)> on_event,
      absl::FunctionRef<void(Encoding)> on_open = [](Encoding) {});

  Clock& clock() const { return clock_; }

 private:
  using Exchange = absl::FunctionRef<absl::StatusOr<HttpResponse>(const HttpRequest&)>;
  absl::StatusOr<HttpResponse> Retry(const Request& request, const std::stop_token& stop, Exchange exchange);

  Clock& clock_;
  const std::unique_ptr<Transport> transport_;
  Credentials credentials_;
  RateLimiter limiter_;
};

// "evenkeel/VERSION".
std::string UserAgent();

}  // namespace evenkeel::kube
