#include "internal/eviction/history.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "api/status.pb.h"

namespace evenkeel::eviction {
namespace {

// In the order of Setback.
constexpr std::array<absl::string_view, 5> kSetbackNames = {"Returned", "Pending", "Failed", "Contested", "Refused"};

constexpr absl::Duration kLongestRefusal = absl::Hours(1);
constexpr absl::Duration kWatchReplacementsFor = absl::Hours(6);
// Once may be chance: a node is retired, or someone deletes a pod.
constexpr int kUndoingsToContest = 2;
constexpr int kRelapsesToContest = 3;
// Fewer may each have a cause of their own, and their own back-offs deal with that.
constexpr int kReturnsToDoubt = 3;
constexpr absl::Duration kLongestRestartWait = absl::Hours(1);
constexpr size_t kMaxSavedBackOffs = 1000;
constexpr size_t kMaxSavedBackOffBytes = 150'000;

}  // namespace

History::Record& History::RecordOf(const Move& move, absl::Time now) {
  Record& record = records_[move.workload.uid];
  if (record.workload.uid.empty() || record.forget_at <= now) {
    record = {.workload = move.workload, .forget_at = now + kMemory};
  }
  record.policy = move.policy;
  return record;
}

void History::Strike(Record& record, Setback setback, const std::string& message, absl::Time now) {
  // The moves of one wave fail together, and count as one.
  if (record.until > now && record.setback != Setback::kRefused) return;
  record.until = std::max(record.until, now + Doubled(kFirstBackOff, record.strikes++));
  record.forget_at = record.until + kMemory;
  record.setback = setback;
  record.message = message;
}

std::optional<std::string> History::Contest(Record& record, const Move& move, int replicas) const {
  const bool undone = std::exchange(record.undone, false);
  const bool relapsed = std::exchange(record.mended_at, std::nullopt) == node_changes_ && record.plugin == move.plugin;
  if (undone && ++record.undoings >= kUndoingsToContest) {
    return "something else, such as a consolidating autoscaler, keeps removing the pods that were moved";
  }
  if (!undone && relapsed && ++record.relapses >= kRelapsesToContest) {
    return "it needs the same moves again and again, though no node has changed";
  }
  // Enough to move every replica for three different reasons. After that, each further round costs a strike.
  const int allowance = 3 * (replicas + 1);
  if (record.evictions >= allowance) {
    record.evictions = allowance - replicas - 1;
    return "its pods have been moved several times over, and it still needs moves";
  }
  return std::nullopt;
}

bool History::Admit(const Move& move, int replicas, absl::Time now) {
  Record& record = RecordOf(move, now);
  if (const std::optional<std::string> why = Contest(record, move, replicas)) {
    Strike(record, Setback::kContested, *why, now);
  }
  record.plugin = move.plugin;
  return record.until <= now;
}

bool History::AdmitRestart(const Move& move, absl::Time pod_created, absl::Time now) {
  Record& record = RecordOf(move, now);
  if (record.restart_rounds > 0) {
    if (pod_created <= record.round_began) return true;
    const absl::Time next =
        record.round_began + std::min(Doubled(kFirstBackOff, record.restart_rounds - 1), kLongestRestartWait);
    if (now < next) {
      record.until = std::max(record.until, next);
      record.setback = Setback::kFailed;
      record.message = "restarting its pods has not helped";
      return false;
    }
  }
  ++record.restart_rounds;
  record.round_began = now;
  return true;
}

void History::Evicted(const Move& move, absl::Time now) {
  if (!move.mends && !records_.contains(move.workload.uid)) return;
  Record& record = RecordOf(move, now);
  record.refusals = 0;
  if (move.mends) ++record.evictions;
}

void History::Refused(const Move& move, absl::Duration first, const std::string& message, absl::Time now) {
  Record& record = RecordOf(move, now);
  if (record.until > now) return;
  record.until = now + std::min(Doubled(first, record.refusals++), kLongestRefusal);
  record.forget_at = std::max(record.forget_at, record.until + kLongestRefusal);
  record.setback = Setback::kRefused;
  record.message = message;
}

void History::Missed(const Move& move, Setback setback, const std::string& message, absl::Time now) {
  Record& record = RecordOf(move, now);
  const bool newly_returned = setback == Setback::kReturned && record.setback != Setback::kReturned;
  record.plugin = move.plugin;
  Strike(record, setback, message, now);
  // A workload that always returns says nothing new, and must not hold back the others.
  if (newly_returned && Doubts({move.policy, move.plugin})) landings_.Rest({move.policy, move.plugin}, now);
}

bool History::Doubts(const budget::PluginKey& plugin) const {
  return landings_.SchedulerMismatch(plugin.first) && std::ranges::count_if(records_, [&](const auto& entry) {
                                                        const Record& record = entry.second;
                                                        return record.setback == Setback::kReturned &&
                                                               record.policy == plugin.first &&
                                                               record.plugin == plugin.second;
                                                      }) >= kReturnsToDoubt;
}

void History::Landed(const Move& move, absl::Time now) {
  // A miss that was restored is among the restored verdicts.
  if (!move.mends || (move.restored && move.missed)) return;
  landings_.Add(move, now);
  if (move.landed_well == true) watched_[move.replacement_uid] = {move.workload.uid, now + kWatchReplacementsFor};
}

void History::Ended(const model::Uid& pod_uid, bool undone) {
  const auto watched = watched_.extract(pod_uid);
  if (watched.empty() || !undone) return;
  const auto record = records_.find(watched.mapped().workload_uid);
  if (record != records_.end()) record->second.undone = true;
}

void History::Surveyed(absl::FunctionRef<bool(const model::Uid&)> busy) {
  for (auto& [uid, record] : records_) {
    if (!record.mended_at && !busy(uid)) record.mended_at = node_changes_;
  }
}

void History::Pardon(const model::Uid& workload_uid, absl::Time now) {
  const auto found = records_.find(workload_uid);
  if (found != records_.end() && found->second.setback == Setback::kFailed) {
    found->second.until = std::min(found->second.until, now);
  }
}

void History::ForgetLandings(const std::string& policy) {
  landings_.Forget(policy);
  absl::erase_if(records_, [&](const auto& entry) {
    return entry.second.policy == policy && entry.second.setback == Setback::kReturned;
  });
}

void History::Expire(absl::Time now) {
  absl::erase_if(records_, [&](const auto& entry) { return entry.second.forget_at <= now; });
  absl::erase_if(watched_, [&](const auto& entry) { return entry.second.until <= now; });
  landings_.Expire([this](const budget::PluginKey& plugin) { return Doubts(plugin); }, now);
}

void History::FillLedger(budget::Ledger& ledger, absl::Time now) const {
  for (const auto& [uid, record] : records_) {
    if (record.until <= now) continue;
    const bool contested = record.setback == Setback::kContested;
    ledger.back_offs[uid] = {record.until, contested ? budget::Cause::kContested : budget::Cause::kBackOff,
                             absl::StrCat("left alone until ", FormatDeadline(record.until), ": ", record.message)};
  }
  landings_.FillLedger(ledger);
}

std::vector<std::string> History::Contested(const std::string& policy, absl::Time now) const {
  std::vector<std::string> names;
  for (const auto& [uid, record] : records_) {
    if (record.setback == Setback::kContested && record.until > now && record.policy == policy) {
      names.push_back(record.workload.ToString());
    }
  }
  std::ranges::sort(names);
  return names;
}

absl::Time History::NextChange(absl::Time now) const {
  absl::Time next = landings_.NextChange();
  for (const auto& [uid, record] : records_) {
    if (record.setback == Setback::kContested && record.until > now) next = std::min(next, record.until);
  }
  return next;
}

void History::Save(const std::string& policy, api::PolicyStatus& status) const {
  landings_.Save(policy, status);
  std::vector<const Record*> kept;
  for (const auto& [uid, record] : records_) {
    if ((record.strikes > 0 || record.refusals > 0) && record.policy == policy) kept.push_back(&record);
  }
  // If not all fit, the longest back-offs matter most.
  std::ranges::sort(kept, [](const Record* a, const Record* b) {
    return a->until != b->until ? a->until > b->until : a->workload.uid < b->workload.uid;
  });
  kept.resize(std::min(kept.size(), kMaxSavedBackOffs));
  size_t bytes = 0;
  for (const Record* record : kept) {
    api::Backoff& saved = *status.add_backoffs();
    saved.set_workload(record->workload.ToString());
    saved.set_uid(record->workload.uid.str());
    saved.set_misses(record->strikes);
    if (record->refusals > 0) saved.set_refusals(record->refusals);
    saved.set_until(FormatDeadline(record->until));
    saved.set_reason(std::string(kSetbackNames[static_cast<int>(record->setback)]));
    saved.set_cause(record->message);
    saved.set_plugin(record->plugin);
    if ((bytes += saved.ByteSizeLong()) > kMaxSavedBackOffBytes) break;
  }
}

void History::Restore(const std::string& policy, const api::PolicyStatus& status, absl::Time now) {
  landings_.Restore(policy, status, now);
  for (const api::Backoff& saved : status.backoffs()) {
    Record record{.workload = ParseWorkload(saved.workload(), saved.uid()), .policy = policy};
    record.strikes = std::clamp(saved.misses(), 0, kMaxDoublings);
    record.refusals = std::clamp(saved.refusals(), 0, kMaxDoublings);
    record.until = ParseStamp(saved.until());
    record.forget_at = record.until + kMemory;
    record.message = saved.cause();
    record.plugin = saved.plugin();
    const auto* const name = std::ranges::find(kSetbackNames, absl::string_view(saved.reason()));
    if (name != kSetbackNames.end()) record.setback = static_cast<Setback>(name - kSetbackNames.begin());
    if (record.forget_at <= now || records_[record.workload.uid].until > record.until) continue;
    if (record.setback == Setback::kContested) {
      record.undoings = kUndoingsToContest;
      record.relapses = kRelapsesToContest;
    }
    records_[record.workload.uid] = record;
  }
}

}  // namespace evenkeel::eviction
