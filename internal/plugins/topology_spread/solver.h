#pragma once

#include <vector>

#include "internal/plugins/topology_spread/skew.h"

namespace evenkeel::plugins::topology_spread {

// Meets the rules that some pods carry with as few moves of those pods as it can find.
class Solver {
 public:
  Solver(const placement::WhatIf& cluster, std::vector<Skew> skews, model::Pods pods, framework::Mover& mover);

  void Run();

 private:
  struct Source {
    model::NodeIndex node;
    std::vector<const model::Pod*> pods;
  };
  struct Ranked {
    const Source* source;
    int64_t urgency;
  };

  bool Violated() const;
  int32_t FewestMoves() const;
  // Those of the sources that are in an overfull domain and still have a pod, best first.
  std::vector<Ranked> Rank(const std::vector<const Source*>& sources) const;
  bool MoveFrom(absl::Span<const Ranked> sources, bool report);
  std::string Complaint(const model::Pod& pod) const;

  // Moves from the best source for as long as that works. Returns the number of moves.
  int Greedy();
  std::vector<const Source*> Shortlist() const;
  // Makes the move after which Greedy does best. False if there is no need, or no move.
  bool LookAhead();

  const placement::WhatIf& cluster_;
  const std::vector<Skew> skews_;
  framework::Mover& mover_;
  std::vector<Source> sources_;
  std::vector<const Source*> all_;
};

}  // namespace evenkeel::plugins::topology_spread
