#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "internal/framework/plan.h"

namespace evenkeel::controllers {

// A plan made ahead of its time, while balancing waits and the cluster is still. It stands in for a pass only if that
// pass would have the same input but for a slightly later time, and none of the plan's deadlines has come.
class EarlyPlan {
 public:
  using Profiles = std::vector<std::shared_ptr<const framework::Profile>>;

  // `input.now` is the time that it is for. `profiles` are the input's. They must not use observations.
  EarlyPlan(const framework::PassInput& input, Profiles profiles);

  // Whether no pass from this time on could use it.
  bool Outdated(const model::Cluster& cluster, absl::Time now) const;
  bool Answers(const framework::PassInput& input) const;
  const framework::Plan& plan() const { return plan_; }

 private:
  Profiles profiles_;  // So that no other profile can take the address of one.
  std::vector<framework::ProfileRun> runs_;
  budget::Ledger ledger_;
  uint64_t cluster_revision_;
  absl::Time time_;
  framework::Plan plan_;
};

// How long before the end of a settle time to plan. The cluster must have been still for as long again.
absl::Duration EarlyPlanLead(size_t nodes, absl::Duration settle_time);

}  // namespace evenkeel::controllers
