#include "internal/eviction/landings.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "api/status.pb.h"
#include "internal/eviction/back_off.h"

namespace evenkeel::eviction {
namespace {

// About eight hours, so that the misses that keep a plugin in doubt are never forgotten between two tries.
constexpr int kMaxRestDoublings = 8;
constexpr int kMaxSavedRests = 32;
// From one wave to the next, unless the first is stuck.
constexpr absl::Duration kRememberReceiversFor = absl::Minutes(15);
constexpr size_t kVerdictsKept = 20;

}  // namespace

void Landings::AddVerdict(const std::string& policy, bool good, absl::Time now) {
  std::deque<Verdict>& verdicts = verdicts_[policy];
  verdicts.push_back({now, good});
  if (verdicts.size() > kVerdictsKept) verdicts.pop_front();
}

void Landings::Add(const Move& move, absl::Time now) {
  const bool good = move.landed_well == true;
  AddVerdict(move.policy, good, now);
  if (good) receivers_[{move.policy, move.plugin}][move.landed] = now + kRememberReceiversFor;
}

void Landings::Rest(const budget::PluginKey& plugin, absl::Time now) {
  PluginRest& rest = rests_[plugin];
  if (rest.until <= now) rest.until = now + Doubled(kFirstBackOff, std::min(rest.count++, kMaxRestDoublings));
}

bool Landings::Rests(const Move& move, absl::Time now) const {
  const auto rest = rests_.find({move.policy, move.plugin});
  return rest != rests_.end() && rest->second.until > now;
}

bool Landings::SchedulerMismatch(const std::string& policy) const {
  const auto found = verdicts_.find(policy);
  if (found == verdicts_.end()) return false;
  const size_t bad = std::ranges::count(found->second, false, &Verdict::good);
  return bad >= 2 && 2 * bad >= found->second.size();
}

void Landings::Expire(absl::FunctionRef<bool(const budget::PluginKey&)> doubted, absl::Time now) {
  for (auto& entry : verdicts_) {
    std::erase_if(entry.second, [&](const Verdict& verdict) { return verdict.time + kMemory <= now; });
  }
  std::erase_if(verdicts_, [](const auto& entry) { return entry.second.empty(); });
  std::erase_if(rests_, [&](const auto& entry) { return !doubted(entry.first); });
  for (auto& entry : receivers_) absl::erase_if(entry.second, [&](const auto& node) { return node.second <= now; });
  std::erase_if(receivers_, [](const auto& entry) { return entry.second.empty(); });
}

void Landings::FillLedger(budget::Ledger& ledger) const {
  for (const auto& [plugin, rest] : rests_) {
    ledger.doubted_plugins[plugin].rest = {
        rest.until, budget::Cause::kBackOff,
        absl::StrCat("the plugin rests until ", FormatDeadline(rest.until),
                     ": its replacements keep landing no better (see the policy's SchedulerMismatch)")};
  }
  for (const auto& [plugin, nodes] : receivers_) {
    for (const auto& node : nodes) ledger.receivers[plugin].push_back(node.first);
  }
}

absl::Time Landings::NextChange() const {
  absl::Time next = absl::InfiniteFuture();
  for (const auto& [policy, verdicts] : verdicts_) {
    if (SchedulerMismatch(policy)) next = std::min(next, verdicts.front().time + kMemory);
  }
  return next;
}

void Landings::Save(const std::string& policy, api::PolicyStatus& status) const {
  if (const auto verdicts = verdicts_.find(policy); verdicts != verdicts_.end()) {
    api::Landings& landings = *status.mutable_landings();
    landings.set_better(std::ranges::count(verdicts->second, true, &Verdict::good));
    landings.set_no_better(std::ranges::count(verdicts->second, false, &Verdict::good));
    landings.set_time(FormatDeadline(verdicts->second.back().time));
  }
  for (const auto& [plugin, rest] : rests_) {
    if (plugin.first != policy || status.rests_size() == kMaxSavedRests) continue;
    api::Rest& saved = *status.add_rests();
    saved.set_plugin(plugin.second);
    saved.set_rests(rest.count);
    saved.set_until(FormatDeadline(rest.until));
  }
}

void Landings::Restore(const std::string& policy, const api::PolicyStatus& status, absl::Time now) {
  const api::Landings& landings = status.landings();
  for (const bool good : {false, true}) {
    const int count = std::clamp<int>(good ? landings.better() : landings.no_better(), 0, kVerdictsKept);
    for (int i = 0; i < count; ++i) AddVerdict(policy, good, std::min(ParseStamp(landings.time()), now));
  }
  for (const api::Rest& saved : status.rests()) {
    rests_[{policy, saved.plugin()}] = {std::clamp(saved.rests(), 0, kMaxDoublings), ParseStamp(saved.until())};
  }
}

}  // namespace evenkeel::eviction
