#include "internal/placement/sample.h"

#include <algorithm>

namespace evenkeel::placement {
namespace {

int16_t Highest(std::span<const int16_t> scores) {
  int16_t highest = 0;
  for (const int16_t score : scores) highest = std::max(highest, score);
  return highest;
}

}  // namespace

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
    // The scheduler breaks ties at random. Starting the search at a scattered place stands in for that.
    constexpr size_t kLargePrime = 2'654'435'761;
    size_t offset = (run + 1) * kLargePrime % sample_size;
    const auto index = [&] { return start + offset < count ? start + offset : start + offset - count; };
    while (scores[index()] != best) offset = offset + 1 < sample_size ? offset + 1 : 0;
    winners.push_back(static_cast<uint32_t>(index()));
  }
  std::ranges::sort(winners);
  winners.erase(std::unique(winners.begin(), winners.end()), winners.end());
  return winners;
}

}  // namespace evenkeel::placement
