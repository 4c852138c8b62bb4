#pragma once

// The planner's interface: one pure function from a cluster and its profiles to the moves that converge it.

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "internal/budget/ledger.h"
#include "internal/framework/observations.h"
#include "internal/framework/profile.h"
#include "internal/model/workload.h"

namespace evenkeel::framework {

// A profile's part in a pass. Leave out those that are suspended or paused.
struct ProfileRun {
  const Profile* profile = nullptr;
  // Enforcing profiles share one what-if cluster. The others (a dry run, a closed window) are planned on another, as if
  // all were enforcing, and take nothing from them.
  bool enforcing = true;
  // False while balancing waits, as for the settle time. Balance plugins then propose nothing.
  bool balancing = true;
  bool operator==(const ProfileRun&) const = default;
};

struct PassInput {
  const model::Cluster& cluster;
  absl::Span<const ProfileRun> profiles;  // In any order.
  const budget::Ledger& ledger;
  const Observations& observations;
  absl::Time now;
  // Plan no further ahead than this many moves of one workload; 0 means until the cluster has converged.
  int horizon = 0;
};

enum class Expectation : uint8_t {
  kLands,    // The replacement is bound to one of `landings`.
  kPending,  // It knowingly stays Pending (nodeFit is false).
  kAnyFate,  // A pod that serves nothing is cleared away; its replacement may or may not find a place.
  kRemoved,  // No replacement comes of this eviction: the pod is finished or bare.
};

// Its pointers are into the pass's input. Copy what must outlive the next change to the cluster or the profiles.
struct Move {
  const Profile* profile = nullptr;
  const Stage* stage = nullptr;
  // If `second_move`, the pod that moves is this one's replacement, which does not exist yet.
  const model::Pod* pod = nullptr;
  bool second_move = false;
  model::Workload workload;
  std::string reason;
  Expectation expectation = Expectation::kLands;
  model::Symbol from;  // Empty for a pod that is not bound.
  model::Symbol to;    // Where it lands if the moves before it go as planned; empty if nowhere.
  // Whether it may be sent at once: budgets allow it, it waits for no other replacement to be bound, and it is good on
  // the cluster as it is now, whatever becomes of the plan's other moves.
  bool now = false;
  int wave = 1;                         // The batch that the budgets put it in, from 1.
  std::vector<model::Symbol> landings;  // If `now`: nodes that the scheduler may choose. All are good.

  // Where it lands if it is sent at once, ahead of earlier moves that must wait.
  const model::Symbol& predicted() const { return landings.empty() ? to : landings.front(); }
};

struct Blocked {
  const Profile* profile = nullptr;
  const Stage* stage = nullptr;
  model::Workload workload;
  budget::Cause cause = budget::Cause::kProtected;
  std::string message;  // About `example`.
  std::string example;  // A pod's name.
  int pods = 0;
};

struct ProfileResult {
  const Profile* profile = nullptr;
  int planned = 0;
  int blocked_pods = 0;
  // Changes that can unblock or release its moves, beyond Profile::reads.
  model::Changes waits_for;
};

struct Plan {
  static constexpr size_t kMaxBlocked = 10'000;

  std::deque<Move> moves;        // In order. Those of profiles that are not enforcing come last.
  std::vector<Blocked> blocked;  // One per stage, workload and cause, up to kMaxBlocked.
  std::vector<ProfileResult> profiles;
  absl::Time wake_at = absl::InfiniteFuture();  // The next time at which the plan may change by itself.
};

// Equal input gives an equal plan.
Plan MakePlan(const PassInput& input);

// A replacement that was bound outside its move's `landings`.
struct Landing {
  std::string profile;
  int entry = 0;  // Stage::entry
  model::Symbol from;
  const model::Pod* replacement = nullptr;
};

// Whether each replacement is better off than its victim was, by the plugin that moved it. Costs about as much as a
// pass that finds nothing, so ask for many at once.
std::vector<bool> JudgeLandings(const PassInput& input, absl::Span<const Landing> landings);

}  // namespace evenkeel::framework
