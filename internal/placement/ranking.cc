#include "internal/placement/ranking.h"

#include <algorithm>
#include <array>

#include "internal/placement/vectorized.h"

namespace evenkeel::placement {
namespace {

constexpr size_t kBlock = NodeSet::kBlock;

int16_t HighestOf(std::span<const int16_t> scores) {
  int16_t highest = -1;
  for (const int16_t score : scores) highest = std::max(highest, score);
  return highest;
}

// Takes the bits sixteen at a time and tests them against a table, since that can be vectorized.
void AddWhereSet(uint64_t word, int16_t score, std::array<int16_t, kBlock>& sums) {
  static constexpr std::array<uint16_t, 16> kBits = {1,   2,   4,    8,    16,   32,   64,    128,
                                                     256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  for (size_t first = 0; first < kBlock; first += kBits.size()) {
    const auto bits = static_cast<uint16_t>(word >> first);
#pragma GCC unroll 1
    for (size_t i = 0; i < kBits.size(); ++i) sums[first + i] += (bits & kBits[i]) != 0 ? score : int16_t{0};
  }
}

}  // namespace

size_t SampleSize(size_t cluster_nodes) {
  const size_t percent = 50 - std::min<size_t>(45, cluster_nodes / 125);
  return std::max<size_t>(100, cluster_nodes * percent / 100);
}

Ranking::Ranking(size_t nodes)
    : sample_size_(SampleSize(nodes)),
      totals_(NodeSet::Padded(nodes)),
      highest_(totals_.size() / kBlock),
      feasible_before_(highest_.size() + 1) {}

EVENKEEL_VECTORIZED void Ranking::Reset(const NodeSet& feasible, Parts parts) {
  feasible_ = &feasible;
  parts_ = std::move(parts);
  tiers_in_use_ = 0;
  std::ranges::fill(highest_, kNotSummed);
  for (size_t block = 0; block < highest_.size(); ++block) {
    feasible_before_[block + 1] = feasible_before_[block] + std::popcount(feasible.words()[block]);
  }
}

void Ranking::AddClass(const NodeSet& members, int16_t score) {
  size_t tier = 0;
  while (tier < tiers_in_use_ && tiers_[tier].score != score) ++tier;
  if (tier == tiers_in_use_) {
    if (tiers_in_use_++ == tiers_.size()) tiers_.push_back({score, NodeSet(totals_.size())});
    tiers_[tier].score = score;
    tiers_[tier].members.Clear();
  }
  tiers_[tier].members.AddShared(members, *feasible_);
}

EVENKEEL_VECTORIZED int16_t Ranking::Sum(size_t block) {
  const std::span<const int16_t> room = parts_.room(block);
  const std::span<const int16_t> images = parts_.images.subspan(block * kBlock);
  std::array<int16_t, kBlock> sums;
  for (size_t i = 0; i < kBlock; ++i) sums[i] = static_cast<int16_t>(room[i] + images[i]);
  for (const Tier& tier : std::span(tiers_).first(tiers_in_use_)) {
    AddWhereSet(tier.members.words()[block], static_cast<int16_t>(tier.score - kRefused), sums);
  }
  // That leaves the nodes of no tier refused.
  const std::span<int16_t> totals(&totals_[block * kBlock], kBlock);
  for (size_t i = 0; i < kBlock; ++i) totals[i] = static_cast<int16_t>(sums[i] + kRefused);
  return highest_[block] = HighestOf(totals);
}

int16_t Ranking::ScoreAt(size_t position) {
  HighestInBlock(position / kBlock);
  return totals_[position];
}

int16_t Ranking::Highest(Range range, int16_t least) {
  if (range.begin > range.end) return Highest({0, range.end}, Highest({range.begin, totals_.size()}, least));
  if (range.begin == range.end) return least;
  const size_t first = range.begin / kBlock;
  const size_t last = (range.end - 1) / kBlock;
  for (size_t block = first + 1; block < last; ++block) least = std::max(least, HighestInBlock(block));
  for (const size_t block : {first, last}) {
    if (HighestInBlock(block) <= least) continue;
    const size_t begin = std::max(range.begin, block * kBlock);
    least = std::max(least, HighestOf({&totals_[begin], std::min(range.end, (block + 1) * kBlock) - begin}));
  }
  return least;
}

size_t Ranking::Find(Range range, int16_t score) {
  if (range.begin > range.end) {
    const size_t found = Find({range.begin, totals_.size()}, score);
    return found < totals_.size() ? found : Find({0, range.end}, score);
  }
  for (size_t position = range.begin; position < range.end;) {
    const size_t block = position / kBlock;
    const size_t stop = std::min(range.end, (block + 1) * kBlock);
    if (HighestInBlock(block) < score) position = stop;
    for (; position < stop; ++position) {
      if (totals_[position] >= score) return position;
    }
  }
  return range.end;
}

size_t Ranking::NthFeasible(size_t n) const {
  // Feasible nodes tend to be evenly scattered, so this guess is seldom far off.
  size_t block = n * highest_.size() / feasible_count();
  while (feasible_before_[block] > n) --block;
  while (feasible_before_[block + 1] <= n) ++block;
  // Each gap up to the place pushes it on by one.
  size_t place = n - feasible_before_[block];
  for (uint64_t gaps = ~feasible_->words()[block]; static_cast<size_t>(std::countr_zero(gaps)) <= place;
       gaps &= gaps - 1) {
    ++place;
  }
  return block * kBlock + place;
}

size_t Ranking::WinnerOfRun(size_t run) {
  const size_t start = run * feasible_count() / kSamplesTried;
  const auto at = [&](size_t offset) { return NthFeasible((start + offset) % feasible_count()); };
  const Range whole{at(0), at(sample_size_)};
  const int16_t best = Highest(whole, 0);
  // The scheduler breaks ties at random. Starting the search at a scattered place stands in for that.
  constexpr size_t kLargePrime = 2'654'435'761;
  const size_t winner = Find({at((run + 1) * kLargePrime % sample_size_), whole.end}, best);
  return winner != whole.end ? winner : Find(whole, best);
}

std::vector<uint32_t> Ranking::Winners(absl::FunctionRef<bool(size_t)> decisive) {
  std::vector<uint32_t> winners;
  if (!sampled()) {
    const size_t end = totals_.size();
    const int16_t best = Highest({0, end}, 0);
    for (size_t next = Find({0, end}, best); next < end; next = Find({next + 1, end}, best)) winners.push_back(next);
    return winners;
  }

  winners.reserve(kSamplesTried);
  for (size_t run = 0; run < kSamplesTried; ++run) {
    const size_t winner = WinnerOfRun(run);
    if (!winners.empty() && winners.back() == winner) continue;
    winners.push_back(winner);
    if (decisive(winner)) break;
  }
  std::ranges::sort(winners);
  winners.erase(std::unique(winners.begin(), winners.end()), winners.end());
  return winners;
}

}  // namespace evenkeel::placement
