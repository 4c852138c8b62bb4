#pragma once

// The last step of a prediction: which of the feasible nodes the scheduler may pick.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "internal/placement/node_set.h"

namespace evenkeel::placement {

// How many feasible nodes kube-scheduler finds before it stops looking.
size_t SampleSize(size_t cluster_nodes);

// In place of a score. So low that no other parts lift a sum to zero.
inline constexpr int16_t kRefused = -10'000;

// One pod's total scores. They are summed block by block when first needed, so a search that ends early is cheap.
class Ranking {
 public:
  // The parts that differ from node to node: by position, and padded.
  struct Parts {
    std::function<std::span<const int16_t>(size_t block)> room;
    std::span<const int16_t> images;
  };
  // The number of the scheduler's possible samples that we try.
  static constexpr size_t kSamplesTried = 32;

  explicit Ranking(size_t nodes);

  // What they refer to must last until the next call.
  void Reset(const NodeSet& feasible, Parts parts);
  // Gives the rest of their score to those of these nodes that are feasible. Call it once for each feasible node,
  // before any score is read.
  void AddClass(const NodeSet& members, int16_t score);
  // Call it when one of the node's parts has changed. It must still be as feasible as it was.
  void Rescore(size_t position) { highest_[position / NodeSet::kBlock] = kNotSummed; }

  size_t feasible_count() const { return feasible_before_.back(); }
  bool sampled() const { return feasible_count() > sample_size_; }
  int16_t ScoreAt(size_t position);
  // Positions, ascending. If the scheduler scores all feasible nodes, these are all the best. Otherwise it scores a run
  // that starts wherever it last stopped, so we take runs that start at evenly spaced places, and one of the best of
  // each. No further run is tried after a winner that is `decisive`.
  std::vector<uint32_t> Winners(absl::FunctionRef<bool(size_t position)> decisive);

 private:
  static constexpr int16_t kNotSummed = INT16_MIN;
  // Positions. It goes round the end if `begin` is the greater.
  struct Range {
    size_t begin;
    size_t end;
  };
  // The feasible nodes whose classes have one score. There are seldom more than a few.
  struct Tier {
    int16_t score;
    NodeSet members;
  };

  int16_t HighestInBlock(size_t block) { return highest_[block] != kNotSummed ? highest_[block] : Sum(block); }
  int16_t Sum(size_t block);
  // Or `least`, if that is higher.
  int16_t Highest(Range range, int16_t least);
  // The first position in the range with at least that score, or the range's end.
  size_t Find(Range range, int16_t score);
  size_t NthFeasible(size_t n) const;
  size_t WinnerOfRun(size_t run);

  const size_t sample_size_;
  const NodeSet* feasible_ = nullptr;
  Parts parts_;
  std::vector<Tier> tiers_;  // Those beyond `tiers_in_use_` are kept to spare allocations.
  size_t tiers_in_use_ = 0;
  std::vector<int16_t> totals_;
  std::vector<int16_t> highest_;           // By block.
  std::vector<uint32_t> feasible_before_;  // By block, and one more.
};

}  // namespace evenkeel::placement
