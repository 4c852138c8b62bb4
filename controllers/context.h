#pragma once

#include <functional>
#include <string>

#include "controllers/balance_gate.h"
#include "controllers/resources.h"
#include "internal/cache/cache.h"
#include "internal/kube/client.h"
#include "internal/telemetry/metrics.h"

namespace evenkeel::controllers {

// What a standby keeps warm, and lends to each term of leadership.
struct Context {
  kube::Client& client;
  cache::Cache& cache;
  const Resources& resources;
  BalanceGate& gate;
  telemetry::Metrics& metrics;
  std::string identity;
  std::string own_namespace;
  // These two may be called from any thread.
  std::function<absl::Duration()> lease;  // How much longer this term is sure to last.
  std::function<void()> wake;
};

}  // namespace evenkeel::controllers
