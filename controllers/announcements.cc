// How the reporter tells of passes and moves.

#include "absl/strings/str_cat.h"
#include "controllers/reporter.h"
#include "internal/telemetry/log.h"

namespace evenkeel::controllers {
namespace {

using telemetry::Level;

telemetry::MoveLabels LabelsOf(const eviction::Move& move) {
  return {move.profile, move.plugin, move.workload.ns.str(), move.from.str()};
}

// For the pod's owner.
std::string WhyEvicted(const eviction::Move& move) {
  std::string text =
      absl::StrCat("Evicted", move.from.empty() ? "" : " from ", move.from.str(), " by Evenkeel's profile ",
                   move.profile, " (", move.plugin, ")", move.reason.empty() ? "" : ": ", move.reason);
  if (!move.to.empty()) absl::StrAppend(&text, ". Its replacement is expected on ", move.to.str());
  if (move.goal == eviction::Goal::kPending) absl::StrAppend(&text, ". Its replacement will wait for a new node");
  return text;
}

}  // namespace

void Reporter::Announce(kube::CustomKind kind, const std::string& name, bool warning, const std::string& reason,
                        const std::string& message) {
  const bool is_policy = kind == kube::CustomKind::kPolicy;
  telemetry::Log(warning ? Level::kWarning : Level::kInfo, "condition changed",
                 {{is_policy ? "policy" : "profile", name}, {"reason", reason}, {"detail", message}});
  if (warning) RecordEvent(kind, name, true, reason, message);
}

void Reporter::RecordEvent(kube::CustomKind kind, const std::string& name, bool warning, const std::string& reason,
                           const std::string& message) {
  const kube::KindInfo& info = kube::InfoOf(kind);
  events_.Record({.api_version = std::string(info.resource.api_version),
                  .kind = std::string(info.name),
                  .name = name,
                  .uid = kind == kube::CustomKind::kPolicy ? policies_.at(name).uid : profiles_.at(name).uid,
                  .warning = warning,
                  .reason = reason,
                  .message = message},
                 context_.client.clock().Now());
}

void Reporter::OnPass(const framework::Plan& plan, const Standings& standings, const Trigger& trigger, absl::Time now) {
  const std::map<std::string, int> open_moves = OpenMovesByProfile();
  for (const framework::ProfileResult& result : plan.profiles) {
    const std::string& name = result.profile->name;
    if (!standings.profiles.at(name).can_act()) continue;
    ProfileReport& report = *ReportOf(name);
    const bool changed =
        result.planned != report.planned() || result.blocked_pods != report.status().last_pass().blocked();
    report.NotePass(plan, result, trigger, open_moves.contains(name), now);
    telemetry::Log(changed ? Level::kInfo : Level::kDebug, "pass",
                   {{"profile", name},
                    {"trigger", report.status().last_pass().trigger()},
                    {"planned", result.planned},
                    {"blocked", result.blocked_pods}});
    for (const api::PlannedMove& move : report.status().plan()) {
      context_.metrics.ExpectMove({name, move.plugin(), move.pod().substr(0, move.pod().find('/'))});
    }
  }
}

void Reporter::OnEvicted(const eviction::Move& move) {
  const absl::Time now = context_.client.clock().Now();
  telemetry::Log(Level::kInfo, "evicted",
                 {{"pod", move.VictimKey()},
                  {"profile", move.profile},
                  {"plugin", move.plugin},
                  {"from", move.from.str()},
                  {"predicted", move.to.str()},
                  {"reason", move.reason}});
  context_.metrics.CountEviction(LabelsOf(move));
  const std::string why = WhyEvicted(move);
  events_.Record(
      {"v1", "Pod", move.workload.ns.str(), move.victim_name, move.victim_uid.str(), false, "Descheduled", why}, now);
  ProfileReport* report = ReportOf(move.profile);
  if (report == nullptr) return;
  if (const auto delay = report->NoteEvicted(move, now)) context_.metrics.ObserveTriggerToEviction(*delay);
  RecordEvent(kube::CustomKind::kProfile, move.profile, false, "Evicted", absl::StrCat(move.VictimKey(), ": ", why));
}

void Reporter::OnClosed(const eviction::Move& move, eviction::Outcome outcome, const std::string& detail) {
  const absl::string_view name = eviction::OutcomeName(outcome);
  const bool missed = move.missed && outcome != eviction::Outcome::kMoved;
  telemetry::Log(missed ? Level::kWarning : Level::kInfo, "move closed",
                 {{"pod", move.VictimKey()},
                  {"outcome", name},
                  {"replacement", move.replacement_name},
                  {"landed", move.landed.str()},
                  {"detail", detail}});
  context_.metrics.CountOutcome(LabelsOf(move), name);
  ProfileReport* report = ReportOf(move.profile);
  if (report == nullptr) return;
  report->NoteClosed(move, outcome);
  if (missed) {
    RecordEvent(kube::CustomKind::kProfile, move.profile, true, absl::StrCat("Move", name),
                absl::StrCat(move.VictimKey(), ": ", detail, ", so ", move.workload.ToString(), " backs off"));
  }
}

void Reporter::OnError(const eviction::Move& move, absl::string_view reason, const std::string& message) {
  telemetry::Log(Level::kWarning, "not evicted", {{"pod", move.VictimKey()}, {"reason", reason}, {"detail", message}});
  context_.metrics.CountEvictionError(LabelsOf(move), reason);
  if (!profiles_.contains(move.profile)) return;
  RecordEvent(kube::CustomKind::kProfile, move.profile, true, "EvictionRefused",
              absl::StrCat(move.VictimKey(), ": ", message));
}

}  // namespace evenkeel::controllers
