#include <rapidjson/document.h>

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "internal/kube/api_error.h"
#include "internal/kube/documents.h"
#include "internal/kube/json_message.h"
#include "internal/kube/proto/metrics.pb.h"
#include "internal/kube/status_macros.h"
#include "internal/kube/url.h"
#include "internal/load/source.h"

namespace evenkeel::load {
namespace {

using kube::Member;
using kube::TextOf;

constexpr char kTokenKey[] = "prometheusAuthToken";
// A rate is extrapolated, so a true share can come out a little beyond 0 or 1.
constexpr double kOvershoot = 0.1;

// Where a series has both labels, `instance` is its exporter's address. A node's name has no colon, so a port can go.
absl::string_view NodeOf(const rapidjson::Value& labels) {
  const absl::string_view node = TextOf(Member(labels, "node"));
  const absl::string_view instance = TextOf(Member(labels, "instance"));
  return node.empty() ? instance.substr(0, instance.rfind(':')) : node;
}

absl::Status ReadVector(const rapidjson::Value& data, absl::Time now, Sample& sample) {
  const rapidjson::Value& result = Member(data, "result");
  if (TextOf(Member(data, "resultType")) != "vector" || !result.IsArray()) {
    return absl::InvalidArgumentError("the query must give an instant vector, with one sample for each node");
  }
  absl::flat_hash_set<absl::string_view> seen;
  for (const rapidjson::Value& series : result.GetArray()) {
    const absl::string_view node = NodeOf(Member(series, "metric"));
    if (node.empty()) return absl::InvalidArgumentError("the query must name each node in the label instance or node");
    if (!seen.insert(node).second) {
      return absl::InvalidArgumentError(absl::StrCat("the query gives several samples for ", kube::Printable(node)));
    }
    const rapidjson::Value& point = Member(series, "value");
    double share = 0;
    if (!point.IsArray() || point.Size() != 2 || !absl::SimpleAtod(TextOf(point[1]), &share) || !std::isfinite(share)) {
      continue;
    }
    if (share < -kOvershoot || share > 1 + kOvershoot) {
      return absl::InvalidArgumentError(
          absl::StrCat("the query gives ", share, " for ", kube::Printable(node), ", not a share from 0 to 1"));
    }
    // Prometheus itself leaves out series that have gone stale.
    sample.nodes[model::Symbol(node)] = {{.share = std::clamp(share, 0.0, 1.0)}, now};
  }
  return absl::OkStatus();
}

// Whoever writes the policy chooses the URL, so nothing of an answer is repeated unless it is Prometheus's own error.
absl::StatusOr<Sample> ReadAnswer(const kube::HttpResponse& response, absl::Time now) {
  if (response.code >= 300 && response.code < 400) {
    return absl::FailedPreconditionError("the URL redirects, and redirects are not followed: give the final URL");
  }
  Sample sample;
  absl::Status status = absl::UnavailableError(
      absl::StrCat("HTTP ", response.code, response.ok() ? ", but not an answer of the query API" : ""));
  kube::WithDocument(response.body, [&](const rapidjson::Value& answer) {
    const absl::string_view outcome = TextOf(Member(answer, "status"));
    if (outcome == "success" && response.ok()) status = ReadVector(Member(answer, "data"), now, sample);
    if (outcome == "error" && Member(answer, "errorType").IsString()) {
      status = absl::InvalidArgumentError(kube::Printable(TextOf(Member(answer, "error"))));
    }
    return absl::OkStatus();
  }).IgnoreError();
  KUBE_RETURN_IF_ERROR(status);
  return sample;
}

class PrometheusSource final : public Source {
 public:
  PrometheusSource(Access access, Provider provider) : access_(std::move(access)), provider_(std::move(provider)) {}

  absl::StatusOr<Sample> Fetch(const std::stop_token& stop) override {
    absl::StatusOr<Sample> sample = Query(stop);
    KUBE_RETURN_IF_ERROR(kube::Annotate(sample.status(), "Prometheus"));
    return sample;
  }

