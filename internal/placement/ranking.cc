#include "internal/placement/sample.h"

#include <algorithm>

namespace evenkeel::placement {
namespace {

int16_t Highest(std::span<const int16_t> scores) {
  int16_t highest = 0;
  for (const int16_t score : scores) highest = std::max(highest, score);
  return highest;
}

// The first index from `start` on whose score matches, or their number. Whole blocks are ruled out in one step.
template <typename Matches>
size_t Find(std::span<const int16_t> scores, size_t start, Matches matches) {
  constexpr size_t kBlock = 32;
  if (start < scores.size() && matches(scores[start])) return start;
  for (; start + kBlock <= scores.size(); start += kBlock) {
    int16_t found = 0;
#pragma GCC unroll 1  // Unrolled, it is not vectorized.
    for (size_t i = 0; i < kBlock; ++i) found = static_cast<int16_t>(found | (matches(scores[start + i]) ? -1 : 0));
    if (found != 0) break;
  }
  while (start < scores.size() && !matches(scores[start])) ++start;
  return start;
}

}  // namespace

size_t NextNegative(std::span<const int16_t> scores, size_t start) {
  return Find(scores, start, [](int16_t score) { return score < 0; });
}

size_t KeepFeasible(std::span<const int16_t> own_scores, const uint32_t* class_of, const int16_t* class_scores,
                    uint32_t* positions, int16_t* totals) {
  // Without a branch, since whether a node is feasible is hard to predict.
  size_t count = 0;
#pragma GCC unroll 4
  for (size_t position = 0; position < own_scores.size(); ++position) {
    const int16_t own = own_scores[position];
    const int16_t shared = class_scores[class_of[position]];
    positions[count] = position;
    totals[count] = static_cast<int16_t>(own + shared);
    count += (own | shared) >= 0 ? 1 : 0;
  }
  return count;
}

size_t SampleSize(size_t cluster_nodes) {
  const size_t percent = 50 - std::min<size_t>(45, cluster_nodes / 125);
  return std::max<size_t>(100, cluster_nodes * percent / 100);
}

void AddWhereFeasible(std::span<const int16_t> more, std::span<int16_t> scores) {
  for (size_t i = 0; i < more.size(); ++i) scores[i] = static_cast<int16_t>(scores[i] + (scores[i] < 0 ? 0 : more[i]));
}

std::vector<uint32_t> Winners(std::span<const int16_t> scores, size_t sample_size) {
  std::vector<uint32_t> winners;
  const size_t count = scores.size();
  if (count <= sample_size) {
    const int16_t best = Highest(scores);
    for (uint32_t i = 0; i < count; ++i) {
      if (scores[i] == best) winners.push_back(i);
    }
    return winners;
  }

  winners.reserve(kSamplesTried);
  for (size_t run = 0; run < kSamplesTried; ++run) {
    const size_t start = run * count / kSamplesTried;
    const size_t before_wrap = std::min(sample_size, count - start);
    const int16_t best =
        std::max(Highest(scores.subspan(start, before_wrap)), Highest(scores.first(sample_size - before_wrap)));
    // The first of the best at this offset into the run or later; past the run's end if there is none.
    const auto first_best = [&](size_t offset) {
      const auto is_best = [best](int16_t score) { return score == best; };
      if (offset < before_wrap) offset = Find(scores.subspan(start, before_wrap), offset, is_best);
      if (offset < before_wrap) return offset;
      return before_wrap + Find(scores.first(sample_size - before_wrap), offset - before_wrap, is_best);
    };
    // The scheduler breaks ties at random. Starting the search at a scattered place stands in for that.
    constexpr size_t kLargePrime = 2'654'435'761;
    size_t offset = first_best((run + 1) * kLargePrime % sample_size);
    if (offset == sample_size) offset = first_best(0);
    winners.push_back(static_cast<uint32_t>(offset < before_wrap ? start + offset : offset - before_wrap));
  }
  std::ranges::sort(winners);
  winners.erase(std::unique(winners.begin(), winners.end()), winners.end());
  return winners;
}

}  // namespace evenkeel::placement
