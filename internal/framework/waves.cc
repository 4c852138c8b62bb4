#include "internal/framework/waves.h"

#include <algorithm>

namespace evenkeel::framework {
namespace {

using model::kNoNode;
using model::NodeIndex;
using model::Pod;

// Keeps apart the moves whose outcomes depend on each other: those that share a workload, a counted selector or scarce
// room. Each waits until the one before has been placed.
class Sequencer {
 public:
  explicit Sequencer(Board& board) : board_(board) {
    for (const Board::Unbound& unbound : board.unbound()) {
      waiting_workloads_.insert(unbound.workload_uid);
      if (unbound.likeness != nullptr) racing_.push_back({unbound.likeness, unbound.predicted});
    }
  }

  bool MustWait(const Step& step) const {
    if (step.move.expectation == Expectation::kRemoved) return false;
    const Pod& pod = *step.victim;
    return waiting_workloads_.contains(step.move.workload.uid) || std::ranges::any_of(racing_, [&](const Racer& other) {
             return Counts(pod, *other.pod) || Counts(*other.pod, pod);
           });
  }

  // Whether the move could take, or lose, room that an earlier one depends on.
  bool Contends(const Policy& policy, const Forecast& forecast) const {
    if (forecast.expectation != Expectation::kLands) return false;
    const placement::Scheduler& scheduler = board_.scheduler(policy);
    const Pod& pod = forecast.replacement;
    for (const NodeIndex node : forecast.landings) {
      const auto claimed = claims_.find(node);
      if (claimed != claims_.end() && !scheduler.HasRoom(pod, node, claimed->second)) return true;
    }
    // The scheduler may see this replacement first, and give it the room that we have set aside for the other.
    const placement::RulesFit& fit = board_.what_if().nodes().Fit(pod.spec->node_rules);
    return std::ranges::any_of(racing_, [&](const Racer& other) {
      if (other.scarce_node == kNoNode || !fit.of_node[other.scarce_node].passes() ||
          scheduler.HasRoom(pod, other.scarce_node)) {
        return false;
      }
      placement::Usage without_other;
      without_other.Add(other.pod->demand(), -1);
      return scheduler.HasRoom(pod, other.scarce_node, without_other);
    });
  }

  void Release(const Step& step, const Forecast& forecast) {
    if (forecast.expectation == Expectation::kRemoved) return;
    waiting_workloads_.insert(step.move.workload.uid);
    racing_.push_back({step.victim, forecast.few_landings() ? forecast.to : kNoNode});
    if (!forecast.few_landings()) return;
    for (const NodeIndex node : forecast.landings) {
      if (node != forecast.to) claims_[node].Add(forecast.replacement.demand());
    }
  }

  void Defer(const Step& step) {
    if (step.move.expectation == Expectation::kRemoved) return;
    waiting_workloads_.insert(step.move.workload.uid);
    if (step.few_landings) claims_[step.to].Add(step.victim->demand());
  }

 private:
  struct Racer {
    const Pod* pod;         // Like the replacement.
    NodeIndex scarce_node;  // Where it should land, if it has few choices.
  };

  // Whether where `pod` may go depends on where `other` is.
  bool Counts(const Pod& pod, const Pod& other) const {
    const model::PodSpec& spec = *pod.spec;
    if (pod.ns == other.ns && !spec.spread.empty()) {
      for (const model::SpreadConstraint& constraint : spec.spread) {
        if (constraint.selector.Matches(other.labels)) return true;
      }
    }
    if (spec.affinity.empty() && spec.extras->host_ports.empty()) return false;
    const auto selects = [&](const model::AffinityTerm& term) { return board_.what_if().Selects(term, pod.ns, other); };
    const auto shared = [&](const model::HostPort& port) {
      return std::ranges::any_of(other.spec->extras->host_ports,
                                 [&](const model::HostPort& own) { return own.ConflictsWith(port); });
    };
    return std::ranges::any_of(spec.affinity, selects) || std::ranges::any_of(spec.extras->host_ports, shared);
  }

  Board& board_;
  absl::flat_hash_set<model::Uid> waiting_workloads_;
  std::vector<Racer> racing_;
  // Room that earlier moves may need, beyond what the board has given them.
  absl::flat_hash_map<NodeIndex, placement::Usage> claims_;
};

void ReleaseFirstWave(absl::Span<const Seat> seats, Board& board, Gate& gate, std::deque<Step>& steps) {
  Sequencer sequencer(board);
  const auto release = [&](Step& step) {
    const Seat& seat = seats[step.seat];
    const Pod& pod = *step.victim;
    if (step.move.second_move || gate.InOpenMove(pod) ||
        gate.allowance().EarliestWave(gate.RequestFor(seat, pod, step.move.workload)) > 1 || sequencer.MustWait(step) ||
        gate.OverLimit(seat, pod)) {
      return false;
    }
    board.what_if().Trim();
    auto foreseen = board.Foresee(step.seat, pod, /*in_detail=*/false);
    Forecast* forecast = std::get_if<Forecast>(&foreseen);
    if (forecast == nullptr || forecast->expectation != step.move.expectation ||
        sequencer.Contends(seat.policy(), *forecast)) {
      return false;
    }

    const model::Cluster& cluster = board.what_if().cluster();
    step.move.now = true;
    if (std::ranges::count(forecast->landings, step.to) > 0) forecast->to = step.to;
    std::stable_partition(forecast->landings.begin(), forecast->landings.end(),
                          [&](NodeIndex node) { return node == forecast->to; });
    for (const NodeIndex node : forecast->landings) step.move.landings.push_back(cluster.node(node)->name);
    gate.allowance().Book(gate.RequestFor(seat, pod, step.move.workload), 1);
    gate.Count(seat, pod, step.move.workload, forecast->expectation, 1);
    sequencer.Release(step, *forecast);
    board.Apply(step.seat, pod, *forecast);
    return true;
  };
  for (Step& step : steps) {
    if (!release(step)) sequencer.Defer(step);
  }
}

}  // namespace

void AssignWaves(const PassInput& input, absl::Span<const Seat> seats, bool release, std::deque<Step>& steps) {
  if (steps.empty()) return;
  Board board(input, seats, placement::Presence::kLeaving);
  Gate gate(input, seats, board.what_if().nodes());
  if (release) ReleaseFirstWave(seats, board, gate, steps);

  absl::flat_hash_map<const Pod*, int> wave_of;
  for (Step& step : steps) {
    Move& move = step.move;
    if (!move.now) {
      const budget::Request request = gate.RequestFor(seats[step.seat], *step.victim, move.workload);
      const int after = move.second_move ? wave_of[move.pod] : static_cast<int>(gate.InOpenMove(*move.pod));
      move.wave = std::max(gate.allowance().EarliestWave(request), after + 1);
      gate.allowance().Book(request, move.wave);
    }
    wave_of[move.pod] = move.wave;
  }
}

}  // namespace evenkeel::framework