 private:
  absl::StatusOr<Sample> Query(const std::stop_token& stop) {
    if (!transport_) {
      KUBE_ASSIGN_OR_RETURN(transport_, kube::NewHttpTransport(Endpoint()));
    }
    kube::HttpRequest request{.target = kube::WithQuery("/api/v1/query", "query", provider_.query.prometheus_query),
                              .headers = {{"User-Agent", kube::UserAgent()}, {"Accept", kube::kJson}},
                              .timeout = kFetchTimeout,
                              .max_response_bytes = kube::kMaxObjectBytes};
    KUBE_ASSIGN_OR_RETURN(std::string authorization, Authorization(stop));
    if (!authorization.empty()) request.headers.emplace_back("Authorization", std::move(authorization));
    const absl::Time asked = access_.client->clock().Now();
    KUBE_ASSIGN_OR_RETURN(const kube::HttpResponse response, transport_->Send(request, stop));
    return ReadAnswer(response, asked);
  }

  kube::Endpoint Endpoint() const {
    kube::Endpoint endpoint{.url = provider_.prometheus_url,
                            .also_system_roots = true,
                            .proxy_url = kube::ProxyFromEnvironment(provider_.prometheus_url, access_.environment)};
    // The cluster's authority, and the one that signs services' certificates on OpenShift.
    for (const char* file : {"/ca.crt", "/service-ca.crt"}) {
      const std::string pem = kube::ReadSmallFile(access_.service_account_dir + file).value_or("");
      if (!pem.empty()) absl::StrAppend(&endpoint.ca_pem, pem, "\n");
    }
    return endpoint;
  }

  // Read for every query, so that a rotated token is used at once.
  absl::StatusOr<std::string> Authorization(const std::stop_token& stop) const {
    if (!provider_.token_secret.empty()) {
      absl::StatusOr<std::string> header = HeaderFromSecret(stop);
      KUBE_RETURN_IF_ERROR(kube::Annotate(header.status(), absl::StrCat("Secret ", access_.own_namespace, "/",
                                                                        kube::Printable(provider_.token_secret))));
      return header;
    }
    if (provider_.send_service_account_token) {
      KUBE_ASSIGN_OR_RETURN(const std::string token, kube::ReadSmallFile(access_.service_account_dir + "/token"));
      return kube::BearerHeader(token);
    }
    return "";
  }

  absl::StatusOr<std::string> HeaderFromSecret(const std::stop_token& stop) const {
    const std::string& name = provider_.token_secret;
    // The API server undoes escapes before it splits a path, so escaping alone would not keep us in our namespace.
    if (access_.own_namespace.empty() || kube::Escape(name) != name || name.front() == '.') {
      return absl::InvalidArgumentError("that is not the name of a Secret in the operator's namespace");
    }
    const absl::StatusOr<std::string> body = access_.client->Call(
        {.target = kube::Path(kube::kSecrets, access_.own_namespace, name), .timeout = kFetchTimeout}, stop);
    if (absl::IsPermissionDenied(body.status())) return absl::PermissionDeniedError("missing permission: get secrets");
    KUBE_RETURN_IF_ERROR(body.status());
    kube::wire::Secret secret;
    KUBE_RETURN_IF_ERROR(kube::ParseMessage(*body, secret));
    for (const kube::wire::StringEntry& entry : secret.data()) {
      std::string token;
      if (entry.key() == kTokenKey && absl::Base64Unescape(entry.value(), &token)) {
        return kube::BearerHeader(kube::StripByteOrderMark(token));
      }
    }
    return absl::NotFoundError(absl::StrCat("it has no key ", kTokenKey));
  }

  const Access access_;
  const Provider provider_;
  std::unique_ptr<kube::Transport> transport_;
};

}  // namespace

std::unique_ptr<Source> NewPrometheusSource(const Access& access, const Provider& provider) {
  return std::make_unique<PrometheusSource>(access, provider);
}

}  // namespace evenkeel::load
