#pragma once

#include <map>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/budget/allowance.h"
#include "internal/budget/sliding_limits.h"
#include "internal/framework/seat.h"
#include "internal/placement/node_table.h"

namespace evenkeel::framework {

// Everything but placement that decides whether a stage may evict a pod.
class Gate {
 public:
  Gate(const PassInput& input, absl::Span<const Seat> seats, const placement::NodeTable& nodes);

  // The selector or filter that leaves the pod out, or null.
  const char* OutOfScope(const Seat& seat, const model::Pod& pod) const;
  // What holds the pod whatever else is planned: protections, its workload's state, budgets that no wave has room in.
  std::optional<budget::Refusal> Hold(const Seat& seat, const model::Pod& pod, const model::Workload& workload);
  // What forbids knowingly leaving its replacement Pending.
  std::optional<budget::Refusal> HoldPending(const Seat& seat, const model::Pod& pod, const model::Workload& workload);

  // The sliding limit that the eviction would pass, after those counted so far.
  std::optional<budget::Refusal> OverLimit(const Seat& seat, const model::Pod& pod) const;
  // Counts a planned eviction; a negative `times` takes it back.
  void Count(const Seat& seat, const model::Pod& pod, const model::Workload& workload, Expectation expectation,
             int times);

  // Valid until the next call.
  budget::Request RequestFor(const Seat& seat, const model::Pod& pod, const model::Workload& workload);
  budget::Allowance& allowance() { return allowance_; }
  bool InOpenMove(const model::Pod& pod) const { return allowance_.InOpenMove(pod); }

 private:
  const budget::Doubt* DoubtAbout(const Seat& seat) const;
  std::optional<budget::Refusal> WorkloadHold(const Seat& seat, const model::Pod& pod);
  std::optional<budget::Refusal> PredictionHold(const Seat& seat, const model::Pod& pod) const;
  std::optional<budget::Refusal> OutageHold(const Seat& seat, const model::Pod& pod) const;

  const PassInput& input_;
  const placement::NodeTable& nodes_;
  budget::Allowance allowance_;
  std::map<const Policy*, budget::SlidingLimits> limits_;                           // Of each policy in the pass.
  absl::flat_hash_map<model::Symbol, std::vector<budget::Share>> max_unavailable_;  // By namespace.
  absl::flat_hash_map<const model::Controller*, bool> scaling_down_;
};

}  // namespace evenkeel::framework
