#include "controllers/leader.h"

#include <algorithm>
#include <ctime>
#include <set>

#include "controllers/wording.h"
#include "internal/cache/load.h"
#include "internal/telemetry/log.h"

namespace evenkeel::controllers {
namespace {

using Pace = Triggers::Pace;

// Each wave is planned afresh, so the later moves of a huge workload would only be thrown away.
constexpr int kHorizon = 200;
// What the cache may take to prove that it has caught up.
constexpr absl::Duration kFreshnessLead = absl::Seconds(1);

// Passes are paced by this, so that waiting for one profile's hung service does not hold back the others' next pass.
absl::Duration ThreadCpuTime() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return absl::DurationFromTimespec(used);
}

}  // namespace

Leader::Leader(Context context)
    : context_(std::move(context)),
      cluster_(context_.cache.cluster()),
      tracker_(cluster_, {.on_evicted =
                              [this](const eviction::Move& move) {
                                inputs_.Disturb(move.from);
                                inputs_.Disturb(move.to);
                                reporter_.OnEvicted(move);
                              },
                          .on_closed =
                              [this](const eviction::Move& move, eviction::Outcome outcome, const std::string& detail) {
                                inputs_.Disturb(move.from);
                                inputs_.Disturb(move.landed);
                                reporter_.OnClosed(move, outcome, detail);
                              }}),
      executor_(context_.client, cluster_, tracker_,
                {.lease = context_.lease,
                 .fresh = [this] { return context_.cache.EnsureFresh(); },
                 .permits = std::bind_front(&Leader::Permits, this),
                 .on_error = std::bind_front(&Reporter::OnError, &reporter_),
                 .wake = context_.wake}),
      reporter_(context_, tracker_, std::bind_front(&Leader::OnRecord, this)),
      inputs_(context_),
      loader_(1, context_.wake) {}

void Leader::OnChange(const cache::Event& event, absl::Time now) {
  triggers_.Observe(event, now);
  changed_at_ = now;
  if (event.initial) return;
  if (event.kind == model::Kind::kPod) tracker_.OnPod(event.old_pod, event.pod);
  if (event.kind == model::Kind::kNode) {
    tracker_.history().NodesChanged();
    executor_.OnNodeChange(model::Symbol(event.name));
  }
}

void Leader::OnEdit(const std::string& what, absl::Time now) {
  edited_ = true;
  executor_.WithdrawQueued();
  if (loaded_) triggers_.Note(Pace::kAtOnce, what, now);
}

// The cache's copy of a status may be behind what the last leader wrote.
absl::Time Leader::Load(absl::Time now) {
  loader_.Finish();
  if (loaded_ || loader_.unfinished() > 0 || !context_.cache.Live({})) return absl::InfiniteFuture();
  if (load_at_ > now) return load_at_;
  loader_.Submit([this](const std::stop_token& stop) -> worker::Pool::Completion {
    const auto policies = cache::ListCustom(context_.client, kube::CustomKind::kPolicy, stop);
    const auto profiles =
        policies.ok() ? cache::ListCustom(context_.client, kube::CustomKind::kProfile, stop) : policies;
    return [this, policies, profiles] {
      const absl::Time time = context_.client.clock().Now();
      if (!profiles.ok()) {
        telemetry::Log(telemetry::Level::kWarning, "cannot read the record of open moves",
                       {{"error", profiles.status().message()}});
        load_at_ = time + load_backoff_.Next();
        return;
      }
      reporter_.Restore(*policies, *profiles, time);
      triggers_.Note(Pace::kAtOnce, "Evenkeel started", time);
      loaded_ = true;
    };
  });
  return absl::InfiniteFuture();
}

void Leader::ApplyEdits(absl::Time now) {
  reporter_.Reconcile();
  executor_.AdoptRestored(now);
  std::map<std::string, budget::Limits> limits;
  std::map<std::string, placement::SchedulerConfig> schedulers;
  for (const auto& [name, entry] : context_.resources.policies()) {
    if (!entry.policy.ok()) continue;
    limits[name] = (*entry.policy)->limits;
    schedulers[name] = (*entry.policy)->scheduler;
    const auto before = schedulers_.find(name);
    if (before != schedulers_.end() && before->second != schedulers[name]) tracker_.history().ForgetLandings(name);
  }
  schedulers_ = std::move(schedulers);
  tracker_.SetLimits(std::move(limits));
}

