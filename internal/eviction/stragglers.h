#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "internal/eviction/move.h"

namespace evenkeel::api {
class PolicyStatus;
}

namespace evenkeel::eviction {

// Replacements that are still not serving when their moves close. Those that we knowingly left Pending count toward
// maxPending. The others stop all evicting: the cluster may be unable to make, place or start pods. One that was never
// made goes by its owner's UID and name.
class Stragglers {
 public:
  static constexpr absl::Duration kFirstHold = absl::Minutes(5);

  void LeftPending(const Move& move);
  void Stalled(const Move& move, absl::Time now);
  // A replacement became Ready. Unless most others fail, the failures of moves no later than this one were their
  // workloads' own.
  void Started(const Move& move);

  // Drops those that have gone, been bound or become Ready, and returns the workloads of the last.
  std::vector<model::Uid> Refresh(const model::Cluster& cluster);

  bool Has(const model::Uid& pod_uid) const { return pods_.contains(pod_uid); }
  size_t size() const { return pods_.size(); }
  int left_pending() const;
  // The infinite past if the brake is off.
  absl::Time BrakeUntil() const;
  // "namespace/name" of those that hold the brake, sorted.
  std::vector<std::string> Braking(absl::Time now) const;

  void Save(const std::string& policy, api::PolicyStatus& status) const;
  void Restore(const std::string& policy, const api::PolicyStatus& status);

 private:
  struct Straggler {
    std::string policy;
    model::Symbol ns;
    std::string name;
    bool stalled = false;
    absl::Time moved_at = absl::InfinitePast();
    absl::Time brake_until = absl::InfinitePast();

    std::string Key() const;
  };

  // Notes an outcome, and returns whether at least half of the latest are stalls.
  bool MostlyStalls(bool stalled);

  std::deque<bool> stalls_;
  std::map<model::Uid, Straggler> pods_;
  absl::Time latest_started_ = absl::InfinitePast();
  int brakings_ = 0;  // Since a replacement last became Ready.
};

}  // namespace evenkeel::eviction
