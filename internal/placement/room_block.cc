#include "internal/placement/room_block.h"

#include <algorithm>
#include <cmath>

#include "internal/placement/vectorized.h"

namespace evenkeel::placement {
namespace {

// Nothing in a score branches on the node, or its loop would not be vectorized.
double RoundDown(double score) { return static_cast<int32_t>(score); }

// `packing` is 1 for MostAllocated and 0 for LeastAllocated.
double AllocationScore(double requested, double allocatable, double packing) {
  const double used = std::min(requested, allocatable);
  return RoundDown((packing * used + (1 - packing) * (allocatable - used)) * 100 / std::max(allocatable, 1.0));
}

double Fraction(double requested, double allocatable) {
  return std::min(requested, allocatable) / std::max(allocatable, 1.0);
}

// Visits the nodes whose bits are set, or all if that is quicker.
void ForAtLeast(uint64_t nodes, auto visit) {
  constexpr int kQuickerOneByOne = 16;
  if (std::popcount(nodes) <= kQuickerOneByOne) return NodeSet::ForEachBit(nodes, visit);
  for (size_t node = 0; node < NodeSet::kBlock; ++node) visit(node);
}

}  // namespace

void RoomBlock::Set(size_t node, const model::Resources& allocatable, const Usage& held) {
  cpu_.allocatable[node] = allocatable.cpu;
  cpu_.held[node] = held.cpu;
  cpu_.held_for_scoring[node] = held.scoring_cpu;
  memory_.allocatable[node] = allocatable.memory;
  memory_.held[node] = held.memory;
  memory_.held_for_scoring[node] = held.scoring_memory;
  share_[node] = allocatable.cpu > 0 && allocatable.memory > 0 ? 0.5 : 1;
  const uint64_t bit = NodeSet::Bit(node);
  with_free_slot_ = held.pods < allocatable.pods ? with_free_slot_ | bit : with_free_slot_ & ~bit;
}

EVENKEEL_VECTORIZED uint64_t RoomBlock::Fitting(uint64_t nodes, const model::Demand& demand) const {
  const double cpu = demand.requests.cpu;
  const double memory = demand.requests.memory;
  uint64_t lacking = 0;
  ForAtLeast(nodes, [&](size_t node) {
    lacking |= uint64_t{Lacks(cpu_.allocatable[node] - cpu_.held[node], cpu)} << node;
    lacking |= uint64_t{Lacks(memory_.allocatable[node] - memory_.held[node], memory)} << node;
  });
  return nodes & with_free_slot_ & ~lacking;
}

EVENKEEL_VECTORIZED void RoomBlock::Score(uint64_t nodes, const model::Demand& demand, bool most_allocated,
                                          Scores& scores) const {
  const double cpu = demand.requests.cpu;
  const double memory = demand.requests.memory;
  const double scoring_cpu = demand.incoming_cpu;
  const double scoring_memory = demand.incoming_memory;
  const double packing = most_allocated ? 1 : 0;
  const double balance_weight = cpu > 0 || memory > 0 ? 100 : 0;
  ForAtLeast(nodes, [&](size_t node) {
    const double allocation =
        AllocationScore(cpu_.held_for_scoring[node] + scoring_cpu, cpu_.allocatable[node], packing) +
        AllocationScore(memory_.held_for_scoring[node] + scoring_memory, memory_.allocatable[node], packing);
    const double gap = Fraction(cpu_.held[node] + cpu, cpu_.allocatable[node]) -
                       Fraction(memory_.held[node] + memory, memory_.allocatable[node]);
    const double deviation = std::abs(gap) * (1 - share_[node]);
    scores[node] = static_cast<int16_t>(static_cast<int32_t>(allocation * share_[node]) +
                                        static_cast<int32_t>((1 - deviation) * balance_weight));
  });
}

}  // namespace evenkeel::placement