PolicyHolds Leader::HoldsFor(const std::string& policy, const BalanceGate::State& gate, absl::Time now) const {
  PolicyHolds holds = HoldsOf(context_.resources.policies().at(policy), gate);
  if (const std::vector<std::string> stalled = tracker_.stragglers().Braking(now); !stalled.empty()) {
    holds.replacements = {
        true, "ReplacementsNotReady",
        absl::StrCat("evicting has stopped until these replacements are Ready, or until ",
                     eviction::FormatDeadline(tracker_.stragglers().BrakeUntil()), ": ", FirstFew(stalled))};
  }
  if (executor_.paused_until() > now) holds.server = {true, "Throttled", "the API server takes no evictions for now"};
  if (!executor_.denial().empty()) holds.denial = {false, "MissingPermission", executor_.denial()};
  if (const absl::Status error = reporter_.write_error(policy); !error.ok()) {
    holds.server = {true, "CannotRecord", absl::StrCat("moves cannot be put on record: ", error.message())};
    if (absl::IsPermissionDenied(error)) holds.denial = {false, "MissingPermission", std::string(error.message())};
  }
  return holds;
}

void Leader::NoteShift(const Standing* before, const Standing& after, absl::Time now) {
  if (before == nullptr || !after.plans) return;
  if (!before->plans) {
    triggers_.Note(Pace::kAtOnce, absl::StrCat("profile ", after.profile->name, " became ready"), now);
  } else if (before->hold && !after.hold) {
    const bool window = before->hold->reason == "WindowClosed";
    triggers_.Note(Pace::kAtOnce, window ? "a window opened" : "evicting may go on", now);
  } else if (before->wait && !after.wait) {
    triggers_.Note(Pace::kAtOnce, before->wait->reason == "Settling" ? "" : "a drain ended", now);
  }
}

void Leader::UpdateStandings(const Gates& gates, absl::Time now) {
  Standings next;
  for (const auto& [policy, gate] : gates) next.policies[policy] = HoldsFor(policy, gate, now);
  for (const auto& [name, entry] : context_.resources.profiles()) {
    const bool valid = entry.profile.ok();
    next.profiles[name] =
        Assess(entry, valid ? next.policies.at(entry.policy_name) : PolicyHolds(),
               valid ? FirstUnhealthy(context_.cache, (*entry.profile)->kinds) : std::nullopt, cluster_);
  }
  if (next == standings_) return;
  for (const auto& [name, standing] : next.profiles) {
    const auto before = standings_.profiles.find(name);
    NoteShift(before == standings_.profiles.end() ? nullptr : &before->second, standing, now);
  }
  standings_ = std::move(next);
  inputs_.Follow(standings_);
  UpdateInterest();
}

void Leader::UpdateInterest() {
  model::Changes interest;
  for (const auto& [name, standing] : standings_.profiles) {
    if (!standing.can_act()) continue;
    interest |= standing.profile->reads;
    if (waits_for_.contains(name)) interest |= waits_for_.at(name);
  }
  triggers_.SetInterest(interest);
}

bool Leader::Permits(const std::string& profile, bool balance) const {
  const auto found = standings_.profiles.find(profile);
  return found != standings_.profiles.end() && found->second.enforcing() && !(balance && found->second.wait) &&
         !overtaken_ && context_.lease() > absl::ZeroDuration();
}

void Leader::OnRecord(const std::string& policy, const StatusWriter::Result& result) {
  overtaken_ |= result.foreign;
  // The answer may show an edit, such as the emergency stop, that the watch has yet to bring.
  const Edition& planned = context_.resources.policies().at(policy).edition;
  if (result.error.ok() && result.edition == planned) {
    executor_.Recorded(policy, result.revision);
  } else {
    executor_.WithdrawQueued(policy);
  }
}

// A pod or a controller that is only missing from the cache must not close a move.
bool Leader::CanFollowMoves() const {
  return context_.cache.Live({model::Kind::kPod}) &&
         std::ranges::none_of(context_.cache.health(),
                              [](const auto& kind) { return kind.state == cache::Health::State::kLoading; });
}

// A profile that is still loading may take precedence over the others.
bool Leader::CanPass() const {
  return !executor_.has_queue() &&
         std::ranges::none_of(standings_.profiles, [](const auto& entry) { return entry.second.loading; });
}

