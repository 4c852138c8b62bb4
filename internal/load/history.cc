#include "internal/load/history.h"

#include <algorithm>

namespace evenkeel::load {

void History::Add(const absl::flat_hash_map<model::Symbol, Reading>& readings) {
  absl::erase_if(readings_, [&](const auto& entry) { return !readings.contains(entry.first); });
  absl::Time newest = absl::InfinitePast();
  for (const auto& [node, reading] : readings) {
    newest = std::max(newest, reading.measured_at);
    const auto forgotten = forgotten_.find(node);
    if (forgotten != forgotten_.end() && reading.measured_at <= forgotten->second) continue;
    auto& kept = readings_[node];
    if (!kept.empty() && kept.back().measured_at == reading.measured_at) continue;
    if (kept.size() == kSamples) kept.erase(kept.begin());
    kept.push_back(reading);
  }
  // By now, whatever was measured before these times is stale anyway.
  absl::erase_if(forgotten_, [&](const auto& entry) { return entry.second < newest - 2 * kMaxAge; });
}

void History::Forget(const model::Symbol& node, absl::Time now) {
  readings_.erase(node);
  forgotten_[node] = now;
}

absl::flat_hash_map<model::Symbol, framework::LoadRange> History::Ranges() const {
  absl::flat_hash_map<model::Symbol, framework::LoadRange> ranges;
  for (const auto& [node, kept] : readings_) {
    if (kept.size() < kSamples) continue;
    framework::Load low = kept.front().load;
    framework::Load high = low;
    for (const Reading& reading : kept) {
      const framework::Load& load = reading.load;
      low = {std::min(low.cpu, load.cpu), std::min(low.memory, load.memory), std::min(low.share, load.share)};
      high = {std::max(high.cpu, load.cpu), std::max(high.memory, load.memory), std::max(high.share, load.share)};
    }
    ranges[node] = {low, high};
  }
  return ranges;
}

}  // namespace evenkeel::load
