#include "controllers/balance_gate.h"

#include <algorithm>

#include "internal/eviction/move.h"

namespace evenkeel::controllers {
namespace {

bool IsCordoned(const model::Node* node) { return node != nullptr && node->unschedulable; }

// As kubectl drain sees it.
bool AwaitsDrain(const model::Pod* pod) { return !pod->finished() && !pod->BelongsToItsNode(); }

}  // namespace

void BalanceGate::Observe(const cache::Event& event, const model::Cluster& cluster, absl::Time now) {
  if (event.changes.Has(model::Change::kNodeTopology)) {
    // The first list counts too: we cannot know how long the nodes had been quiet before it.
    last_change_ = now;
    if (!IsCordoned(event.node)) {
      drains_.erase(model::Symbol(event.name));
    } else if (event.old_node != nullptr && !IsCordoned(event.old_node)) {
      drains_[event.node->name] = last_drain_ = now;
    }
  }
  if (event.pod != nullptr && event.old_pod != nullptr && eviction::WasEvicted(*event.pod) &&
      !eviction::WasEvicted(*event.old_pod) && IsCordoned(cluster.node(event.pod->node))) {
    drains_[event.pod->node_name] = last_drain_ = now;
  }
}

BalanceGate::State BalanceGate::Update(const framework::Policy& policy, const model::Cluster& cluster, absl::Time now) {
  Wait& wait = waits_[policy.name];
  State state;
  absl::Time clear_at = last_change_ > wait.rested_through ? last_change_ + policy.settle_time : absl::InfinitePast();
  for (const auto& [node, active_at] : drains_) {
    if (active_at <= wait.rested_through || active_at + policy.max_delay <= now) continue;
    const model::NodeIndex index = cluster.FindNode(node);
    if (index == model::kNoNode || std::ranges::none_of(cluster.PodsOn(index), AwaitsDrain)) continue;
    state.draining.push_back(node.str());
    clear_at = std::max(clear_at, active_at + policy.max_delay);
  }
  if (clear_at <= now) {
    wait.since.reset();
    return {.open = true};
  }
  if (!wait.since) wait.since = now;
  const absl::Time deadline = *wait.since + policy.max_delay;
  if (deadline <= now) return {.open = true, .forced = true, .until = clear_at};
  state.until = std::min(clear_at, deadline);
  return state;
}

void BalanceGate::Rest(const std::string& policy) {
  waits_[policy] = {.rested_through = std::max(last_change_, last_drain_)};
}

}  // namespace evenkeel::controllers
