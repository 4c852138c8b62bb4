#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "internal/eviction/tracker.h"
#include "internal/kube/evict.h"
#include "internal/worker/pool.h"

namespace evenkeel::eviction {

// Sends a plan's moves through the Eviction API: each only once it is on record, and after checking it again.
// It belongs to the cluster's thread, and makes its requests on others.
class Executor {
 public:
  struct Hooks {
    // How much longer we are sure to lead. It is also called on the request's thread.
    std::function<absl::Duration()> lease;
    // Whether the cache has caught up with the server. Moves wait while it has not.
    std::function<bool()> fresh;
    // Whether the profile may still evict, and if `balance`, whether it may balance.
    std::function<bool(const std::string& profile, bool balance)> permits;
    // An eviction was not carried out. `reason` is one CamelCase word.
    std::function<void(const Move&, absl::string_view reason, const std::string& message)> on_error;
    std::function<void()> wake;
  };

  // A plan is trusted this long. What is unsent by then is planned again.
  static constexpr absl::Duration kPlanLifetime = absl::Seconds(10);

  Executor(kube::Client& client, const model::Cluster& cluster, Tracker& tracker, Hooks hooks);

  // Opens the moves that may be sent at once. If `nodes_restless`, nodes change too often for a plan to outlive every
  // change, so a move is dropped only when one of its own nodes changes.
  void Accept(const framework::Plan& plan, bool nodes_restless, absl::Time now);
  // Takes over the moves that the tracker has restored, of which it is unknown whether they were sent.
  void AdoptRestored(absl::Time now);
  // The policy's status now holds the tracker's moves as of this revision.
  void Recorded(const std::string& policy, uint64_t revision);
  void OnNodeChange(const model::Symbol& node);
  // Withdraws the moves that have not been sent: those of one policy, or all.
  void WithdrawQueued(const std::optional<std::string>& policy = std::nullopt);

  // Takes in the answers that have come, and returns whether there were any.
  bool Collect() { return pool_.Finish(); }
  // Sends what is due, and returns when to call again.
  absl::Time Advance(absl::Time now);

  // While moves are queued, a new plan would only compete with them.
  bool has_queue() const { return !queue_.empty(); }
  bool has_requests() const { return pool_.unfinished() > 0; }
  bool AwaitsRecord(const std::string& policy) const;
  // The server has asked us to wait, or has refused our credentials.
  absl::Time paused_until() const { return paused_until_; }
  // The server's words while it denies us the right to evict; otherwise empty.
  const std::string& denial() const { return denial_; }

 private:
  struct Queued {
    model::Uid uid;
    uint64_t revision = 0;  // The tracker's, once the move was opened.
    bool balance = false;
    std::optional<int64_t> grace_period_seconds;
    model::Pod victim;  // As it was planned.
    bool in_rollout = false;
    int others_ready = 0;  // Of its workload's pods that are not being moved.
  };
  // An eviction whose answer is unknown.
  struct Doubt {
    absl::Time look_at;
    bool looking = false;
    std::string message;  // Empty for a restored move, which may never have been sent.
  };
  enum class Finding : uint8_t { kEvicted, kNotEvicted, kUnknown };

  bool IsRecorded(const Queued& queued) const;
  int OthersReady(const model::Pod& pod) const;
  bool StillGood(const Queued& queued) const;
  void WithdrawIf(absl::FunctionRef<bool(const Queued&, const Move&)> drop);
  void Send(const Queued& queued);
  void OnAnswer(const model::Uid& uid, const kube::EvictionResult& result, bool timed_out);
  void Fail(const model::Uid& uid, absl::string_view reason, absl::Duration delay, const std::string& message);
  absl::Time ResolveDoubts(absl::Time now);
  void Look(const Move& move);
  void OnFinding(const model::Uid& uid, Finding finding);

  kube::Client& client_;
  const model::Cluster& cluster_;
  Tracker& tracker_;
  const Hooks hooks_;

  std::deque<Queued> queue_;
  absl::Time planned_at_;
  bool nodes_restless_ = false;
  bool cut_short_ = false;                    // A node change ended the last plan.
  std::map<std::string, uint64_t> recorded_;  // By policy.
  std::map<model::Uid, Doubt> doubts_;        // By the victim's UID.
  absl::Time paused_until_ = absl::InfinitePast();
  kube::Backoff denial_backoff_{absl::Seconds(2), absl::Minutes(1)};
  std::string denial_;

  worker::Pool pool_;
};

}  // namespace evenkeel::eviction
