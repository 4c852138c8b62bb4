#include "controllers/inputs.h"

#include <algorithm>

namespace evenkeel::controllers {

bool HasInputs(const framework::Profile& profile) {
  const auto measures_load = [](const framework::Stage& stage) { return stage.traits.load.has_value(); };
  return rpc::CallsServices(profile) || std::ranges::any_of(profile.stages, measures_load);
}

Inputs::Inputs(const Context& context)
    : sampler_({.client = &context.client, .own_namespace = context.own_namespace}, context.wake),
      planner_({.wake = [this, wake = context.wake] {
        service_recovered_ = true;
        wake();
      }}) {}

void Inputs::Follow(const Standings& standings) {
  std::map<load::Sampler::Key, load::Provider> providers;
  for (const auto& [name, standing] : standings.profiles) {
    if (!standing.plans) continue;
    const framework::Policy& policy = *standing.profile->policy;
    for (const framework::Stage& stage : standing.profile->stages) {
      if (!stage.traits.load) continue;
      const absl::StatusOr<load::Provider> provider = load::ProviderFor(*policy.spec, *stage.traits.load);
      if (provider.ok()) providers[{policy.name, *stage.traits.load}] = *provider;
    }
  }
  sampler_.SetProviders(providers);
}

std::optional<std::string> Inputs::Collect() {
  const bool sampled = sampler_.Collect(observations_.loads);
  if (service_recovered_.exchange(false)) return "a remote plugin answers again";
  return sampled ? std::optional<std::string>("load was measured") : std::nullopt;
}

void Inputs::Disturb(const model::Symbol& node) {
  if (node.empty()) return;
  sampler_.Forget(node);
  for (auto& [key, report] : observations_.loads) report.nodes.erase(node);
}

framework::Plan Inputs::MakePlan(const framework::PassInput& input, const std::stop_token& stop) {
  rpc::ConsultedPlan consulted = planner_.MakePlan(input, stop);
  outages_.clear();
  for (const rpc::Outage& outage : consulted.outages) {
    Finding& finding = outages_[outage.profile->name];
    if (finding.reason == kVetoServiceDown) continue;
    finding = {false, outage.stops_profile ? kVetoServiceDown : "ProposeServiceDown", outage.message};
  }
  return std::move(consulted.plan);
}

std::map<std::string, Finding> Inputs::Findings(const Standings& standings) const {
  std::map<std::string, Finding> findings;
  for (const auto& [name, standing] : standings.profiles) {
    if (!standing.plans || !HasInputs(*standing.profile)) continue;
    Finding finding{true, "Available", "its remote plugins and metrics providers answer"};
    for (const framework::Stage& stage : standing.profile->stages) {
      if (!stage.traits.load) continue;
      const absl::Status status = sampler_.status({standing.profile->policy->name, *stage.traits.load});
      if (!status.ok()) finding = {false, "MetricsUnavailable", std::string(status.message())};
    }
    const auto outage = outages_.find(name);
    findings[name] = outage == outages_.end() ? finding : outage->second;
  }
  return findings;
}

}  // namespace evenkeel::controllers
