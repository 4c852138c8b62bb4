#include "controllers/profile_report.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "controllers/wording.h"

namespace evenkeel::controllers {
namespace {

// How often a routine pass that changes nothing else is worth a write.
constexpr absl::Duration kIdlePassInterval = absl::Minutes(1);

void CountOutcome(api::Totals& totals, eviction::Outcome outcome) {
  switch (outcome) {
    case eviction::Outcome::kMoved:
      return totals.set_moved(totals.moved() + 1);
    case eviction::Outcome::kReturned:
      return totals.set_returned(totals.returned() + 1);
    case eviction::Outcome::kPending:
      return totals.set_pending(totals.pending() + 1);
    case eviction::Outcome::kRemoved:
      return totals.set_removed(totals.removed() + 1);
    case eviction::Outcome::kFailed:
      return totals.set_failed(totals.failed() + 1);
  }
}

}  // namespace

void ProfileReport::ListMoves(const framework::Plan& plan, const framework::Profile& profile) {
  for (const framework::Move& move : plan.moves) {
    if (move.profile != &profile) continue;
    if (status_.plan_size() == kMaxPlanned) return;
    api::PlannedMove& shown = *status_.add_plan();
    shown.set_pod(absl::StrCat(move.pod->Key(), move.second_move ? " (its replacement)" : ""));
    shown.set_workload(Brief(move.workload.ToString()));
    shown.set_plugin(move.stage->name);
    shown.set_reason(Brief(move.reason));
    shown.set_from(move.from.str());
    shown.set_predicted(move.to.str());
    shown.set_wave(move.wave);
  }
}

void ProfileReport::ListBlocked(const framework::Plan& plan, const framework::Profile& profile) {
  std::vector<const framework::Blocked*> own;
  for (const framework::Blocked& blocked : plan.blocked) {
    if (blocked.profile != &profile) continue;
    own.push_back(&blocked);
    blocked_pods_[blocked.cause] += blocked.pods;
    if (blocked.cause == budget::Cause::kOutage && outage_.empty()) {
      outage_ = absl::StrCat(blocked.workload.ToString(), ": ", blocked.message);
    }
  }
  std::ranges::stable_sort(own, std::greater(), &framework::Blocked::pods);
  own.resize(std::min<size_t>(own.size(), kMaxBlocked));
  for (const framework::Blocked* blocked : own) {
    api::Blocked& shown = *status_.add_blocked();
    shown.set_workload(Brief(blocked->workload.ToString()));
    shown.set_plugin(blocked->stage->name);
    shown.set_reason(std::string(budget::CauseName(blocked->cause)));
    shown.set_cause(Brief(blocked->message));
    shown.set_pods(blocked->pods);
  }
}

void ProfileReport::DropPlan() {
  status_.clear_plan();
  status_.clear_blocked();
  blocked_pods_.clear();
  outage_.clear();
  planned_ = 0;
  current_ = false;
}

void ProfileReport::NotePass(const framework::Plan& plan, const framework::ProfileResult& result,
                             const Trigger& trigger, bool moving, absl::Time now) {
  const std::string before = status_.SerializeAsString();
  // The waves of one recovery all show the change that began it.
  const bool continues = !trigger.major && (moving || working_);
  working_ = moving || result.planned > 0;
  DropPlan();
  ListMoves(plan, *result.profile);
  ListBlocked(plan, *result.profile);
  current_ = true;
  planned_ = result.planned;

  api::Pass& pass = *status_.mutable_last_pass();
  pass.set_planned(result.planned);
  pass.set_blocked(result.blocked_pods);
  if (!trigger.major && now < shown_at_ + kIdlePassInterval && status_.SerializeAsString() == before) return;
  shown_at_ = now;
  pass.set_time(eviction::FormatStamp(now));
  if (continues) return;
  pass.set_trigger(Brief(trigger.text));
  pass.set_evicted(0);
  unanswered_since_ = planned_ > 0 ? std::optional(trigger.since) : std::nullopt;
}

std::optional<absl::Duration> ProfileReport::NoteEvicted(const eviction::Move& move, absl::Time now) {
  status_.mutable_totals()->set_evicted(status_.totals().evicted() + 1);
  status_.mutable_last_pass()->set_evicted(status_.last_pass().evicted() + 1);

  auto& recent = *status_.mutable_recent_evictions();
  const std::string key = move.VictimKey();
  // The last leader may have listed it before it could put it on record.
  const bool listed = move.restored && std::any_of(recent.begin(), recent.end(), [&](const api::Eviction& shown) {
                        return shown.pod() == key && shown.outcome().empty();
                      });
  if (!listed) {
    if (recent.size() >= kMaxRecent) recent.DeleteSubrange(0, recent.size() - kMaxRecent + 1);
    api::Eviction& shown = *recent.Add();
    shown.set_pod(key);
    shown.set_workload(Brief(move.workload.ToString()));
    shown.set_plugin(move.plugin);
    shown.set_reason(Brief(move.reason));
    shown.set_from(move.from.str());
    shown.set_predicted(move.to.str());
    shown.set_time(eviction::FormatStamp(now));
  }
  const std::optional<absl::Time> since = std::exchange(unanswered_since_, std::nullopt);
  return since ? std::optional(now - *since) : std::nullopt;
}

void ProfileReport::NoteClosed(const eviction::Move& move, eviction::Outcome outcome) {
  CountOutcome(*status_.mutable_totals(), outcome);
  const std::string key = move.VictimKey();
  for (api::Eviction& shown : *status_.mutable_recent_evictions()) {
    if (shown.pod() != key || !shown.outcome().empty()) continue;
    shown.set_landed(move.landed.str());
    shown.set_outcome(std::string(eviction::OutcomeName(outcome)));
    return;
  }
}

Finding ProfileReport::Convergence(const Standing& standing, int open_moves) const {
  if (!standing.plans && standing.ready.holds != true) return {std::nullopt, "NotReady", standing.ready.message};
  if (!standing.plans) return {std::nullopt, standing.hold->reason, standing.hold->message};
  const std::string planned = absl::StrCat(Count(planned_, "move"), " planned");
  if (planned_ > 0 && standing.hold) {
    return {false, standing.hold->reason, absl::StrCat(planned, ", but ", standing.hold->message)};
  }
  if (standing.wait) return {std::nullopt, standing.wait->reason, standing.wait->message};
  if (planned_ > 0 || open_moves > 0) return {false, "Moving", absl::StrCat(planned, ", ", open_moves, " open")};
  if (!current_) return {std::nullopt, "Planning", "a pass is due"};
  if (const int blocked = status_.last_pass().blocked(); blocked > 0) {
    return {false, "Blocked", absl::StrCat(Count(blocked, "pod"), " should move and cannot; see status.blocked")};
  }
  return {true, "Converged", "nothing is left to move"};
}

}  // namespace evenkeel::controllers
