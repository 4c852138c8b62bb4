#pragma once

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/framework/seat.h"

namespace evenkeel::framework {

// What one turn of one stage could not move, and what may change that.
class BlockedList {
 public:
  struct Entry {
    Blocked blocked;
    std::vector<const model::Pod*>
        tried;  // On the planner's board, while it lasts: moving these in turn ends in that refusal.
  };

  explicit BlockedList(const Seat& seat) : seat_(&seat) {}

  // The last pod in `tried` is the one that was refused.
  void Add(const model::Workload& workload, model::Pods tried, budget::Refusal refusal, int pods);
  void WakeAt(absl::Time time) { wake_at_ = std::min(wake_at_, time); }
  absl::Time wake_at() const { return wake_at_; }
  std::vector<Entry>& entries() { return entries_; }

  // Adds to a plan that has a result for every profile, if the stage's profile is, or is not, enforcing as stated.
  void AddTo(Plan& plan, bool enforcing) &&;

 private:
  const Seat* seat_;
  std::vector<Entry> entries_;
  absl::flat_hash_map<std::pair<model::Uid, budget::Cause>, size_t> places_;  // By the workload's UID too.
  int pods_ = 0;
  model::Changes waits_for_;
  absl::Time wake_at_ = absl::InfiniteFuture();
};

ProfileResult& ResultOf(Plan& plan, const Profile& profile);

}  // namespace evenkeel::framework
