#include "internal/kube/client.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "internal/kube/api_error.h"
#include "internal/kube/framing.h"
#include "internal/kube/gzip.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

HttpRequest ToHttp(const Request& request, const User& user, const Credential& credential, absl::Duration timeout) {
  HttpRequest http{.method = request.method,
                   .target = request.target,
                   .headers = user.impersonation,
                   .body = request.body,
                   .timeout = timeout};
  http.headers.emplace_back("User-Agent", UserAgent());
  http.headers.emplace_back("Accept", request.accept);
  if (request.method != "GET") http.headers.emplace_back("Content-Type", request.content_type);
  if (!credential.authorization.empty()) http.headers.emplace_back("Authorization", credential.authorization);
  return http;
}

// The least wait before the request may be sent again; nothing if it must not be.
std::optional<absl::Duration> RetryDelay(const Request& request, const absl::StatusOr<HttpResponse>& answer) {
  const bool harmless = request.method == "GET";
  if (!answer.ok()) {
    const bool again =
        absl::IsFailedPrecondition(answer.status()) || (harmless && absl::IsUnavailable(answer.status()));
    return again ? std::optional(absl::ZeroDuration()) : std::nullopt;
  }
  if (answer->code == 429 || (harmless && answer->code >= 500 && !answer->retry_after.empty())) {
    return DecodeApiError(*answer).retry_after;
  }
  return std::nullopt;
}

absl::Status ReadErrorBody(HttpStream& stream, std::string& body) {
  while (body.size() < kMiB) {
    KUBE_ASSIGN_OR_RETURN(const std::string bytes, stream.Read());
    if (bytes.empty()) break;
    body += bytes;
  }
  return absl::OkStatus();
}

}  // namespace

std::string UserAgent() { return "evenkeel/" EVENKEEL_VERSION; }

absl::StatusOr<std::unique_ptr<Client>> Client::Connect(const Config& config, const ClientOptions& options) {
  KUBE_ASSIGN_OR_RETURN(auto transport, NewHttpTransport(config.endpoint));
  return std::make_unique<Client>(std::move(transport), config.user, options);
}

Client::Client(std::unique_ptr<Transport> transport, User user, const ClientOptions& options)
    : clock_(*options.clock),
      transport_(std::move(transport)),
      credentials_(std::move(user), clock_),
      limiter_(options.requests_per_second, options.burst) {}

absl::StatusOr<HttpResponse> Client::Retry(const Request& request, const std::stop_token& stop, Exchange exchange) {
  const absl::Duration deadline = clock_.Uptime() + request.timeout;
  const auto remaining = [&] { return deadline - clock_.Uptime(); };
  const auto sleep = [&](absl::Duration delay) { return delay <= absl::ZeroDuration() || clock_.Sleep(delay, stop); };

  const auto send = [&](const Credential& credential) -> absl::StatusOr<HttpResponse> {
    if (request.rate_limited) {
      const std::optional<absl::Duration> turn = limiter_.Reserve(clock_.Uptime(), remaining());
      if (!turn) return absl::FailedPreconditionError("our own rate limit leaves no time for the request");
      if (!sleep(*turn)) return absl::CancelledError("the request was cancelled");
    }
    if (!credential.certificate.key.empty()) {
      const absl::Status status = transport_->SetClientCertificate(credential.certificate);
      if (!status.ok()) {
        credentials_.Reject(credential);
        return absl::UnauthenticatedError(status.message());
      }
    }
    if (remaining() <= absl::ZeroDuration()) return absl::FailedPreconditionError("no time is left for the request");
    return exchange(ToHttp(request, credentials_.user(), credential, remaining()));
  };

  Backoff backoff(absl::Milliseconds(100), absl::Seconds(5));
  for (int attempt = 1;; ++attempt) {
    KUBE_ASSIGN_OR_RETURN(const Credential credential, credentials_.Get(remaining(), stop));
    absl::StatusOr<HttpResponse> answer = send(credential);
    if (answer.ok() && answer->code == 401) {
      credentials_.Reject(credential);
      KUBE_ASSIGN_OR_RETURN(const Credential fresh, credentials_.Get(remaining(), stop));
      if (fresh != credential) answer = send(fresh);
    }
    const std::optional<absl::Duration> least = RetryDelay(request, answer);
    if (!least || attempt >= request.attempts) return answer;
    const absl::Duration delay = *least + backoff.Next();
    if (delay >= remaining()) return answer;
    if (!sleep(delay)) return absl::CancelledError("the request was cancelled");
  }
}

