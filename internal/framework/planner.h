#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "internal/framework/blocked_list.h"
#include "internal/framework/board.h"
#include "internal/framework/explain.h"
#include "internal/framework/gate.h"

namespace evenkeel::framework {

// A move, with what the planner knows of it besides.
struct Step {
  Move move;
  size_t seat = 0;
  const model::Pod* victim = nullptr;  // For a second move, the first one's replacement.
  model::NodeIndex to = model::kNoNode;
  bool few_landings = false;
};

// What a planner has found. It does not refer to the planner's board, which can outweigh the cluster.
struct Course {
  std::deque<Step> steps;
  std::vector<BlockedList> blocked;  // By seat.
  std::vector<Opinion> opinions;     // By seat; kContent where the stage never named the watched pod.
  std::deque<model::Pod> second_victims;
};

// Lets the stages move pods one after the other, each move finished before the next, until none has any left to make.
class Planner final : private Mover {
 public:
  // `watched` is a pod on which to gather each stage's opinion.
  static Course Run(const PassInput& input, absl::Span<const Seat> seats, const model::Pod* watched = nullptr);

 private:
  struct Failure {
    const model::Pod* pod;
    model::Workload workload;
    budget::Refusal refusal;
  };
  struct Manner {
    bool limited = true;     // By the sliding limits.
    bool in_detail = false;  // See Board::Foresee.
  };
  struct Mark {
    size_t steps;
    size_t board;
  };

  Planner(const PassInput& input, absl::Span<const Seat> seats, const model::Pod* watched);

  void Converge();

  const model::Pod* MoveOneOf(absl::Span<const Candidate> candidates, Reason reason, int stuck_pods) override;
  bool MoveAll(model::Pods pods, Reason reason) override;
  void Rehearse(absl::FunctionRef<void()> moves) override;
  void WakeAt(absl::Time time, const model::Pod& pod) override;
  bool WantsReasons() override;
  void Yield() override { board_.what_if().Trim(); }

  const Seat& seat() const { return seats_[current_]; }
  // False for pods that the stage has no business with, or that are already on their way. These are not reported.
  bool Eligible(const model::Pod& pod) const;
  bool BeyondHorizon(const model::Workload& workload) const;
  std::optional<budget::Refusal> Try(const model::Pod& pod, const model::Workload& workload, Reason reason,
                                     Manner manner);
  // Has the first refusals say what the other nodes make of the replacement.
  void AddDetails();
  void Report(std::vector<Failure> failures, int stuck_pods);
  // Notes the stage's opinion if the pod is the watched one.
  void Watch(const model::Pod& pod, Opinion::Verdict verdict, Reason reason, const budget::Refusal* hold = nullptr);
  Mark Here() { return {steps_.size(), board_.what_if().Checkpoint()}; }
  void BackTo(Mark mark);

  const PassInput& input_;
  const absl::Span<const Seat> seats_;
  const model::Pod* const watched_;
  Board board_;
  Gate gate_;
  size_t current_ = 0;
  int rehearsals_ = 0;        // In progress.
  bool reasons_due_ = false;  // The moves seem to be over.
  std::deque<Step> steps_;
  std::vector<BlockedList> blocked_;
  std::vector<bool> owes_reasons_;  // By seat: whether its last turn left some out.
  std::vector<Opinion> opinions_;
  absl::flat_hash_set<const model::Pod*> taken_;
  absl::flat_hash_map<const model::Pod*, const model::Pod*> first_victim_;  // Of each planned replacement.
  absl::flat_hash_map<model::Uid, int> moves_of_;                           // By workload.
};

}  // namespace evenkeel::framework