void Leader::JudgeLandings(absl::Span<const framework::ProfileRun> runs, absl::Time now) {
  const auto judge = [&](absl::Span<const framework::Landing> landings) {
    const budget::Ledger ledger = tracker_.MakeLedger(now);
    return framework::JudgeLandings({cluster_, runs, ledger, inputs_.observations(), now}, landings);
  };
  tracker_.Judge(judge, now);
  if (CanFollowMoves()) tracker_.Advance(now);
}

void Leader::Pass(const Gates& gates, const std::stop_token& stop) {
  const absl::Time start = context_.client.clock().Now();
  const absl::Duration cpu_at_start = ThreadCpuTime();
  std::vector<framework::ProfileRun> runs;
  bool any_acts = false;
  bool any_waits = false;
  bool whole = true;  // No profile that would enforce is held back.
  for (const auto& [name, standing] : standings_.profiles) {
    if (standing.plans) runs.push_back({standing.profile.get(), standing.enforcing(), !standing.wait});
    any_acts |= standing.can_act();
    any_waits |= standing.plans && standing.wait;
    const bool would_enforce = standing.profile != nullptr && standing.profile->mode == framework::Mode::kEnforce;
    whole &= !would_enforce || (standing.plans && !standing.wait);
  }
  JudgeLandings(runs, start);
  tracker_.TakeProgress();
  const bool awaited = std::exchange(awaits_fresh_cache_, false);
  if (!any_acts) return triggers_.Defer();

  const Trigger trigger = triggers_.Take(any_waits, start);
  // A long pass outlasts any proof of freshness, so where evictions are likely the proof is asked for before it.
  const bool may_evict = std::ranges::any_of(runs, &framework::ProfileRun::enforcing);
  const bool fresh = may_evict && (awaited || trigger.major || has_open_moves()) && context_.cache.EnsureFresh();
  const budget::Ledger ledger = tracker_.MakeLedger(start);
  const framework::PassInput input{cluster_, runs, ledger, inputs_.observations(), start, kHorizon};
  std::optional<framework::Plan> made;
  if (!early_plan_ || !early_plan_->Answers(input)) made = inputs_.MakePlan(input, stop);
  const framework::Plan& plan = made ? *made : early_plan_->plan();
  const absl::Time end = context_.client.clock().Now();
  const absl::Duration head_start = std::exchange(early_cost_, absl::ZeroDuration());
  triggers_.Finish(ThreadCpuTime() - cpu_at_start + head_start, end, plan.wake_at);
  context_.metrics.CountPass(end - start + head_start);
  if (stop.stop_requested()) return;

  waits_for_.clear();
  for (const framework::ProfileResult& result : plan.profiles) waits_for_[result.profile->name] = result.waits_for;
  UpdateInterest();
  reporter_.OnPass(plan, standings_, trigger, start);
  if (whole) tracker_.Survey(plan);
  RestGates(plan, gates);
  Execute(plan, gates, fresh);
  // If the cache has yet to prove itself fresh, the pass that follows the proof can use it too.
  if (!made && !awaits_fresh_cache_) early_plan_.reset();
}

void Leader::Execute(const framework::Plan& plan, const Gates& gates, bool began_fresh) {
  const bool has_moves = std::ranges::any_of(
      plan.moves, [&](const framework::Move& move) { return move.now && Permits(move.profile->name, false); });
  awaits_fresh_cache_ = has_moves && !began_fresh && !context_.cache.EnsureFresh();
  if (awaits_fresh_cache_) return;
  const bool restless =
      std::ranges::any_of(gates, [](const auto& entry) { return !entry.second.open || entry.second.forced; });
  executor_.Accept(plan, restless, context_.client.clock().Now());
  for (const auto& [policy, gate] : gates) {
    if (executor_.AwaitsRecord(policy)) reporter_.Hurry(policy);
  }
}

void Leader::RestGates(const framework::Plan& plan, const Gates& gates) {
  std::set<std::string> working;
  for (const framework::Move& move : plan.moves) {
    if (move.stage->traits.kind == framework::PluginKind::kBalance && Permits(move.profile->name, true)) {
      working.insert(move.profile->policy->name);
    }
  }
  for (const auto& [policy, gate] : gates) {
    if (gate.forced && !working.contains(policy)) context_.gate.Rest(policy);
  }
}

// Has the cache prove itself fresh just before a settle time ends, so that the first eviction need not wait for that.
absl::Time Leader::PrepareForSettling(const Gates& gates, absl::Time now) {
  absl::Time next = absl::InfiniteFuture();
  for (const auto& [name, standing] : standings_.profiles) {
    if (!standing.enforcing() || !standing.wait) continue;
    const absl::Time prepare_at = gates.at(standing.profile->policy->name).until - kFreshnessLead;
    if (prepare_at > now) {
      next = std::min(next, prepare_at);
    } else {
      context_.cache.EnsureFresh();
    }
  }
  return next;
}

