#include "controllers/early_plan.h"

#include <algorithm>

namespace evenkeel::controllers {

EarlyPlan::EarlyPlan(const framework::PassInput& input, Profiles profiles)
    : profiles_(std::move(profiles)),
      runs_(input.profiles.begin(), input.profiles.end()),
      ledger_(input.ledger),
      cluster_revision_(input.cluster.revision()),
      time_(input.now),
      plan_(framework::MakePlan(input)) {}

bool EarlyPlan::Outdated(const model::Cluster& cluster, absl::Time now) const {
  // Time can also make another victim the better choice, for which a plan sets no deadline.
  constexpr absl::Duration kLifetime = absl::Seconds(30);
  return cluster.revision() != cluster_revision_ || now >= std::min(plan_.wake_at, time_ + kLifetime);
}

bool EarlyPlan::Answers(const framework::PassInput& input) const {
  return !Outdated(input.cluster, input.now) && input.now >= time_ && std::ranges::equal(input.profiles, runs_) &&
         input.ledger == ledger_;
}

absl::Duration EarlyPlanLead(size_t nodes, absl::Duration settle_time) {
  // About twice what it takes to plan a whole zone's recovery.
  constexpr absl::Duration kPerNode = absl::Milliseconds(1);
  constexpr absl::Duration kLeast = absl::Milliseconds(100);
  return std::min(std::max(kPerNode * nodes, kLeast), settle_time / 2);
}

}  // namespace evenkeel::controllers
