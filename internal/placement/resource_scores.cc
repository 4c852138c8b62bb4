#include "internal/placement/resource_scores.h"

#include <algorithm>
#include <cmath>

namespace evenkeel::placement {
namespace {

int64_t AllocationScore(int64_t requested, int64_t allocatable, bool most_allocated) {
  const int64_t used = std::min(requested, allocatable);
  return (most_allocated ? used : allocatable - used) * 100 / allocatable;
}

double Fraction(int64_t requested, int64_t allocatable) {
  return std::min(1.0, static_cast<double>(requested) / static_cast<double>(allocatable));
}

}  // namespace

ResourceScores::ResourceScores(const WhatIf& what_if, SchedulerConfig config)
    : what_if_(what_if), config_(std::move(config)), allocatable_(what_if.cluster().node_slots()) {
  for (const NodeIndex node : what_if.nodes().order()) allocatable_[node] = what_if.cluster().node(node)->allocatable;
}

bool ResourceScores::Fits(const model::Demand& demand, NodeIndex node) const {
  return what_if_.held(node).Shortfall(demand, allocatable_[node], config_.ignored_resources) == nullptr;
}

int16_t ResourceScores::Score(const model::Demand& demand, NodeIndex node) const {
  const Usage& held = what_if_.held(node);
  const model::Resources& room = allocatable_[node];

  // A resource that the node lacks is left out of both scores.
  const bool both = room.cpu > 0 && room.memory > 0;
  int64_t score = 0;
  if (room.cpu > 0) score += AllocationScore(held.scoring_cpu + demand.incoming_cpu, room.cpu, config_.most_allocated);
  if (room.memory > 0) {
    score += AllocationScore(held.scoring_memory + demand.incoming_memory, room.memory, config_.most_allocated);
  }
  if (both) score /= 2;

  if (demand.requests.cpu > 0 || demand.requests.memory > 0) {
    const double deviation = both ? std::abs(Fraction(held.cpu + demand.requests.cpu, room.cpu) -
                                             Fraction(held.memory + demand.requests.memory, room.memory)) /
                                        2
                                  : 0;
    score += static_cast<int64_t>((1 - deviation) * 100);
  }
  return static_cast<int16_t>(score);
}

const NodeSet& ResourceScores::Select(const model::Interned<model::Demand>& demand) {
  const NodeTable& nodes = what_if_.nodes();
  const size_t count = nodes.order().size();
  constexpr size_t kMostScores = size_t{4} << 20;
  if (tables_.size() * count > kMostScores && !tables_.contains(demand)) tables_.clear();

  const auto [entry, added] = tables_.try_emplace(demand);
  selected_ = &*entry;
  Table& table = entry->second;
  const auto update = [&, &wanted = *demand](NodeIndex node) {
    const bool fits = Fits(wanted, node);
    table.fits.Set(nodes.position(node), fits);
    table.unscored.Set(nodes.position(node), fits);
  };
  if (added) {
    table = {NodeSet(count), NodeSet(count), std::vector<int16_t>(NodeSet::Padded(count))};
    std::ranges::for_each(nodes.order(), update);
  } else {
    what_if_.journal().ForEachChangedSince(table.seen, update);
  }
  table.seen = what_if_.journal().version();
  return table.fits;
}

std::span<const int16_t> ResourceScores::Block(size_t block) {
  const model::Demand& demand = *selected_->first;
  Table& table = selected_->second;
  NodeSet::ForEachBit(table.unscored.TakeWord(block), [&](size_t bit) {
    const size_t position = block * NodeSet::kBlock + bit;
    table.scores[position] = Score(demand, what_if_.nodes().order()[position]);
  });
  return std::span(table.scores).subspan(block * NodeSet::kBlock, NodeSet::kBlock);
}

}  // namespace evenkeel::placement
