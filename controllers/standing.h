#pragma once

// What each profile may do at this moment, and why it may not do more.

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "controllers/balance_gate.h"
#include "controllers/condition.h"
#include "controllers/resources.h"
#include "internal/cache/cache.h"

namespace evenkeel::controllers {

// What the profile names and does not exist.
std::optional<Finding> MissingReference(const framework::Profile& profile, const model::Cluster& cluster);

// What holds back a whole policy. Each is unset while it does not.
struct PolicyHolds {
  std::optional<Finding> window;
  std::optional<Finding> replacements;
  std::optional<Finding> drain;
  std::optional<Finding> settling;
  std::optional<Finding> server;  // It asks us to wait, or does not take the record of our moves.
  std::optional<Finding> denial;  // It has denied us a right. We try again from time to time.

  bool operator==(const PolicyHolds&) const = default;
};

struct Standing {
  std::shared_ptr<const framework::Profile> profile;  // Null if it is not valid.
  Finding ready;
  bool loading = false;         // What it needs is being listed.
  bool plans = false;           // It takes part in passes.
  std::optional<Finding> hold;  // Why it does not evict.
  std::optional<Finding> wait;  // Why its balance plugins wait.

  bool enforcing() const { return plans && !hold; }
  // Whether a pass could find it anything to do.
  bool can_act() const;
  bool operator==(const Standing&) const = default;
};

struct Standings {
  std::map<std::string, PolicyHolds> policies;  // The valid ones.
  std::map<std::string, Standing> profiles;

  bool operator==(const Standings&) const = default;
};

// Fills in `window`, `drain` and `settling`.
PolicyHolds HoldsOf(const PolicyEntry& entry, const BalanceGate::State& gate);

// The first of `kinds`, or of our own, that is not live. One that fails comes before one that is loading.
std::optional<cache::Health> FirstUnhealthy(const cache::Cache& cache, model::Kinds kinds);

// `unhealthy` is about the profile's kinds.
Standing Assess(const ProfileEntry& entry, const PolicyHolds& holds, const std::optional<cache::Health>& unhealthy,
                const model::Cluster& cluster);

}  // namespace evenkeel::controllers
