#include "controllers/reporter.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "controllers/wording.h"
#include "internal/telemetry/log.h"

namespace evenkeel::controllers {
namespace {

using kube::CustomKind;
using telemetry::Gauge;

constexpr int kMaxTallies = 256;
constexpr Gauge kLeaderGauges[] = {Gauge::kOpenMoves,    Gauge::kPlannedMoves,     Gauge::kBlockedPods,
                                   Gauge::kProfileReady, Gauge::kProfileConverged, Gauge::kPolicyCondition};

// The server has checked it against the schema, so all that it can hold beyond ours is a newer version's fields.
template <typename Status>
Status StatusOf(const nlohmann::json& object) {
  Status status;
  if (!object.contains("status")) return status;
  if (const absl::Status error = codec::FromJson(object["status"], status, {.lenient = true}); !error.ok()) {
    telemetry::Log(telemetry::Level::kWarning, "cannot read all of a status", {{"error", error.message()}});
  }
  return status;
}

bool CountsEvictions(const Resources& resources, const std::string& policy) {
  const auto& compiled = resources.policies().at(policy).policy;
  if (!compiled.ok()) return true;  // Keep them until it is mended.
  const budget::Limits& limits = (*compiled)->limits;
  if (limits.per_node || limits.per_namespace || limits.total) return true;
  return std::ranges::any_of(resources.profiles(), [&](const auto& named) {
    const ProfileEntry& entry = named.second;
    return entry.policy_name == policy && entry.profile.ok() &&
           std::ranges::any_of((*entry.profile)->stages, [](const auto& stage) { return !!stage.traits.node_limit; });
  });
}

int64_t Progress(const api::Totals& totals) {
  return totals.evicted() + totals.moved() + totals.returned() + totals.pending() + totals.removed() + totals.failed();
}

std::optional<Finding> If(bool holds, const char* reason, const std::string& message) {
  return holds ? std::optional(Finding{true, reason, message}) : std::nullopt;
}

}  // namespace

Reporter::Reporter(const Context& context, eviction::Tracker& tracker, OnRecord on_record)
    : context_(context),
      tracker_(tracker),
      on_record_(std::move(on_record)),
      writer_(context.client, context.identity,
              {.draft = [this](const auto& target) { return Draft(target); },
               .on_result = [this](const auto& target, const auto& result) { OnWritten(target, result); },
               .leading = [&context] { return context.lease() > absl::ZeroDuration(); },
               .wake = context.wake}),
      events_(
          context.client, context.identity, [&context] { return context.lease() > absl::ZeroDuration(); },
          context.wake) {}

Reporter::~Reporter() {
  for (const Gauge gauge : kLeaderGauges) context_.metrics.Set(gauge, {});
}

api::PolicyStatus Reporter::AdoptPolicy(const std::string& name, const std::string& json) {
  const auto object = nlohmann::json::parse(json, nullptr, false);
  auto status = StatusOf<api::PolicyStatus>(object);
  writer_.Adopt({CustomKind::kPolicy, name}, object, status.SerializeAsString());
  PolicyReport& report = policies_[name] = {Edition::Of(object).uid};
  *report.status.mutable_conditions() = status.conditions();
  report.status.set_leader(context_.identity);
  return status;
}

void Reporter::AdoptProfile(const std::string& name, const std::string& json) {
  const auto object = nlohmann::json::parse(json, nullptr, false);
  auto status = StatusOf<api::ProfileStatus>(object);
  writer_.Adopt({CustomKind::kProfile, name}, object, status.SerializeAsString());
  profiles_[name] = {Edition::Of(object).uid, ProfileReport(std::move(status))};
}

void Reporter::Restore(const std::vector<kube::CustomObject>& policies, const std::vector<kube::CustomObject>& profiles,
                       absl::Time now) {
  for (const kube::CustomObject& profile : profiles) AdoptProfile(profile.name, profile.json);
  std::map<std::string, api::Totals> tallies;
  std::set<std::string> recreated;
  for (const kube::CustomObject& policy : policies) {
    const api::PolicyStatus status = AdoptPolicy(policy.name, policy.json);
    tracker_.Restore(policy.name, status, now);
    for (const api::Tally& tally : status.tallies()) {
      const auto profile = profiles_.find(tally.profile());
      if (profile == profiles_.end() || profile->second.uid != tally.uid()) {
        recreated.insert(tally.profile());
      } else if (api::Totals& best = tallies[tally.profile()]; Progress(tally.totals()) > Progress(best)) {
        best = tally.totals();
      }
    }
  }
  for (const std::string& profile : recreated) tracker_.DisownMovesOf(profile);
  // A profile's own status may be behind or ahead of the open moves. Its tally was written with them.
  for (const auto& [profile, totals] : tallies) *profiles_.at(profile).report.status().mutable_totals() = totals;
}

void Reporter::Reconcile() {
  const auto outlived = [&](CustomKind kind, const auto& entries, const auto& report) {
    const auto entry = entries.find(report.first);
    if (entry != entries.end() && entry->second.edition.uid == report.second.uid) return false;
    writer_.Forget({kind, report.first});
    if (kind == CustomKind::kProfile) tracker_.DisownMovesOf(report.first);
    return true;
  };
  const Resources& resources = context_.resources;
  std::erase_if(policies_, [&](const auto& one) { return outlived(CustomKind::kPolicy, resources.policies(), one); });
  std::erase_if(profiles_, [&](const auto& one) { return outlived(CustomKind::kProfile, resources.profiles(), one); });
  for (const auto& [name, json] : context_.cache.custom(CustomKind::kPolicy)) {
    if (!policies_.contains(name)) tracker_.Restore(name, AdoptPolicy(name, json), context_.client.clock().Now());
  }
  for (const auto& [name, json] : context_.cache.custom(CustomKind::kProfile)) {
    if (!profiles_.contains(name)) AdoptProfile(name, json);
  }
  stale_ = true;
}

ProfileReport* Reporter::ReportOf(const std::string& profile) {
  const auto found = profiles_.find(profile);
  stale_ = true;
  return found == profiles_.end() ? nullptr : &found->second.report;
}

void Reporter::SetInputs(std::map<std::string, Finding> inputs) {
  stale_ |= inputs != inputs_;
  inputs_ = std::move(inputs);
}

void Reporter::HurryAll() {
  for (const auto& [name, report] : policies_) Hurry(name);
  for (const auto& [name, report] : profiles_) writer_.Touch({CustomKind::kProfile, name}, true);
}

void Reporter::Collect() {
  writer_.Collect();
  events_.Collect();
}

absl::Status Reporter::write_error(const std::string& policy) const {
  return writer_.error({CustomKind::kPolicy, policy});
}

std::map<std::string, int> Reporter::OpenMovesByProfile() const {
  std::map<std::string, int> counts;
  for (const auto& [uid, move] : tracker_.moves()) ++counts[move.profile];
  return counts;
}

absl::Time Reporter::Publish(const Standings& standings, absl::Time now) {
  if (std::exchange(stale_, false) || standings != standings_ || tracker_.revision() != revision_ || stale_at_ <= now) {
    std::map<std::string, int> open_moves = OpenMovesByProfile();
    for (const auto& [name, standing] : standings.profiles) UpdateProfile(name, standing, open_moves[name], now);
    for (const auto& [name, report] : policies_) UpdatePolicy(name, standings, now);
    UpdateGauges();
    standings_ = standings;
    revision_ = tracker_.revision();
    stale_at_ = tracker_.history().NextChange(now);
  }
  return std::min(writer_.Flush(now), stale_at_);
}

void Reporter::UpdateProfile(const std::string& name, const Standing& standing, int open_moves, absl::Time now) {
  ProfileReport& report = profiles_.at(name).report;
  if (standing.loading || !standing.can_act()) report.Outdate();
  // A list takes seconds. The status of before it is truer than one that says nothing.
  if (standing.loading) return;
  if (!standing.plans) report.DropPlan();

  api::ProfileStatus& status = report.status();
  const int64_t generation = context_.resources.profiles().at(name).edition.generation;
  status.set_observed_generation(generation);
  status.set_mode(standing.profile == nullptr ? "" : std::string(framework::ModeName(standing.profile->mode)));
  status.mutable_totals();

  Conditions& conditions = *status.mutable_conditions();
  const auto inputs = inputs_.find(name);
  const bool lacks_input = inputs != inputs_.end() && inputs->second.holds == false;
  const Finding& ready = lacks_input && inputs->second.reason == kVetoServiceDown ? inputs->second : standing.ready;
  Finding converged = report.Convergence(standing, open_moves);
  if (lacks_input && converged.holds == true) converged = {std::nullopt, inputs->second.reason, inputs->second.message};
  if (SetCondition(conditions, "Ready", ready, generation, now)) {
    Announce(CustomKind::kProfile, name, ready.holds != true, ready.reason, ready.message);
  }
  SetCondition(conditions, "Converged", converged, generation, now);
  if (inputs == inputs_.end()) {
    RemoveCondition(conditions, "InputsAvailable");
  } else {
    SetCondition(conditions, "InputsAvailable", inputs->second, generation, now);
  }
  writer_.Touch({CustomKind::kProfile, name});
}

void Reporter::UpdatePolicy(const std::string& name, const Standings& standings, absl::Time now) {
  const PolicyEntry& entry = context_.resources.policies().at(name);
  api::PolicyStatus& status = policies_.at(name).status;
  status.set_observed_generation(entry.edition.generation);
  const auto set = [&](const std::string& type, const Finding& finding) {
    return SetCondition(*status.mutable_conditions(), type, finding, entry.edition.generation, now);
  };

  Finding ready{true, "InForce", "the policy is in force"};
  if (entry.edition.paused) ready = {true, "Paused", absl::StrCat("paused by ", model::kPausedAnnotation)};
  std::string outage;
  for (const auto& [profile, owned] : profiles_) {
    if (context_.resources.profiles().at(profile).policy_name != name) continue;
    if (outage.empty()) outage = owned.report.outage();
    // Such a profile cannot say so itself.
    const absl::Status error = writer_.error({CustomKind::kProfile, profile});
    if (absl::IsPermissionDenied(error)) ready = {false, "MissingPermission", std::string(error.message())};
  }
  if (!entry.policy.ok()) ready = {false, "InvalidSpec", std::string(entry.policy.status().message())};
  if (set("Ready", ready) && !entry.policy.ok()) Announce(CustomKind::kPolicy, name, true, ready.reason, ready.message);

  const std::vector<std::string> contested = tracker_.history().Contested(name, now);
  const PolicyHolds holds = entry.policy.ok() ? standings.policies.at(name) : PolicyHolds();
  const std::pair<std::string, std::optional<Finding>> brakes[] = {
      {"WindowClosed", holds.window},
      {"DrainBrake", holds.drain},
      {"ReplacementBrake", holds.replacements},
      {"OutageWait", If(!outage.empty(), "NodesDown", outage)},
      {"SchedulerMismatch",
       If(tracker_.history().landings().SchedulerMismatch(name), "ReplacementsReturn",
          "at least half of the latest replacements landed no better than before; check that spec.scheduler.scoring "
          "and defaultConstraints match the scheduler's configuration")},
      {"Contested", If(!contested.empty(), "MovesUndone",
                       absl::StrCat("moves do not stick, so these are left alone for now: ", FirstFew(contested)))}};
  for (const auto& [type, finding] : brakes) {
    if (set(type, finding.value_or(Finding{false, "Clear"})) && finding) {
      Announce(CustomKind::kPolicy, name, type != "WindowClosed", type, finding->message);
    }
  }
  writer_.Touch({CustomKind::kPolicy, name});
}

void Reporter::UpdateGauges() {
  std::map<Gauge, telemetry::Series> gauges;
  for (const auto& [name, owned] : profiles_) {
    const Conditions& conditions = owned.report.status().conditions();
    gauges[Gauge::kProfileReady][{name}] = IsTrue(conditions, "Ready");
    gauges[Gauge::kProfileConverged][{name}] = IsTrue(conditions, "Converged");
    gauges[Gauge::kPlannedMoves][{name}] = owned.report.planned();
    for (const auto& [cause, pods] : owned.report.blocked_pods()) {
      gauges[Gauge::kBlockedPods][{name, std::string(budget::CauseName(cause))}] = pods;
    }
  }
  for (const auto& [name, report] : policies_) {
    for (const api::Condition& condition : report.status.conditions()) {
      gauges[Gauge::kPolicyCondition][{name, condition.type()}] = condition.status() == "True";
    }
  }
  gauges[Gauge::kOpenMoves][{}] = tracker_.moves().size();
  for (const Gauge gauge : kLeaderGauges) context_.metrics.Set(gauge, gauges[gauge]);
}

StatusWriter::Draft Reporter::Draft(const StatusWriter::Target& target) const {
  if (target.kind == CustomKind::kProfile) {
    return {std::make_shared<api::ProfileStatus>(profiles_.at(target.name).report.status())};
  }
  auto status = std::make_shared<api::PolicyStatus>(policies_.at(target.name).status);
  tracker_.Save(target.name, CountsEvictions(context_.resources, target.name), *status);

  std::set<std::string> moving;
  for (const api::OpenMove& move : status->open_moves()) moving.insert(move.profile());
  // If not all fit, those with open moves need theirs most.
  for (const bool with_moves : {true, false}) {
    for (const auto& [name, owned] : profiles_) {
      const api::Totals& totals = owned.report.status().totals();
      const bool counted = context_.resources.profiles().at(name).policy_name == target.name && totals.evicted() > 0;
      if (moving.contains(name) != with_moves || !(with_moves || counted)) continue;
      if (status->tallies_size() == kMaxTallies) break;
      api::Tally& tally = *status->add_tallies();
      tally.set_profile(name);
      tally.set_uid(owned.uid);
      *tally.mutable_totals() = totals;
    }
  }
  return {status, tracker_.revision()};
}

void Reporter::OnWritten(const StatusWriter::Target& target, const StatusWriter::Result& result) {
  if (!result.error.ok() && !absl::IsNotFound(result.error)) {
    telemetry::Log(
        telemetry::Level::kWarning, "cannot write a status",
        {{"kind", kube::InfoOf(target.kind).name}, {"name", target.name}, {"error", result.error.message()}});
  }
  const bool denied = absl::IsPermissionDenied(result.error);
  stale_ |= denied ? denied_.insert(target).second : denied_.erase(target) > 0;
  if (target.kind == CustomKind::kPolicy) on_record_(target.name, result);
}

}  // namespace evenkeel::controllers
