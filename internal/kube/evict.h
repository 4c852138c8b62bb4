#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/time/time.h"
#include "internal/kube/client.h"

namespace evenkeel::kube {

struct Eviction {
  std::string ns;
  std::string name;
  std::string uid;  // Required: a name can be reused.
  std::optional<int64_t> grace_period_seconds;
  // Keep it within LeaderElector::Remaining, so that no eviction is sent once the lease may be another's.
  absl::Duration timeout = absl::Seconds(5);
};

enum class EvictionOutcome {
  kEvicted,            // Deletion has begun, or had already.
  kEvacuationStarted,  // KubeVirt is migrating the pod's machine, and will end the pod itself. It counts as evicted.
  kGone,               // The pod or its namespace no longer exists.
  kConflict,           // The name is now another pod's, or the budget was written to at the same time.
  kBudgetExhausted,    // A PodDisruptionBudget allows none now.
  kSeveralBudgets,     // More than one PodDisruptionBudget selects the pod, so it can never be evicted.
  kThrottled,          // The server is overloaded, or a webhook said "later".
  kForbidden,          // We lack the right to evict, or our credentials were refused.
  kRefused,            // Admission denied it, the namespace is terminating, or the request is invalid.
  kNotSent,            // It never reached the server.
  kUnknown,            // The reply was lost, or the server failed. The pod may be evicted: look before trying again.
};

struct EvictionResult {
  EvictionOutcome outcome = EvictionOutcome::kUnknown;
  std::string message;  // The server's words, or the transport's.
  absl::Duration retry_after;
};

// Asks once. Only a request that was refused for stale credentials is repeated.
EvictionResult Evict(Client& client, const Eviction& eviction, const std::stop_token& stop = {});

}  // namespace evenkeel::kube
