#include "internal/placement/room_block.h"

#include <gtest/gtest.h>

#include <cmath>

#include "internal/testing/dice.h"

namespace evenkeel::placement {
namespace {

struct Part {
  int64_t allocatable;
  int64_t requested;
  int64_t requested_for_scoring;
};

// In whole numbers and one node at a time, as the scheduler has it.
int64_t PlainScore(std::vector<Part> parts, bool most_allocated, bool best_effort) {
  std::erase_if(parts, [](const Part& part) { return part.allocatable == 0; });
  int64_t sum = 0;
  std::vector<double> fractions;
  for (const auto& [allocatable, requested, for_scoring] : parts) {
    const int64_t used = std::min(for_scoring, allocatable);
    sum += (most_allocated ? used : allocatable - used) * 100 / allocatable;
    fractions.push_back(std::min(1.0, static_cast<double>(requested) / static_cast<double>(allocatable)));
  }
  const double deviation = parts.size() == 2 ? std::abs(fractions[0] - fractions[1]) / 2 : 0;
  return (parts.empty() ? 0 : sum / std::ssize(parts)) +
         (best_effort ? 0 : static_cast<int64_t>((1 - deviation) * 100));
}

TEST(RoomBlock, AgreesWithWholeNumbersForOneNodeOrAll) {
  testing::Dice dice(1);
  for (int round = 0; round < 2000; ++round) {
    // Amounts at or just beside a whole percent, where rounding would show.
    const int64_t cpu_percent = dice.Pick({10, 159, 640});
    const auto memory_percent = dice.Pick<int64_t>({1 << 20, 629'145'601, (int64_t{80} << 40) / 100});
    const auto amount = [&](int64_t percent, int most) {
      return dice.Chance(15) ? 0 : percent * dice.Between(1, most) + dice.Between(-1, 1);
    };
    const model::Demand demand{.requests = {amount(cpu_percent, 30), amount(memory_percent, 30)},
                               .incoming_cpu = amount(cpu_percent, 30),
                               .incoming_memory = amount(memory_percent, 30)};
    const bool most_allocated = dice.Chance(50);

    RoomBlock block;
    std::vector<std::optional<int64_t>> expected(NodeSet::kBlock);
    for (size_t node = 0; node + 1 < NodeSet::kBlock; ++node) {
      const model::Resources size{dice.Chance(10) ? 0 : 100 * cpu_percent, dice.Chance(10) ? 0 : 100 * memory_percent,
                                  9};
      const Usage held{amount(cpu_percent, 110), amount(memory_percent, 110), dice.Between(0, 10),
                       amount(cpu_percent, 110), amount(memory_percent, 110)};
      block.Set(node, size, held);
      if (held.Shortfall(demand, size, {}) != nullptr) continue;
      expected[node] = PlainScore(
          {{size.cpu, held.cpu + demand.requests.cpu, held.scoring_cpu + demand.incoming_cpu},
           {size.memory, held.memory + demand.requests.memory, held.scoring_memory + demand.incoming_memory}},
          most_allocated, demand.requests.cpu == 0 && demand.requests.memory == 0);
    }

    for (const uint64_t nodes : {~uint64_t{0}, NodeSet::Bit(dice.Below(NodeSet::kBlock))}) {
      const uint64_t fitting = block.Fitting(nodes, demand);
      ASSERT_EQ(fitting & ~nodes, 0);
      RoomBlock::Scores scores{};
      block.Score(nodes, demand, most_allocated, scores);
      NodeSet::ForEachBit(nodes, [&](size_t node) {
        const auto score = (fitting & NodeSet::Bit(node)) != 0 ? std::optional<int64_t>(scores[node]) : std::nullopt;
        ASSERT_EQ(score, expected[node]) << "round " << round << ", node " << node;
      });
    }
  }
}

}  // namespace
}  // namespace evenkeel::placement
