#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "controllers/context.h"
#include "controllers/early_plan.h"
#include "controllers/inputs.h"
#include "controllers/reporter.h"
#include "controllers/triggers.h"
#include "internal/eviction/executor.h"
#include "internal/eviction/tracker.h"
#include "internal/worker/pool.h"

namespace evenkeel::controllers {

// One term of leadership: all that plans, evicts or writes. It begins by reading the record afresh, and a process that
// loses the lease destroys it, so nothing that was known in one term is trusted in the next.
class Leader {
 public:
  using Gates = std::map<std::string, BalanceGate::State>;  // By the name of each valid policy.

  explicit Leader(Context context);

  // These two run while the cache drains.
  void OnChange(const cache::Event& event, absl::Time now);
  void OnEdit(const std::string& what, absl::Time now);

  // Does what is due, and returns when to call again.
  absl::Time Step(const Gates& gates, const std::stop_token& stop);
  // Sends no more evictions, and puts those that are out on record. Call it until it returns true, or time is up.
  bool WindDown();

  // Another process has written the record, so this term must begin again.
  bool overtaken() const { return overtaken_; }
  bool evicting() const { return executor_.has_requests(); }
  bool has_open_moves() const { return !tracker_.moves().empty(); }

 private:
  absl::Time Load(absl::Time now);
  void ApplyEdits(absl::Time now);
  PolicyHolds HoldsFor(const std::string& policy, const BalanceGate::State& gate, absl::Time now) const;
  void UpdateStandings(const Gates& gates, absl::Time now);
  void NoteShift(const Standing* before, const Standing& after, absl::Time now);
  void UpdateInterest();
  bool CanFollowMoves() const;
  bool CanPass() const;
  void Pass(const Gates& gates, const std::stop_token& stop);
  void JudgeLandings(absl::Span<const framework::ProfileRun> runs, absl::Time now);
  void Execute(const framework::Plan& plan, const Gates& gates, bool began_fresh);
  void RestGates(const framework::Plan& plan, const Gates& gates);
  absl::Time PrepareForSettling(const Gates& gates, absl::Time now);
  absl::Time PlanEarly(const Gates& gates, absl::Time now);
  bool Permits(const std::string& profile, bool balance) const;
  void OnRecord(const std::string& policy, const StatusWriter::Result& result);

  const Context context_;
  const model::Cluster& cluster_;
  eviction::Tracker tracker_;
  eviction::Executor executor_;
  Reporter reporter_;
  Inputs inputs_;
  Triggers triggers_;

  Standings standings_;
  std::map<std::string, model::Changes> waits_for_;               // By profile, from the last plan.
  std::map<std::string, placement::SchedulerConfig> schedulers_;  // By policy.
  bool edited_ = true;
  bool awaits_fresh_cache_ = false;  // The last plan had moves to send, and was made on a cache that may lag.
  bool overtaken_ = false;
  bool winding_down_ = false;

  absl::Time changed_at_ = absl::InfinitePast();  // The cluster's last change.
  std::optional<EarlyPlan> early_plan_;
  absl::Duration early_cost_;  // The next pass is charged with it, whether or not it uses the plan.
  absl::Time planned_early_for_ = absl::InfinitePast();

  bool loaded_ = false;
  absl::Time load_at_ = absl::InfinitePast();
  kube::Backoff load_backoff_{absl::Milliseconds(500), absl::Seconds(15)};
  worker::Pool loader_;
};

}  // namespace evenkeel::controllers
