#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "controllers/balance_gate.h"
#include "controllers/resources.h"
#include "internal/cache/cache.h"
#include "internal/kube/lease.h"
#include "internal/telemetry/metrics.h"
#include "internal/telemetry/probes.h"
#include "internal/worker/bell.h"

namespace evenkeel::controllers {

class Leader;

// The event loop, whose thread owns the cluster model. It keeps the cache and the pipelines warm at all times, and has
// a Leader only while it holds the lease.
class Operator {
 public:
  struct Options {
    std::string own_namespace;
    std::optional<kube::LeaseOptions> lease;  // Without one, the process always leads.
  };

  // The references must outlive it.
  Operator(kube::Client& client, const framework::Registry& registry, telemetry::Metrics& metrics,
           telemetry::Probes& probes, Options options);
  ~Operator();

  // Returns soon after a stop is requested, with the moves on record and the lease released.
  void Run(const std::stop_token& stop);

 private:
  absl::Time Step(const std::stop_token& stop);
  void Drain();
  void UpdateLeadership();
  void UpdateKinds();
  absl::Status Readiness(const std::vector<cache::Health>& kinds) const;
  void ReportHealth();
  void ShutDown();

  kube::Client& client_;
  telemetry::Metrics& metrics_;
  telemetry::Probes& probes_;
  const std::string own_namespace_;
  const std::string identity_;

  worker::Bell bell_;
  cache::Cache cache_;
  Resources resources_;
  BalanceGate gate_;
  model::Kinds kinds_;
  absl::Time health_due_ = absl::InfinitePast();

  std::unique_ptr<kube::LeaderElector> elector_;
  absl::Status lease_error_;
  int term_ = 0;  // Zero while standing by.
  std::unique_ptr<Leader> leader_;
};

}  // namespace evenkeel::controllers
