#pragma once

#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/framework/seat.h"

namespace evenkeel::framework {

// What one round of planning could not move, and what may change that.
class BlockedList {
 public:
  bool Has(const Seat& seat, const model::Workload& workload, budget::Cause cause) const;
  void Add(const Seat& seat, const model::Workload& workload, const model::Pod& pod, budget::Refusal refusal, int pods);
  void WakeAt(absl::Time time) { wake_at_ = std::min(wake_at_, time); }
  absl::Time wake_at() const { return wake_at_; }

  // Adds what concerns the enforcing profiles, or the others, to a plan that has a result for every profile.
  void AddTo(Plan& plan, bool enforcing) &&;

 private:
  struct Totals {
    int pods = 0;
    model::Changes waits_for;
  };

  std::vector<std::pair<const ProfileRun*, Blocked>> blocked_;
  absl::flat_hash_map<std::tuple<const Stage*, model::Symbol, budget::Cause>, size_t> places_;
  absl::flat_hash_map<const ProfileRun*, Totals> totals_;
  absl::Time wake_at_ = absl::InfiniteFuture();
};

ProfileResult& ResultOf(Plan& plan, const Profile& profile);

}  // namespace evenkeel::framework
