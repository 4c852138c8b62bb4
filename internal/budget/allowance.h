#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "internal/budget/ledger.h"
#include "internal/budget/limits.h"
#include "internal/model/workload.h"

namespace evenkeel::budget {

// A wish to evict one pod.
struct Request {
  const model::Pod& pod;
  const model::Workload& workload;
  // Of every policy that has a say in the pod's namespace. The strictest holds.
  absl::Span<const Share> max_unavailable;
  Share max_in_flight;
  bool keep_one_ready = false;
  int64_t most_in_flight = INT64_MAX;  // A further bound beside max_in_flight.
};

// The victim of an open move, if the cluster still holds it.
const model::Pod* VictimOf(const model::Cluster& cluster, const OpenMove& move);
// Its replacement, if that has been seen and is still there.
const model::Pod* ReplacementOf(const model::Cluster& cluster, const OpenMove& move);
// Either of those, or else another replica: what the replacement is like.
const model::Pod* LikenessOf(const model::Cluster& cluster, const OpenMove& move);

// How much disruption workloads and PodDisruptionBudgets can take, from the cluster's state and our open moves, so that
// neither a restart nor a lagging cache can overspend it. Wave 1 is now; each later wave starts once all earlier moves
// have closed.
class Allowance {
 public:
  Allowance(const model::Cluster& cluster, const Ledger& ledger);

  // What forbids the eviction in every wave, if anything.
  std::optional<Refusal> Pin(const Request& request);
  // The first wave with room for an eviction that is not pinned, after those booked so far.
  int EarliestWave(const Request& request);
  void Book(const Request& request, int wave);

  // Notes that a planned move leaves a replica down for good; negative to take that back.
  void LeavePending(const Request& request, int replicas);
  bool HasPendingReplica(const Request& request) { return PeekHealth(request.workload.uid, request).pending > 0; }
  // Replacements that are, or are planned to be, knowingly Pending.
  int32_t left_pending() const { return left_pending_; }

  // Whether the pod is the victim or the replacement of an open move.
  bool InOpenMove(const model::Pod& pod) const { return in_open_moves_.contains(&pod); }

 private:
  // Evictions that fit in wave 1 and in each later one, and how far they have been used.
  struct Room {
    int64_t now = 0;
    int64_t later = 0;
  };
  struct Bookings {
    int wave = 1;
    int32_t used = 0;

    int Earliest(Room room) const { return used < (wave == 1 ? room.now : room.later) ? wave : wave + 1; }
    void Add(int to_wave);
  };
  struct Health {
    int32_t wanted = 0;
    int32_t available = 0;   // Ready, and in no open move.
    int32_t recovering = 0;  // Open moves that will give a replica back.
    int32_t pending = 0;
    bool one_at_a_time = false;
    Bookings bookings;
  };
  struct BudgetUse {
    int32_t unseen = 0;  // Open moves that the budget's status does not count yet.
    int32_t recovering = 0;
    Bookings bookings;
  };

  bool Serves(const model::Pod& pod) const;
  // The UID of the workload, and then that of the pod's StatefulSet if it is only a part of the workload.
  absl::InlinedVector<model::Uid, 2> GroupsOf(const Request& request) const;
  // These three take one of those.
  Health CountHealth(const model::Uid& uid, const Request& request) const;
  Health& HealthOf(const model::Uid& uid, const Request& request);
  // Keeps no record of a single replica: it is soon counted again, and a cluster may have very many.
  Health PeekHealth(const model::Uid& uid, const Request& request);
  static Room WorkloadRoom(const Request& request, const Health& health);
  static Refusal WorkloadRefusal(const Request& request, const Health& health);
  Room BudgetRoom(const model::DisruptionBudget& budget);
  // The budget that the eviction would draw on, or null. A second one is an error.
  const model::DisruptionBudget* BudgetOf(const model::Pod& pod,
                                          const model::DisruptionBudget** second = nullptr) const;

  const model::Cluster& cluster_;
  absl::flat_hash_set<const model::Pod*> in_open_moves_;
  absl::flat_hash_map<model::Uid, int32_t> recovering_;  // By workload, and by direct owner.
  absl::flat_hash_map<model::Uid, Health> health_;
  absl::flat_hash_map<const model::DisruptionBudget*, BudgetUse> budgets_;
  std::vector<int64_t> in_flight_;  // By wave.
  int32_t left_pending_ = 0;
};

}  // namespace evenkeel::budget