absl::StatusOr<HttpResponse> Client::Send(const Request& request, const std::stop_token& stop) {
  return Retry(request, stop, [&](HttpRequest http) -> absl::StatusOr<HttpResponse> {
    // The server packs only large answers. Unpacking a list costs less than receiving it whole, even on loopback.
    if (http.method == "GET") http.headers.emplace_back("Accept-Encoding", "gzip");
    KUBE_ASSIGN_OR_RETURN(HttpResponse response, transport_->Send(http, stop));
    // Neither text nor Kubernetes' protobuf starts with gzip's signature.
    if (http.method == "GET" && absl::StartsWith(response.body, "\x1f\x8b")) {
      KUBE_ASSIGN_OR_RETURN(response.body, Gunzip(response.body, http.max_response_bytes));
    }
    return response;
  });
}

absl::StatusOr<std::string> Client::Call(const Request& request, const std::stop_token& stop) {
  KUBE_ASSIGN_OR_RETURN(HttpResponse response, Send(request, stop));
  if (!response.ok()) return DecodeApiError(response).ToStatus();
  return std::move(response.body);
}

absl::StatusOr<std::string> Client::Get(std::string target, const std::stop_token& stop) {
  return Call({.target = std::move(target)}, stop);
}

absl::StatusOr<std::string> Client::Post(std::string target, std::string json, const std::stop_token& stop) {
  return Call({.method = "POST", .target = std::move(target), .body = std::move(json)}, stop);
}

absl::StatusOr<std::string> Client::Put(std::string target, std::string json, const std::stop_token& stop) {
  return Call({.method = "PUT", .target = std::move(target), .body = std::move(json)}, stop);
}

absl::StatusOr<std::string> Client::Patch(std::string target, std::string merge_patch, const std::stop_token& stop) {
  return Call(
      {.method = "PATCH", .target = std::move(target), .body = std::move(merge_patch), .content_type = kMergePatch},
      stop);
}

absl::StatusOr<std::unique_ptr<HttpStream>> Client::Open(const Request& request, const std::stop_token& stop) {
  std::unique_ptr<HttpStream> stream;
  const auto open = [&](const HttpRequest& http) -> absl::StatusOr<HttpResponse> {
    KUBE_ASSIGN_OR_RETURN(stream, transport_->Open(http, stop));
    HttpResponse response = stream->head();
    if (!response.ok()) KUBE_RETURN_IF_ERROR(ReadErrorBody(*stream, response.body));
    return response;
  };
  KUBE_ASSIGN_OR_RETURN(const HttpResponse response, Retry(request, stop, open));
  if (!response.ok()) return DecodeApiError(response).ToStatus();
  return stream;
}

absl::Status Client::Watch(const Request& request, const std::stop_token& stop,
                           absl::FunctionRef<absl::Status(absl::string_view)> on_event,
                           absl::FunctionRef<void(Encoding)> on_open) {
  KUBE_ASSIGN_OR_RETURN(const std::unique_ptr<HttpStream> stream, Open(request, stop));
  const Encoding encoding = EncodingOf(stream->head().content_type);
  on_open(encoding);
  FrameSplitter splitter(encoding);
  while (!stop.stop_requested()) {
    KUBE_ASSIGN_OR_RETURN(const std::string bytes, stream->Read());
    if (bytes.empty()) {
      return splitter.inside_frame() ? absl::UnavailableError("the watch ended inside an event") : absl::OkStatus();
    }
    KUBE_RETURN_IF_ERROR(splitter.Feed(bytes, on_event));
  }
  return absl::CancelledError("the watch was cancelled");
}

}  // namespace evenkeel::kube
