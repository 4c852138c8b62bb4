#pragma once

// Planning with the gRPC services that profiles name.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "internal/framework/plan.h"
#include "internal/rpc/channel.h"
#include "internal/rpc/loop_guard.h"

namespace evenkeel::rpc {

class Service;

// A service that does not answer.
struct Outage {
  const framework::Profile* profile = nullptr;
  bool stops_profile = false;  // It has the Veto role, so the profile has no moves. Otherwise only its proposals lack.
  std::string message;         // Names the service, its address and the cause.
};

struct ConsultedPlan {
  // Has a ProfileResult for every profile. wake_at includes the time at which a service's answer runs out.
  framework::Plan plan;
  std::vector<Outage> outages;
  // Moves that a veto service has yet to see, because the rounds ran out. None of them is `now`.
  int unapproved = 0;
  // For framework::Explain: the profiles that were planned, and the input's observations with the services' answers.
  std::vector<framework::ProfileRun> runs;
  std::optional<framework::Observations> observations;  // Unset if no service was asked.
};

struct PlannerOptions {
  // Says that a service which was down answers again, so a pass is due. It runs on another thread and must not block.
  // If it is empty, a service that is down is not tried again.
  std::function<void()> wake;
  bool dry_run = false;  // Tell services that nothing will be evicted, whatever the profile's mode.
  Dialer dial = DialGrpc;
};

// Keep one for the life of the process, on the thread that owns the cluster. It remembers which services are down,
// their standing answers, and which workloads their proposals have moved.
class Planner {
 public:
  explicit Planner(PlannerOptions options = {});
  ~Planner();

  // framework::MakePlan with the services' proposals and vetoes. Without `remote` entries it costs nothing more.
  // It waits for the services side by side, each up to its timeout, so check the moves again before sending them.
  // One that is known to be down is not waited for. Pass every active profile: the others' services are forgotten.
  ConsultedPlan MakePlan(const framework::PassInput& input, const std::stop_token& stop = {});

 private:
  class Pass;

  const PlannerOptions options_;
  std::map<std::pair<std::string, int>, std::unique_ptr<Service>> services_;  // By profile and pipeline entry.
  LoopGuard loop_guard_;
};

// Whether the profile has a `remote` entry.
bool CallsServices(const framework::Profile& profile);

}  // namespace evenkeel::rpc
