#pragma once

#include <map>
#include <optional>
#include <string>

#include "controllers/standing.h"
#include "controllers/triggers.h"
#include "internal/eviction/move.h"
#include "internal/framework/plan.h"

namespace evenkeel::controllers {

// One profile's status. Its lists are bounded, whatever the cluster's size.
class ProfileReport {
 public:
  static constexpr int kMaxPlanned = 100;
  static constexpr int kMaxBlocked = 50;
  static constexpr int kMaxRecent = 50;

  ProfileReport() = default;
  // Carries on from the status that another process wrote.
  explicit ProfileReport(api::ProfileStatus status) : status_(std::move(status)) {}

  // `moving` says whether the profile had open moves before this pass.
  void NotePass(const framework::Plan& plan, const framework::ProfileResult& result, const Trigger& trigger,
                bool moving, absl::Time now);
  // Returns the time since the trigger if this is the first eviction that it led to.
  std::optional<absl::Duration> NoteEvicted(const eviction::Move& move, absl::Time now);
  void NoteClosed(const eviction::Move& move, eviction::Outcome outcome);
  // The latest plan no longer tells what is left to do.
  void Outdate() { current_ = false; }
  void DropPlan();

  Finding Convergence(const Standing& standing, int open_moves) const;

  const std::map<budget::Cause, int>& blocked_pods() const { return blocked_pods_; }
  // Why some of its workloads wait for an outage to end; empty if none does.
  const std::string& outage() const { return outage_; }
  int planned() const { return planned_; }
  api::ProfileStatus& status() { return status_; }
  const api::ProfileStatus& status() const { return status_; }

 private:
  void ListMoves(const framework::Plan& plan, const framework::Profile& profile);
  void ListBlocked(const framework::Plan& plan, const framework::Profile& profile);

  api::ProfileStatus status_;
  bool current_ = false;
  bool working_ = false;  // At the last pass, it had moves planned or open.
  int planned_ = 0;
  std::map<budget::Cause, int> blocked_pods_;
  std::string outage_;
  absl::Time shown_at_ = absl::InfinitePast();  // The time of status.lastPass.
  std::optional<absl::Time> unanswered_since_;  // The trigger's time, until an eviction follows it.
};

}  // namespace evenkeel::controllers
