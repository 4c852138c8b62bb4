#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "internal/budget/ledger.h"
#include "internal/budget/limits.h"
#include "internal/eviction/history.h"
#include "internal/eviction/move.h"
#include "internal/eviction/stragglers.h"
#include "internal/framework/plan.h"

namespace evenkeel::eviction {

// Owns the ledger, and follows each move from its plan to its outcome. It does no I/O, and belongs to the cluster's
// thread. Moves are named by their victims' UIDs.
class Tracker {
 public:
  struct Listener {
    // Once for each eviction that the server carried out.
    std::function<void(const Move&)> on_evicted = [](const Move&) {};
    std::function<void(const Move&, Outcome, const std::string& detail)> on_closed = [](auto&&...) {};
  };

  // What a policy's status has room for, within etcd's limit on an object.
  static constexpr size_t kMaxOpenMoves = 2000;
  static constexpr size_t kMaxOpenMoveBytes = 630'000;

  Tracker(const model::Cluster& cluster, Listener listener) : cluster_(cluster), listener_(std::move(listener)) {}

  // By the policy's name. The moves of an unknown policy have the default limits.
  void SetLimits(std::map<std::string, budget::Limits> limits);
  // The profile was deleted. Its moves go on, and count toward no other of its name.
  void DisownMovesOf(const std::string& profile);

  // Null if the pod is already moving, its workload has just been found contested, or the record is full.
  const Move* Open(const framework::Move& planned, absl::Time now);
  void MarkSent(const model::Uid& uid);
  void Confirm(const model::Uid& uid, absl::Time now);
  // Takes back a move whose pod was not evicted.
  void Withdraw(const model::Uid& uid);
  // The same, and its workload backs off.
  void Refuse(const model::Uid& uid, absl::Duration first_delay, const std::string& message, absl::Time now);

  // For each change to a pod, after it is applied.
  void OnPod(const model::Pod* old_pod, const model::Pod* pod);
  // Matches replacements and closes moves. Call it only while the cluster is in touch with the server.
  void Advance(absl::Time now);
  absl::Time wake_at() const { return stale_ ? absl::InfinitePast() : wake_at_; }

  // Some replacements land where the plan did not foresee. Only the planner can tell whether they are better off.
  void Judge(absl::FunctionRef<std::vector<bool>(absl::Span<const framework::Landing>)> judge, absl::Time now);
  // Takes note of a plan in which no enforcing profile was held back.
  void Survey(const framework::Plan& plan);

  // Whether anything has happened since the last call that can change a plan.
  bool TakeProgress() { return std::exchange(progress_, false); }
  // Grows whenever what Save writes may have changed.
  uint64_t revision() const { return revision_; }

  budget::Ledger MakeLedger(absl::Time now);
  const Move* Find(const model::Uid& uid) const;
  const std::map<model::Uid, Move>& moves() const { return moves_; }
  History& history() { return history_; }
  const Stragglers& stragglers() const { return stragglers_; }

  // `sliding` says whether any limit counts the policy's recent evictions.
  void Save(const std::string& policy, bool sliding, api::PolicyStatus& status) const;
  void Restore(const std::string& policy, const api::PolicyStatus& status, absl::Time now);

 private:
  struct Ending {
    Outcome outcome = Outcome::kFailed;
    std::string detail;
  };
  struct Newcomer {
    std::string name;
    model::Uid uid;
  };
  // An owner that has open moves.
  struct Owner {
    int moves = 0;
    std::vector<Newcomer> newcomers;  // Pods that it has made since, and that no move has claimed.
  };

  const budget::Limits& LimitsOf(const std::string& policy) const;
  const Move* Insert(Move move);
  void Progressed();

  // In following.cc.
  std::optional<Ending> Follow(Move& move, absl::Time now);
  std::optional<Ending> FollowVictim(Move& move, absl::Time now);
  std::optional<Ending> FollowUnbound(Move& move, const model::Pod& replacement, absl::Time now);
  std::optional<Ending> FollowBound(Move& move, const model::Pod& replacement, absl::Time now);
  Ending LostReplacement(Move& move, const model::Pod* replacement, absl::Time now);
  const model::Pod* FindReplacement(const Move& move);
  const model::Pod* GuessReplacement(const Move& move, const model::Replicas& replicas) const;
  void Decide(Move& move, bool landed_well, absl::Time now);
  Ending Miss(Move& move, Outcome outcome, std::string detail, absl::Time now);
  // A miss that leaves a replica down, and so counts toward the brake.
  Ending Stall(Move& move, Outcome outcome, std::string detail, absl::Time now);
  bool WantsNoMore(const model::Uid& owner_uid) const;
  // Whether the time has come. If not, Advance wakes for it.
  bool Reached(absl::Time deadline, absl::Time now);
  bool TimedOut(const Move& move, absl::Time now);

  const model::Cluster& cluster_;
  const Listener listener_;
  std::map<std::string, budget::Limits> limits_;

  std::map<model::Uid, Move> moves_;
  absl::flat_hash_map<model::Uid, size_t> saved_bytes_;  // By the victim's UID.
  size_t all_saved_bytes_ = 0;
  absl::flat_hash_map<model::Uid, Owner> owners_;
  std::vector<budget::RecentEviction> recent_;
  History history_;
  Stragglers stragglers_;

  bool stale_ = false;  // Advance has work.
  absl::Time wake_at_ = absl::InfiniteFuture();
  bool progress_ = false;
  uint64_t revision_ = 0;
};

// The ledger that a new leader would plan with, for those who only read. `policies` have their status.
budget::Ledger ReadLedger(const model::Cluster& cluster, absl::Span<const api::DeschedulingPolicy> policies,
                          absl::Time now);

}  // namespace evenkeel::eviction
