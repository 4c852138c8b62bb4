#include "internal/placement/ranking.h"

#include <gmock/gmock.h>

#include <set>

#include "internal/testing/dice.h"

namespace evenkeel::placement {
namespace {

using ::testing::Contains;
using ::testing::Ge;

// Ranks nodes whose room is their whole score.
std::vector<uint32_t> WinnersOf(std::vector<int16_t> scores, bool first_decides = false) {
  const size_t nodes = scores.size();
  NodeSet feasible(nodes);
  for (size_t position = 0; position < nodes; ++position) feasible.Set(position, scores[position] >= 0);
  scores.resize(NodeSet::Padded(nodes), kRefused);
  const std::vector<int16_t> zeros(scores.size());
  Ranking ranking(nodes);
  ranking.Reset(feasible, {[&](size_t block) { return std::span(scores).subspan(block * NodeSet::kBlock); }, zeros});
  ranking.AddClass(feasible, 0);
  return ranking.Winners([&](size_t) { return first_decides; });
}

// For each sample that is tried, its best nodes, found the plain way.
std::vector<std::set<uint32_t>> BestOfEachSample(const std::vector<int16_t>& scores) {
  std::vector<uint32_t> feasible;
  for (uint32_t position = 0; position < scores.size(); ++position) {
    if (scores[position] >= 0) feasible.push_back(position);
  }
  std::vector<std::set<uint32_t>> samples;
  for (size_t run = 0; run < Ranking::kSamplesTried; ++run) {
    std::map<int16_t, std::set<uint32_t>> by_score;
    for (size_t i = 0; i < std::min(feasible.size(), SampleSize(scores.size())); ++i) {
      const uint32_t position = feasible[(run * feasible.size() / Ranking::kSamplesTried + i) % feasible.size()];
      by_score[scores[position]].insert(position);
    }
    if (!by_score.empty()) samples.push_back(by_score.rbegin()->second);
  }
  return samples;
}

TEST(Ranking, SampleHasTheSchedulersSize) {
  EXPECT_EQ(SampleSize(100), 100);
  EXPECT_EQ(SampleSize(500), 230);
  EXPECT_EQ(SampleSize(1000), 420);
  EXPECT_EQ(SampleSize(5000), 500);
}

TEST(Ranking, MayMissTheBestNodesIfTheyAreNeighbours) {
  std::vector<int16_t> scattered(1000, 1);
  std::vector<int16_t> together(1000, 1);
  for (size_t i = 0; i < 10; ++i) scattered[i * 100] = together[i] = 2;
  for (const uint32_t winner : WinnersOf(scattered)) EXPECT_EQ(scattered[winner], 2);
  EXPECT_THAT(WinnersOf(together), Contains(Ge(10U)));
}

TEST(Ranking, StopsAtADecisiveWinnerOnlyIfItSamples) {
  EXPECT_EQ(WinnersOf(std::vector<int16_t>(1000, 1), true).size(), 1);
  EXPECT_EQ(WinnersOf(std::vector<int16_t>(100, 1), true).size(), 100);
}

TEST(Ranking, EachSampleHasAWinnerAndEachWinnerASample) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    testing::Dice dice(seed);
    std::vector<int16_t> scores(dice.Pick({0, 1, 63, 64, 65, 101, 128, 500, 1280, 3000}));
    const int feasible_percent = dice.Pick({0, 5, 33, 90, 100});
    const int highest = dice.Pick({0, 3, 1200});
    for (int16_t& score : scores) {
      score = dice.Chance(feasible_percent) ? static_cast<int16_t>(dice.Between(0, highest)) : kRefused;
    }
    if (dice.Chance(30)) std::fill_n(scores.begin() + std::ssize(scores) / 4, scores.size() / 2, kRefused);

    const std::vector<uint32_t> winners = WinnersOf(scores);
    std::set<uint32_t> possible;
    for (const std::set<uint32_t>& best : BestOfEachSample(scores)) {
      EXPECT_TRUE(std::ranges::any_of(winners, [&](uint32_t winner) { return best.contains(winner); }));
      possible.insert(best.begin(), best.end());
    }
    EXPECT_TRUE(std::ranges::includes(possible, winners));
    const size_t feasible = scores.size() - std::ranges::count(scores, kRefused);
    EXPECT_TRUE(feasible > SampleSize(scores.size()) || winners.size() == possible.size());
  }
}

}  // namespace
}  // namespace evenkeel::placement
