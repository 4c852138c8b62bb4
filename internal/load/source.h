#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "internal/framework/observations.h"
#include "internal/kube/client.h"

namespace evenkeel::api {
class PolicySpec;
}

namespace evenkeel::load {

// Where and how often to ask for one query's load.
struct Provider {
  framework::LoadQuery query;
  absl::Duration interval = absl::Seconds(30);
  std::string prometheus_url;
  std::string token_secret;  // A Secret in our own namespace.
  bool send_service_account_token = false;

  bool operator==(const Provider&) const = default;
};

// Fails if the policy, with its defaults applied, has no provider for the query's source.
absl::StatusOr<Provider> ProviderFor(const api::PolicySpec& policy, const framework::LoadQuery& query);

// What we may use to reach a provider.
struct Access {
  kube::Client* client = nullptr;
  std::string own_namespace;  // kube::Config::default_namespace. No Secret is read from any other.
  std::string service_account_dir = kube::kServiceAccountDir;
  kube::Environment environment = kube::ProcessEnvironment;
};

struct Reading {
  framework::Load load;
  absl::Time measured_at;  // By the provider's clock.
};

// One answer of a provider. Nodes without a fresh, usable value are left out.
struct Sample {
  absl::flat_hash_map<model::Symbol, Reading> nodes;
  absl::flat_hash_map<std::string, framework::Load> pods;
};

// Not thread-safe.
class Source {
 public:
  virtual ~Source() = default;
  // Errors are fit for a condition: they name the cause, and hold no token.
  virtual absl::StatusOr<Sample> Fetch(const std::stop_token& stop) = 0;
};

inline constexpr absl::Duration kFetchTimeout = absl::Seconds(30);
// An older measurement is not fresh. This leaves room for the slowest usual scrape, and for clocks that differ.
inline constexpr absl::Duration kMaxAge = absl::Minutes(5);

std::unique_ptr<Source> NewMetricsApiSource(kube::Client& client);
std::unique_ptr<Source> NewPrometheusSource(const Access& access, const Provider& provider);
std::unique_ptr<Source> NewSource(const Access& access, const Provider& provider);

// A report from one sample, for a command that cannot wait for three.
absl::StatusOr<framework::LoadReport> MeasureOnce(const Access& access, const Provider& provider,
                                                  const std::stop_token& stop = {});

}  // namespace evenkeel::load
