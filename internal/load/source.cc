#include "internal/load/source.h"

#include "api/policy.pb.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::load {
namespace {

bool AsksPrometheus(const framework::LoadQuery& query) {
  return query.source == framework::LoadQuery::Source::kPrometheus;
}

}  // namespace

absl::StatusOr<Provider> ProviderFor(const api::PolicySpec& policy, const framework::LoadQuery& query) {
  const absl::string_view source = AsksPrometheus(query) ? "Prometheus" : "KubernetesMetrics";
  for (const api::MetricsProvider& entry : policy.metrics_providers()) {
    if (entry.source() != source) continue;
    const api::AuthToken& token = entry.prometheus().auth_token();
    Provider provider{.query = query,
                      .prometheus_url = entry.prometheus().url(),
                      .token_secret = token.secret_reference().name(),
                      .send_service_account_token = token.service_account()};
    if (entry.has_interval() &&
        (!absl::ParseDuration(entry.interval(), &provider.interval) || provider.interval <= absl::ZeroDuration())) {
      return absl::InvalidArgumentError("metricsProviders: interval must be a duration above zero, such as 30s");
    }
    return provider;
  }
  return absl::FailedPreconditionError(absl::StrCat("the policy's metricsProviders has no source ", source));
}

std::unique_ptr<Source> NewSource(const Access& access, const Provider& provider) {
  return AsksPrometheus(provider.query) ? NewPrometheusSource(access, provider) : NewMetricsApiSource(*access.client);
}

absl::StatusOr<framework::LoadReport> MeasureOnce(const Access& access, const Provider& provider,
                                                  const std::stop_token& stop) {
  KUBE_ASSIGN_OR_RETURN(Sample sample, NewSource(access, provider)->Fetch(stop));
  framework::LoadReport report{.pods = std::move(sample.pods)};
  for (const auto& [node, reading] : sample.nodes) report.nodes[node] = {reading.load, reading.load};
  return report;
}

}  // namespace evenkeel::load
