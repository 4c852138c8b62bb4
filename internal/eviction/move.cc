#include "internal/eviction/move.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "api/status.pb.h"

namespace evenkeel::eviction {
namespace {

// In the order of Goal.
constexpr std::array<absl::string_view, 4> kGoalNames = {"", "AnyNode", "Pending", "Nothing"};

}  // namespace

absl::string_view OutcomeName(Outcome outcome) {
  constexpr std::array<absl::string_view, 5> kNames = {"Moved", "Returned", "Pending", "Removed", "Failed"};
  return kNames[static_cast<int>(outcome)];
}

std::string Move::VictimKey() const { return absl::StrCat(workload.ns.str(), "/", victim_name); }

const model::Pod* FindPod(const model::Cluster& cluster, const model::Symbol& ns, absl::string_view name,
                          const model::Uid& uid) {
  const model::Pod* pod = cluster.FindPod(ns, name);
  return pod != nullptr && pod->uid == uid ? pod : nullptr;
}

bool WasEvicted(const model::Pod& pod) {
  return pod.terminating && std::ranges::any_of(pod.state->conditions, [](const model::Condition& condition) {
           return condition.reason == "EvictionByEvictionAPI";
         });
}

std::string FormatStamp(absl::Time time) { return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone()); }

std::string FormatDeadline(absl::Time time) { return FormatStamp(time + absl::Seconds(1) - absl::Nanoseconds(1)); }

absl::Time ParseStamp(absl::string_view stamp) {
  absl::Time time;
  return absl::ParseTime(absl::RFC3339_full, stamp, &time, nullptr) ? time : absl::InfinitePast();
}

model::Workload ParseWorkload(absl::string_view text, absl::string_view uid) {
  std::vector<absl::string_view> parts = absl::StrSplit(text, absl::MaxSplits('/', 2));
  parts.resize(3);
  return {model::Symbol(parts[0]), model::Symbol(parts[1]), model::Symbol(parts[2]), model::Uid(uid)};
}

api::OpenMove SaveMove(const Move& move) {
  api::OpenMove saved;
  saved.set_pod(move.VictimKey());
  saved.set_uid(move.victim_uid.str());
  saved.set_workload(move.workload.ToString());
  saved.set_workload_uid(move.workload.uid.str());
  if (move.owner_uid != move.workload.uid) saved.set_owner_uid(move.owner_uid.str());
  saved.set_profile(move.profile);
  saved.set_plugin(move.plugin);
  saved.set_entry(move.entry);
  saved.set_expect(std::string(kGoalNames[static_cast<int>(move.goal)]));
  saved.set_from(move.from.str());
  saved.set_to(move.to.str());
  saved.set_time(FormatStamp(move.time));
  saved.set_replacement(move.replacement_name);
  if (move.step == Move::Step::kEvicted) saved.set_evicted(true);
  if (move.missed) saved.set_missed(true);
  return saved;
}

Move RestoreMove(const api::OpenMove& saved, const std::string& policy) {
  Move move{.policy = policy, .profile = saved.profile(), .plugin = saved.plugin(), .entry = saved.entry()};
  const auto* const goal = std::ranges::find(kGoalNames, absl::string_view(saved.expect()));
  if (goal != kGoalNames.end()) move.goal = static_cast<Goal>(goal - kGoalNames.begin());
  move.mends = move.goal == Goal::kBetterNode || move.goal == Goal::kPending;
  move.time = ParseStamp(saved.time());
  move.workload = ParseWorkload(saved.workload(), saved.workload_uid());
  // A workload that is not the direct owner was found through a controller.
  move.has_controller = !saved.owner_uid().empty();
  move.owner_uid = move.has_controller ? model::Uid(saved.owner_uid()) : move.workload.uid;
  move.victim_name = saved.pod().substr(saved.pod().find('/') + 1);
  move.victim_uid = model::Uid(saved.uid());
  move.from = model::Symbol(saved.from());
  move.to = model::Symbol(saved.to());
  if (!move.to.empty()) move.landings = {move.to};
  move.step = saved.evicted() ? Move::Step::kEvicted : Move::Step::kSent;
  move.restored = true;
  move.replacement_name = saved.replacement();
  move.missed = saved.missed();
  return move;
}

}  // namespace evenkeel::eviction
