#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "e2e/harness/control_plane.h"

// Scenario files, as e2e/scenarios/README.md describes them. Cluster::Build() creates a scenario's cluster.
namespace evenkeel::e2e {

// The names of the files in $EVENKEEL_SCENARIOS, or else in e2e/scenarios, without ".yaml".
std::vector<std::string> ScenarioNames();
Json LoadScenario(const std::string& name);

// The scenario zone-recovery with one profile, `spread`, and with this YAML merged in. Its workload `web` has 8, 7 and
// 0 pods on n1, n2 and n3, which is down, so it takes five evictions.
Json ZoneRecovery(const std::string& changes = "{}");

// A workload's description with a spread constraint over zones. `placed` is YAML.
Json SpreadWorkload(const std::string& name, const std::string& placed,
                    const std::string& when_unsatisfiable = "ScheduleAnyway");

// The control plane that the scenario needs.
ControlPlaneOptions ScenarioControlPlane(const Json& scenario);

// The scenario's policy and profiles: converted if need be, enforcing, and with short waits.
Json ScenarioResources(const Json& scenario);

}  // namespace evenkeel::e2e
