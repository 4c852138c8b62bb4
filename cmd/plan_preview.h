#pragma once

// Gathers what `plan` and `explain` plan on. It only ever reads.

#include <memory>
#include <string>
#include <vector>

#include "cmd/plan.h"
#include "internal/kube/snapshot.h"
#include "internal/report/report.h"
#include "internal/rpc/planner.h"

namespace evenkeel::cmd {

struct Preview {
  kube::Snapshot snapshot;
  std::vector<std::shared_ptr<const framework::Profile>> profiles;
  std::vector<framework::ProfileRun> runs;  // All as if enforcing.
  budget::Ledger ledger;
  framework::Observations observations;
  absl::Time now;
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
  bool complete = true;  // False if a profile or a plugin could not do its work.

  framework::PassInput Input() const { return {snapshot.cluster, runs, ledger, observations, now}; }
};

absl::StatusOr<Preview> LoadPreview(const PreviewOptions& options);

// Leaves the cluster's memory to the process's exit. Freeing it object by object would only delay that.
void LeaveToExit(Preview& preview);

// Asks the remote plugins too, and warns of what the plan lacks.
rpc::ConsultedPlan MakePreviewPlan(Preview& preview);

// Prints "warning: TEXT", and keeps it for JSON and YAML.
void Warn(std::vector<std::string>& warnings, std::string text);

report::Style StyleFor(const PreviewOptions& options);

}  // namespace evenkeel::cmd
