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

int16_t ResourceScores::Score(const model::Demand& demand, NodeIndex node) const {
  const Usage& held = what_if_.held(node);
  const model::Resources& room = allocatable_[node];
  if (held.Shortfall(demand, room, config_.ignored_resources) != nullptr) return kNoRoom;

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

const std::vector<int16_t>& ResourceScores::For(const model::Interned<model::Demand>& demand) {
  const std::vector<NodeIndex>& order = what_if_.nodes().order();
  const std::vector<NodeIndex>& touched = what_if_.touched();
  constexpr size_t kMostScores = size_t{4} << 20;
  if (tables_.size() * order.size() > kMostScores && !tables_.contains(demand)) tables_.clear();

  Table& table = tables_[demand];
  // Trying a move touches the same few nodes over and over, so only a node's last touch counts.
  if (table.scores.empty() || touched.size() - table.touches_seen > order.size()) {
    const bool fresh = table.scores.empty();
    table.scores.resize(order.size());
    for (size_t position = 0; position < order.size(); ++position) {
      const NodeIndex node = order[position];
      if (fresh || what_if_.touches_through(node) > table.touches_seen) table.scores[position] = Score(*demand, node);
    }
  } else {
    for (size_t i = table.touches_seen; i < touched.size(); ++i) {
      const NodeIndex node = touched[i];
      if (what_if_.touches_through(node) == i + 1) table.scores[what_if_.nodes().position(node)] = Score(*demand, node);
    }
  }
  table.touches_seen = touched.size();
  return table.scores;
}

}  // namespace evenkeel::placement
