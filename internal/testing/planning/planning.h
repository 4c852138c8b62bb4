#pragma once

// Runs the real planner and plugins on clusters from the builders.

#include <memory>
#include <string>
#include <vector>

#include "internal/framework/explain.h"
#include "internal/framework/plan.h"
#include "internal/testing/builders.h"

namespace evenkeel::testing {

// Profiles that enforce, and what a pass needs besides the cluster.
class Pipeline {
 public:
  // Each is the YAML of a spec. Aborts if one does not compile.
  explicit Pipeline(const std::string& profile, const std::string& policy = "{}");
  // A further profile, under a policy of its own. They are named p0, p1 and so on.
  Pipeline& Add(const std::string& profile, const std::string& policy = "{}");

  framework::PassInput Input(const model::Cluster& cluster) const { return {cluster, runs, ledger, observations, now}; }
  framework::Plan Plan(const model::Cluster& cluster) const { return framework::MakePlan(Input(cluster)); }

  std::vector<framework::ProfileRun> runs;
  budget::Ledger ledger;
  framework::Observations observations;
  absl::Time now = kNow;

 private:
  std::vector<std::shared_ptr<const framework::Profile>> profiles_;
};

absl::StatusOr<std::shared_ptr<const framework::Profile>> Compile(const std::string& profile,
                                                                  const std::string& policy = "{}",
                                                                  const std::string& name = "p0");

// "web-0 n1>n2" for each move; "web-0 n1>" if it has no landing.
std::vector<std::string> Moves(const framework::Plan& plan);
std::vector<std::string> Victims(const framework::Plan& plan);
// The victims of the moves that may be sent at once.
std::vector<std::string> Released(const framework::Plan& plan);
// "Cause: message" for each entry, a line each.
std::string BlockedText(const framework::Plan& plan);

// A move that outlives its plan.
struct PlannedMove {
  model::Symbol ns;
  std::string name;
  model::Symbol to;
  bool replaced = true;
};
std::vector<PlannedMove> Detach(const framework::Plan& plan);
// Evicts the pod and binds a Ready replacement where the move says. The replacement keeps the name.
void CarryOut(const PlannedMove& move, model::Cluster& cluster);

// One row of a plugin's table test.
struct PluginCase {
  std::string name;
  std::string args;  // The plugin's arguments, as YAML.
  std::vector<NodeBuilder> nodes;
  std::vector<WorkloadBuilder> workloads;
  std::vector<std::string> victims;  // In order.
  std::string blocked;               // Part of BlockedText; if empty, nothing may be blocked.
  std::string evictor = "{}";
  std::string policy = "{}";
  std::vector<model::Object> others;
};

// Checks each row, and that nothing is left to plan once its moves have been carried out.
void CheckPlugin(const std::string& plugin, const std::vector<PluginCase>& cases);

}  // namespace evenkeel::testing
