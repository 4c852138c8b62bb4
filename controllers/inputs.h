#pragma once

#include <atomic>
#include <map>
#include <stop_token>
#include <string>

#include "controllers/context.h"
#include "controllers/standing.h"
#include "internal/load/sampler.h"
#include "internal/rpc/planner.h"

namespace evenkeel::controllers {

// Whether the profile needs any of the following.
bool HasInputs(const framework::Profile& profile);

// What plans need from beyond the API server's watches: measured load, and remote plugins' answers.
class Inputs {
 public:
  explicit Inputs(const Context& context);

  // Polls the providers that the planning profiles need, and no others.
  void Follow(const Standings& standings);
  // Says in words what has come since the last call, if it calls for a pass.
  std::optional<std::string> Collect();
  // A move has left the node or landed on it, so its samples no longer hold.
  void Disturb(const model::Symbol& node);

  const framework::Observations& observations() const { return observations_; }
  framework::Plan MakePlan(const framework::PassInput& input, const std::stop_token& stop);
  // For each profile that has such inputs, whether they are all there.
  std::map<std::string, Finding> Findings(const Standings& standings) const;

 private:
  std::atomic<bool> service_recovered_ = false;
  load::Sampler sampler_;
  rpc::Planner planner_;
  framework::Observations observations_;
  std::map<std::string, Finding> outages_;  // By profile.
};

}  // namespace evenkeel::controllers
