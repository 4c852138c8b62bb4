#include "internal/eviction/tracker.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "api/policy.pb.h"
#include "internal/eviction/sliding.h"

namespace evenkeel::eviction {
namespace {

// A landing beyond these is judged afresh. Keeping thousands for each move would cost more than the judging.
constexpr size_t kMaxLandingsKept = 512;

Goal GoalOf(const framework::Move& planned) {
  switch (planned.expectation) {
    case framework::Expectation::kLands:
      return planned.stage->traits.kind == framework::PluginKind::kRestart ? Goal::kAnyNode : Goal::kBetterNode;
    case framework::Expectation::kPending:
      return Goal::kPending;
    default:
      return Goal::kNothing;
  }
}

Move Describe(const model::Cluster& cluster, const framework::Move& planned, absl::Time now) {
  const model::Pod& pod = *planned.pod;
  const size_t landings = std::min(planned.landings.size(), kMaxLandingsKept);
  return {.policy = planned.profile->policy->name,
          .profile = planned.profile->name,
          .plugin = planned.stage->name,
          .entry = planned.stage->entry,
          .mends = planned.stage->traits.kind != framework::PluginKind::kRestart,
          .reason = planned.reason,
          .goal = GoalOf(planned),
          .time = now,
          .workload = planned.workload,
          .owner_uid = pod.owner->uid,
          .has_controller = model::ControllerOf(cluster, pod) != nullptr,
          .victim_name = pod.name.str(),
          .victim_uid = pod.uid,
          .victim_was_ready = pod.ready,
          .from = planned.from,
          .to = planned.predicted(),
          .landings = {planned.landings.begin(), planned.landings.begin() + landings}};
}

int CountPods(const model::Cluster& cluster, const model::Pod& pod) {
  size_t count = 0;
  for (const model::Replicas* member : model::MembersOf(cluster, pod)) count += member->pods.size();
  return count;
}

budget::RecentEviction AsRecent(const Move& move, absl::Time time) {
  return {time, move.policy, move.plugin, move.workload.ns, move.from};
}

bool AwaitsJudgement(const Move& move) { return !move.landed.empty() && !move.landed_well; }

}  // namespace

void Tracker::SetLimits(std::map<std::string, budget::Limits> limits) {
  limits_ = std::move(limits);
  stale_ = true;
  ++revision_;
}

const budget::Limits& Tracker::LimitsOf(const std::string& policy) const {
  static const budget::Limits kDefaults;
  const auto found = limits_.find(policy);
  return found == limits_.end() ? kDefaults : found->second;
}

void Tracker::DisownMovesOf(const std::string& profile) {
  for (auto& [uid, move] : moves_) {
    if (move.profile == profile) move.profile.clear();
  }
  ++revision_;
}

void Tracker::Progressed() {
  progress_ = true;
  ++revision_;
}

const Move* Tracker::Find(const model::Uid& uid) const {
  const auto found = moves_.find(uid);
  return found == moves_.end() ? nullptr : &found->second;
}

const Move* Tracker::Insert(Move move) {
  // The replacement's name, which comes later, is as long as the victim's.
  const size_t bytes = SaveMove(move).ByteSizeLong() + (move.replacement_name.empty() ? move.victim_name.size() : 0);
  all_saved_bytes_ += saved_bytes_[move.victim_uid] = bytes;
  ++owners_[move.owner_uid].moves;
  ++revision_;
  const model::Uid uid = move.victim_uid;
  return &moves_.emplace(uid, std::move(move)).first->second;
}

const Move* Tracker::Open(const framework::Move& planned, absl::Time now) {
  if (moves_.contains(planned.pod->uid) || moves_.size() >= kMaxOpenMoves || all_saved_bytes_ >= kMaxOpenMoveBytes) {
    return nullptr;
  }
  Move move = Describe(cluster_, planned, now);
  const bool blind_restart = planned.expectation == framework::Expectation::kAnyFate;
  if ((move.mends && !history_.Admit(move, CountPods(cluster_, *planned.pod), now)) ||
      (blind_restart && !history_.AdmitRestart(move, planned.pod->created.time(), now))) {
    Progressed();
    return nullptr;
  }
  return Insert(std::move(move));
}

void Tracker::MarkSent(const model::Uid& uid) { moves_.at(uid).step = Move::Step::kSent; }

void Tracker::Confirm(const model::Uid& uid, absl::Time now) {
  Move& move = moves_.at(uid);
  move.step = Move::Step::kEvicted;
  recent_.push_back(AsRecent(move, now));
  history_.Evicted(move, now);
  stale_ = true;
  ++revision_;
  listener_.on_evicted(move);
}

void Tracker::Withdraw(const model::Uid& uid) {
  const auto move = moves_.find(uid);
  if (--owners_.at(move->second.owner_uid).moves == 0) owners_.erase(move->second.owner_uid);
  all_saved_bytes_ -= saved_bytes_.extract(uid).mapped();
  moves_.erase(move);
  Progressed();
}

void Tracker::Refuse(const model::Uid& uid, absl::Duration first_delay, const std::string& message, absl::Time now) {
  history_.Refused(moves_.at(uid), first_delay, message, now);
  Withdraw(uid);
}

void Tracker::OnPod(const model::Pod* old_pod, const model::Pod* pod) {
  const bool same = old_pod != nullptr && pod != nullptr && old_pod->uid == pod->uid;
  if (old_pod != nullptr && old_pod->live() && (!same || pod->terminating)) {
    const model::Node* node = cluster_.node(cluster_.FindNode(old_pod->node_name));
    const bool outage = node != nullptr && node->down();
    history_.Ended(old_pod->uid, !moves_.contains(old_pod->uid) && !outage && !WantsNoMore(old_pod->owner->uid));
  }
  for (const model::Pod* version : {old_pod, pod}) {
    if (version == nullptr) continue;
    const bool owned = !version->owner.empty() && owners_.contains(version->owner->uid);
    if (owned && version == pod && !same) owners_[pod->owner->uid].newcomers.push_back({pod->name.str(), pod->uid});
    stale_ |=
        owned || moves_.contains(version->uid) || stragglers_.Has(version->uid) || stragglers_.Has(version->owner->uid);
  }
}

void Tracker::Advance(absl::Time now) {
  if (!std::exchange(stale_, false) && now < wake_at_) return;
  wake_at_ = absl::InfiniteFuture();
  for (auto next = moves_.begin(); next != moves_.end();) {
    Move& move = (next++)->second;
    if (move.step != Move::Step::kEvicted) continue;
    if (const std::optional<Ending> ending = Follow(move, now)) {
      listener_.on_closed(move, ending->outcome, ending->detail);
      Withdraw(model::Uid(move.victim_uid));
    }
  }
  const size_t stragglers = stragglers_.size();
  for (const model::Uid& workload : stragglers_.Refresh(cluster_)) history_.Pardon(workload, now);
  if (stragglers_.size() != stragglers) Progressed();
}

void Tracker::Judge(absl::FunctionRef<std::vector<bool>(absl::Span<const framework::Landing>)> judge, absl::Time now) {
  std::vector<Move*> judged;
  std::vector<framework::Landing> landings;
  for (auto& [uid, move] : moves_) {
    if (!AwaitsJudgement(move)) continue;
    const model::Pod* pod = FindPod(cluster_, move.workload.ns, move.replacement_name, move.replacement_uid);
    if (pod == nullptr) continue;
    judged.push_back(&move);
    landings.push_back({move.profile, move.entry, move.from, pod});
  }
  if (landings.empty()) return;
  const std::vector<bool> verdicts = judge(landings);
  for (size_t i = 0; i < judged.size(); ++i) Decide(*judged[i], verdicts[i], now);
  stale_ = true;
}

void Tracker::Survey(const framework::Plan& plan) {
  absl::flat_hash_set<model::Uid> busy;
  for (const framework::Move& move : plan.moves) {
    if (move.profile->mode == framework::Mode::kEnforce) busy.insert(move.workload.uid);
  }
  for (const framework::Blocked& blocked : plan.blocked) {
    if (blocked.profile->mode == framework::Mode::kEnforce) busy.insert(blocked.workload.uid);
  }
  for (const auto& [uid, move] : moves_) busy.insert(move.workload.uid);
  history_.Surveyed([&](const model::Uid& uid) { return busy.contains(uid); });
}

budget::Ledger Tracker::MakeLedger(absl::Time now) {
  std::erase_if(recent_, [&](const auto& entry) { return entry.time + LimitsOf(entry.policy).period <= now; });
  history_.Expire(now);
  budget::Ledger ledger{.recent_evictions = recent_, .left_pending = stragglers_.left_pending()};
  history_.FillLedger(ledger, now);
  for (const auto& [uid, move] : moves_) {
    ledger.open_moves.push_back({.ns = move.workload.ns,
                                 .workload_uid = move.workload.uid,
                                 .owner_uid = move.owner_uid,
                                 .victim_name = move.victim_name,
                                 .victim_uid = uid,
                                 .predicted_node = move.to,
                                 .replacement_name = move.replacement_uid.empty() ? "" : move.replacement_name,
                                 .expects_replacement = move.goal != Goal::kNothing,
                                 .expects_pending = move.goal == Goal::kPending});
    if (move.step != Move::Step::kEvicted) ledger.recent_evictions.push_back(AsRecent(move, now));
    const budget::PluginKey own{move.policy, move.plugin};
    if (move.landed.empty() && !move.to.empty()) ledger.receivers[own].push_back(move.to);
    for (auto& [plugin, doubt] : ledger.doubted_plugins) doubt.other_open_moves += plugin != own ? 1 : 0;
  }
  return ledger;
}

void Tracker::Save(const std::string& policy, bool sliding, api::PolicyStatus& status) const {
  for (const auto& [uid, move] : moves_) {
    if (move.policy == policy) *status.add_open_moves() = SaveMove(move);
  }
  history_.Save(policy, status);
  stragglers_.Save(policy, status);
  if (sliding) SaveRecent(recent_, policy, LimitsOf(policy), status);
}

void Tracker::Restore(const std::string& policy, const api::PolicyStatus& status, absl::Time now) {
  for (const api::OpenMove& saved : status.open_moves()) {
    if (saved.uid().empty() || moves_.contains(model::Uid(saved.uid()))) continue;
    Move move = RestoreMove(saved, policy);
    move.time = std::min(move.time, now);  // The last leader's clock may have been ahead.
    Insert(std::move(move));
  }
  history_.Restore(policy, status, now);
  stragglers_.Restore(policy, status);
  RestoreRecent(policy, status, recent_);
  stale_ = true;
}

budget::Ledger ReadLedger(const model::Cluster& cluster, absl::Span<const api::DeschedulingPolicy> policies,
                          absl::Time now) {
  Tracker tracker(cluster, {});
  std::map<std::string, budget::Limits> limits;
  for (const api::DeschedulingPolicy& resource : policies) {
    const std::string& name = resource.metadata().name();
    if (const auto policy = framework::CompilePolicy(resource); policy.ok()) limits[name] = (*policy)->limits;
    tracker.Restore(name, resource.status(), now);
  }
  tracker.SetLimits(std::move(limits));
  tracker.Advance(now);
  return tracker.MakeLedger(now);
}

}  // namespace evenkeel::eviction
