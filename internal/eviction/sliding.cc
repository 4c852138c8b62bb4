#include "internal/eviction/sliding.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "api/status.pb.h"
#include "internal/eviction/move.h"

namespace evenkeel::eviction {
namespace {

using budget::RecentEviction;

constexpr size_t kUnmergedRecent = 500;
constexpr int kMaxSavedRecent = 2000;
constexpr size_t kMaxSavedRecentBytes = 150'000;

std::vector<RecentEviction> MergeAlike(const std::vector<RecentEviction>& recent, const budget::Limits& limits) {
  std::map<std::tuple<std::string, model::Symbol, model::Symbol>, RecentEviction> alike;
  for (RecentEviction eviction : recent) {
    if (!limits.per_namespace) eviction.ns = {};
    const auto [entry, added] = alike.try_emplace({eviction.plugin, eviction.ns, eviction.node}, eviction);
    if (added) continue;
    entry->second.count += eviction.count;
    entry->second.time = eviction.time;
  }
  std::vector<RecentEviction> merged;
  merged.reserve(alike.size());
  for (auto& entry : alike) merged.push_back(std::move(entry.second));
  std::ranges::stable_sort(merged, {}, &RecentEviction::time);
  return merged;
}

}  // namespace

void SaveRecent(absl::Span<const RecentEviction> recent, const std::string& policy, const budget::Limits& limits,
                api::PolicyStatus& status) {
  std::vector<RecentEviction> own;
  std::ranges::copy_if(recent, std::back_inserter(own), [&](const auto& entry) { return entry.policy == policy; });
  if (own.size() > kUnmergedRecent) own = MergeAlike(own, limits);

  size_t bytes = 0;
  api::CountedEviction* rest = nullptr;
  for (auto eviction = own.rbegin(); eviction != own.rend(); ++eviction) {
    if (rest != nullptr) {
      rest->set_count(rest->count() + eviction->count);
      continue;
    }
    api::CountedEviction& saved = *status.add_recent_evictions();
    saved.set_time(FormatDeadline(eviction->time));
    saved.set_count(eviction->count);
    if (status.recent_evictions_size() == kMaxSavedRecent || bytes > kMaxSavedRecentBytes) {
      rest = &saved;
      continue;
    }
    saved.set_plugin(eviction->plugin);
    saved.set_namespace_(eviction->ns.str());
    saved.set_node(eviction->node.str());
    bytes += saved.ByteSizeLong();
  }
}

void RestoreRecent(const std::string& policy, const api::PolicyStatus& status, std::vector<RecentEviction>& recent) {
  for (const api::CountedEviction& saved : status.recent_evictions()) {
    recent.push_back({ParseStamp(saved.time()), policy, saved.plugin(), model::Symbol(saved.namespace_()),
                      model::Symbol(saved.node()), std::max(saved.count(), 1)});
  }
  std::ranges::stable_sort(recent, {}, &RecentEviction::time);
}

}  // namespace evenkeel::eviction
