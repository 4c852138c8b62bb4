#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "controllers/context.h"
#include "controllers/events.h"
#include "controllers/profile_report.h"
#include "controllers/status_writer.h"
#include "internal/eviction/tracker.h"

namespace evenkeel::controllers {

// Tells of all that the leader plans and does: in statuses, Events, metrics and the log. A policy's status is also the
// record from which the next leader carries on.
class Reporter {
 public:
  using OnRecord = std::function<void(const std::string& policy, const StatusWriter::Result&)>;

  Reporter(const Context& context, eviction::Tracker& tracker, OnRecord on_record);
  ~Reporter();

  // Takes over from the statuses of freshly read objects, and restores the tracker from them.
  void Restore(const std::vector<kube::CustomObject>& policies, const std::vector<kube::CustomObject>& profiles,
               absl::Time now);
  // Follows the creation and deletion of policies and profiles.
  void Reconcile();

  // In announcements.cc.
  void OnPass(const framework::Plan& plan, const Standings& standings, const Trigger& trigger, absl::Time now);
  void OnEvicted(const eviction::Move& move);
  void OnClosed(const eviction::Move& move, eviction::Outcome outcome, const std::string& detail);
  void OnError(const eviction::Move& move, absl::string_view reason, const std::string& message);

  // What is wrong with the profiles' remote plugins and metrics providers, for each profile that has any.
  void SetInputs(std::map<std::string, Finding> inputs);
  // Asks for the policy's status to be written at once.
  void Hurry(const std::string& policy) { writer_.Touch({kube::CustomKind::kPolicy, policy}, true); }
  void HurryAll();

  void Collect();
  // Brings conditions and gauges up to date and starts the writes that are due. Returns when to call again.
  absl::Time Publish(const Standings& standings, absl::Time now);

  absl::Status write_error(const std::string& policy) const;
  bool busy() const { return writer_.busy() || events_.busy(); }

 private:
  struct PolicyReport {
    std::string uid;
    api::PolicyStatus status;  // Without the tracker's part.
  };
  struct OwnedReport {
    std::string uid;
    ProfileReport report;
  };

  api::PolicyStatus AdoptPolicy(const std::string& name, const std::string& json);
  void AdoptProfile(const std::string& name, const std::string& json);
  void UpdatePolicy(const std::string& name, const Standings& standings, absl::Time now);
  void UpdateProfile(const std::string& name, const Standing& standing, int open_moves, absl::Time now);
  void UpdateGauges();
  std::map<std::string, int> OpenMovesByProfile() const;
  StatusWriter::Draft Draft(const StatusWriter::Target& target) const;
  void OnWritten(const StatusWriter::Target& target, const StatusWriter::Result& result);
  // Null if the profile is gone.
  ProfileReport* ReportOf(const std::string& profile);
  // Logs a change of a condition. One for the worse is also an Event.
  void Announce(kube::CustomKind kind, const std::string& name, bool warning, const std::string& reason,
                const std::string& message);
  void RecordEvent(kube::CustomKind kind, const std::string& name, bool warning, const std::string& reason,
                   const std::string& message);

  const Context& context_;
  eviction::Tracker& tracker_;
  const OnRecord on_record_;

  std::map<std::string, PolicyReport> policies_;
  std::map<std::string, OwnedReport> profiles_;
  std::map<std::string, Finding> inputs_;
  std::set<StatusWriter::Target> denied_;  // The statuses that we may not write.

  // Publish has work if any of these has changed.
  bool stale_ = true;
  Standings standings_;
  uint64_t revision_ = 0;
  absl::Time stale_at_ = absl::InfiniteFuture();

  StatusWriter writer_;
  EventRecorder events_;
};

}  // namespace evenkeel::controllers
