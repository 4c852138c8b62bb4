#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "internal/cache/cache.h"
#include "internal/framework/policy.h"

namespace evenkeel::controllers {

// Decides when each policy may balance: once the nodes have been quiet for settleTime and none is being drained.
// Whatever the causes, one wait lasts at most maxDelay, and the gate then stays open until the work is done.
class BalanceGate {
 public:
  struct State {
    bool open = false;
    bool forced = false;                        // It is open only because the wait has lasted maxDelay.
    std::vector<std::string> draining;          // The nodes whose drains hold it shut, sorted.
    absl::Time until = absl::InfiniteFuture();  // When time alone next changes this.
  };

  void Observe(const cache::Event& event, const model::Cluster& cluster, absl::Time now);
  // Call it for each policy whenever time has passed or events have come.
  State Update(const framework::Policy& policy, const model::Cluster& cluster, absl::Time now);
  // A pass through the open gate found nothing more to do, so the next change begins a new wait.
  void Rest(const std::string& policy);
  void Forget(const std::string& policy) { waits_.erase(policy); }

 private:
  struct Wait {
    std::optional<absl::Time> since;
    absl::Time rested_through = absl::InfinitePast();  // Changes up to this time have been balanced for.
  };

  absl::Time last_change_ = absl::InfinitePast();
  absl::Time last_drain_ = absl::InfinitePast();
  // Cordoned nodes, by when we last saw them being cordoned or losing a pod to an eviction.
  std::map<model::Symbol, absl::Time> drains_;
  std::map<std::string, Wait> waits_;  // By policy.
};

}  // namespace evenkeel::controllers
