#include "internal/placement/resource_scores.h"

#include <algorithm>
#include <utility>

namespace evenkeel::placement {

ResourceScores::ResourceScores(const WhatIf& what_if, SchedulerConfig config)
    : what_if_(what_if), config_(std::move(config)), changed_(what_if.nodes().order().size()) {}

void ResourceScores::CopyRoom(NodeIndex node) {
  const uint32_t position = what_if_.nodes().position(node);
  rooms_[position / NodeSet::kBlock].Set(position % NodeSet::kBlock, allocatable_[node], what_if_.held(node));
}

void ResourceScores::CatchUpRooms() {
  if (rooms_.empty()) {
    rooms_.resize(changed_.words().size());
    allocatable_.resize(what_if_.cluster().node_slots());
    for (const NodeIndex node : what_if_.nodes().order()) {
      allocatable_[node] = what_if_.cluster().node(node)->allocatable;
      CopyRoom(node);
    }
  } else {
    what_if_.journal().ForEachChangedSince(rooms_seen_, [this](NodeIndex node) { CopyRoom(node); });
  }
  rooms_seen_ = what_if_.journal().version();
}

uint64_t ResourceScores::Fitting(size_t block, uint64_t nodes, const model::Demand& demand) const {
  uint64_t fitting = rooms_[block].Fitting(nodes, demand);
  if (demand.requests.others.empty()) return fitting;
  NodeSet::ForEachBit(fitting, [&](size_t bit) {
    const NodeIndex node = what_if_.nodes().order()[block * NodeSet::kBlock + bit];
    if (what_if_.held(node).Shortfall(demand, allocatable_[node], config_.ignored_resources) != nullptr) {
      fitting &= ~NodeSet::Bit(bit);
    }
  });
  return fitting;
}

std::optional<int16_t> ResourceScores::Score(const model::Demand& demand, NodeIndex node) {
  CatchUpRooms();
  const uint32_t position = what_if_.nodes().position(node);
  const size_t block = position / NodeSet::kBlock;
  if (Fitting(block, NodeSet::Bit(position), demand) == 0) return std::nullopt;
  RoomBlock::Scores scores;
  rooms_[block].Score(NodeSet::Bit(position), demand, config_.most_allocated, scores);
  return scores[position % NodeSet::kBlock];
}

// Most demands are common, and their tables are worth keeping. Those that an autoscaler has set are seldom met twice.
void ResourceScores::MakeRoomForTable() {
  constexpr size_t kMostScores = size_t{3} << 19;
  const size_t most_tables = kMostScores / (NodeSet::kBlock * std::max<size_t>(rooms_.size(), 1));
  if (tables_.size() < most_tables) return;
  absl::erase_if(tables_, [](const auto& entry) { return !entry.second.reused; });
  for (auto& entry : tables_) entry.second.reused = false;
}

const NodeSet& ResourceScores::Select(const model::Interned<model::Demand>& demand) {
  CatchUpRooms();
  const NodeTable& nodes = what_if_.nodes();
  const Journal& journal = what_if_.journal();
  const size_t count = nodes.order().size();
  const bool same = selected_ != nullptr && selected_->first == demand;
  if (!same && !tables_.contains(demand)) MakeRoomForTable();

  const auto [entry, added] = tables_.try_emplace(demand);
  Table& table = entry->second;
  selected_ = &*entry;
  table.reused |= !added && !same;
  if (added) table = {NodeSet(count), NodeSet(count), std::vector<RoomBlock::Scores>(rooms_.size())};
  // After many moves, it is quicker to start afresh than to find out which nodes they touched.
  const bool afresh = added || journal.DistanceFrom(table.seen) > count / 2;
  if (!afresh)
    journal.ForEachChangedSince(table.seen, [&](NodeIndex node) { changed_.Set(nodes.position(node), true); });
  table.seen = journal.version();

  for (size_t block = 0; block < rooms_.size(); ++block) {
    const uint64_t changed = afresh ? ~uint64_t{0} : changed_.TakeWord(block);
    if (changed == 0) continue;
    const uint64_t fitting = Fitting(block, changed, *demand);
    table.fits.SetInBlock(block, changed, fitting);
    table.unscored.SetInBlock(block, changed, fitting);
  }
  return table.fits;
}

std::span<const int16_t> ResourceScores::Block(size_t block) {
  Table& table = selected_->second;
  if (const uint64_t unscored = table.unscored.TakeWord(block); unscored != 0) {
    rooms_[block].Score(unscored, *selected_->first, config_.most_allocated, table.scores[block]);
  }
  return table.scores[block];
}

}  // namespace evenkeel::placement