// Shortly before a settle time ends, makes the plan that is then due, if the cluster is so still that it may hold.
absl::Time Leader::PlanEarly(const Gates& gates, absl::Time now) {
  absl::Time settled_at = absl::InfiniteFuture();
  absl::Duration lead;
  const auto wait_ends = [&](const Standing& standing) { return gates.at(standing.profile->policy->name).until; };
  for (const auto& [name, standing] : standings_.profiles) {
    if (standing.plans && HasInputs(*standing.profile)) return absl::InfiniteFuture();
    if (!standing.plans || !standing.wait || wait_ends(standing) >= settled_at) continue;
    settled_at = wait_ends(standing);
    lead = EarlyPlanLead(cluster_.node_count(), standing.profile->policy->settle_time);
  }
  if (settled_at == planned_early_for_) return absl::InfiniteFuture();
  if (now < settled_at - lead) return settled_at - lead;
  planned_early_for_ = settled_at;
  const bool busy = has_open_moves() || awaits_fresh_cache_ || !CanPass();
  if (busy || now >= settled_at || changed_at_ > settled_at - 2 * lead) return absl::InfiniteFuture();

  std::vector<framework::ProfileRun> runs;
  EarlyPlan::Profiles profiles;
  for (const auto& [name, standing] : standings_.profiles) {
    if (!standing.plans) continue;
    runs.push_back({standing.profile.get(), standing.enforcing(), !standing.wait || wait_ends(standing) == settled_at});
    profiles.push_back(standing.profile);
  }
  const absl::Duration cpu_at_start = ThreadCpuTime();
  const budget::Ledger ledger = tracker_.MakeLedger(now);
  early_plan_.emplace(framework::PassInput{cluster_, runs, ledger, inputs_.observations(), settled_at, kHorizon},
                      std::move(profiles));
  early_cost_ += ThreadCpuTime() - cpu_at_start;
  return now;
}

absl::Time Leader::Step(const Gates& gates, const std::stop_token& stop) {
  const kube::Clock& clock = context_.client.clock();
  absl::Time now = clock.Now();
  if (const absl::Time retry_at = Load(now); !loaded_) return retry_at;
  if (std::exchange(edited_, false)) ApplyEdits(now);
  executor_.Collect();
  reporter_.Collect();
  const bool following = CanFollowMoves();
  if (following) tracker_.Advance(now);
  UpdateStandings(gates, now);
  absl::Time wake_at = executor_.Advance(now);

  if (tracker_.TakeProgress()) triggers_.Note(Pace::kSoon, "a move made progress", now);
  if (const std::optional<std::string> news = inputs_.Collect()) triggers_.Note(Pace::kLeisure, *news, now);
  if (awaits_fresh_cache_ && context_.cache.EnsureFresh()) triggers_.Note(Pace::kAtOnce, "", now);
  if (early_plan_ && early_plan_->Outdated(cluster_, now)) early_plan_.reset();
  if (CanPass() && triggers_.due_at() <= now) {
    Pass(gates, stop);
    wake_at = now = clock.Now();  // What came meanwhile is applied before any eviction is sent.
  } else if (!stop.stop_requested()) {
    wake_at = std::min(wake_at, PlanEarly(gates, now));
    now = clock.Now();
  }
  reporter_.SetInputs(inputs_.Findings(standings_));

  const absl::Time brake_until = tracker_.stragglers().BrakeUntil();
  constexpr absl::Time kNever = absl::InfiniteFuture();
  return std::min({wake_at, reporter_.Publish(standings_, now), PrepareForSettling(gates, now),
                   following ? tracker_.wake_at() : kNever, CanPass() ? triggers_.due_at() : kNever,
                   brake_until > now ? brake_until : kNever});
}

bool Leader::WindDown() {
  if (!loaded_ || edited_) return true;
  executor_.WithdrawQueued();
  const bool answered = executor_.Collect();
  reporter_.Collect();
  if (!std::exchange(winding_down_, true) || answered) reporter_.HurryAll();
  reporter_.Publish(standings_, context_.client.clock().Now());
  return !executor_.has_requests() && !reporter_.busy();
}

}  // namespace evenkeel::controllers
