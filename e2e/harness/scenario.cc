#include "e2e/harness/scenario.h"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "e2e/harness/cluster.h"
#include "e2e/harness/objects.h"

namespace evenkeel::e2e {
namespace {

std::filesystem::path ScenarioFolder() {
  const char* named = std::getenv("EVENKEEL_SCENARIOS");
  return named != nullptr ? named : SourcePath("e2e/scenarios");
}

Json ConvertPolicy(Json policy) {
  policy["apiVersion"] = "descheduler/v1alpha2";
  policy["kind"] = "DeschedulerPolicy";
  const TempDir dir;
  WriteFile(dir / "policy.json", policy.dump(2));
  return YamlDocuments(MustRun({EvenkeelBinary(), "convert", dir / "policy.json"}));
}

}  // namespace

std::vector<std::string> ScenarioNames() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(ScenarioFolder())) {
    if (file.path().extension() == ".yaml") names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

Json LoadScenario(const std::string& name) { return Yaml(ReadFile(ScenarioFolder() / (name + ".yaml"))); }

Json ZoneRecovery(const std::string& changes) {
  Json scenario = Yaml(ReadFile(SourcePath("e2e/scenarios/zone-recovery.yaml")));
  scenario.erase("policy");
  scenario["profiles"]["spread"] =
      Yaml("pipeline: [removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}]");
  scenario.merge_patch(Yaml(changes));
  return scenario;
}

Json SpreadWorkload(const std::string& name, const std::string& placed, const std::string& when_unsatisfiable) {
  const Json constraint = {{"maxSkew", 1},
                           {"topologyKey", kZoneLabel},
                           {"whenUnsatisfiable", when_unsatisfiable},
                           {"labelSelector", {{"matchLabels", {{"app", name}}}}}};
  return {{"placed", Yaml(placed)}, {"spec", {{"topologySpreadConstraints", Json::array({constraint})}}}};
}

ControlPlaneOptions ScenarioControlPlane(const Json& scenario) {
  if (!scenario.contains("scoring")) return {};
  const Json fit = {{"name", "NodeResourcesFit"}, {"args", {{"scoringStrategy", {{"type", scenario.at("scoring")}}}}}};
  const Json profile = {{"pluginConfig", Json::array({fit})}};
  return {.scheduler_config = Json{{"profiles", Json::array({profile})}}.dump()};
}

Json ScenarioResources(const Json& scenario) {
  Json resources =
      scenario.contains("policy") ? ConvertPolicy(scenario.at("policy")) : Json::array({PolicyObject("default", "{}")});
  const Json profiles = scenario.value("profiles", Json::object());
  for (const auto& [name, spec] : profiles.items()) resources.push_back(ProfileObject(name, spec.dump()));

  for (Json& resource : resources) {
    Json& spec = resource["spec"];
    if (resource.at("kind") == "DeschedulingPolicy") {
      spec.merge_patch(Yaml("{mode: Enforce, triggers: {settleTime: 1s}, limits: {minReadyTime: 0s}}"));
      spec.merge_patch(scenario.value("policySpec", Json::object()));
    } else if (scenario.contains("allowDowntime")) {
      spec["evictor"]["allowDowntime"] = scenario.at("allowDowntime");
    }
  }
  return resources;
}

}  // namespace evenkeel::e2e
