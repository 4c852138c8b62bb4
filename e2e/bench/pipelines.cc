#include "e2e/bench/pipelines.h"

#include "absl/strings/str_cat.h"
#include "e2e/harness/support.h"

namespace evenkeel::bench {
namespace {

// Each plugin's arguments, where it needs some to find work.
constexpr std::pair<const char*, const char*> kPlugins[] = {
    {"removePodsViolatingTopologySpreadConstraint", "{constraints: [DoNotSchedule, ScheduleAnyway]}"},
    {"removeDuplicates", "{}"},
    {"lowNodeUtilization",
     "{thresholds: {cpu: 20, memory: 20, pods: 20}, targetThresholds: {cpu: 50, memory: 50, pods: 50}}"},
    {"highNodeUtilization", "{thresholds: {cpu: 40, memory: 40, pods: 40}}"},
    {"removePodsViolatingNodeTaints", "{}"},
    {"removePodsViolatingNodeAffinity", "{nodeAffinityType: [requiredDuringSchedulingIgnoredDuringExecution]}"},
    {"removePodsViolatingInterPodAntiAffinity", "{}"},
    {"removePodsHavingTooManyRestarts", "{podRestartThreshold: 100}"},
    {"podLifeTime", "{maxPodLifeTimeSeconds: 60}"},  // Every pod is overdue, whatever the date.
    {"removeFailedPods", "{}"},
};

std::string PolicyWithOnly(const std::string& plugin, const std::string& arguments) {
  const std::string head = "---\napiVersion: descheduling.evenkeel.dev/v1alpha1\nmetadata: {name: default}\n";
  const std::string scoring = plugin == "highNodeUtilization" ? "MostAllocated" : "LeastAllocated";
  return absl::StrCat(head, "kind: DeschedulingPolicy\nspec: {scheduler: {scoring: ", scoring, "}}\n", head,
                      "kind: DeschedulingProfile\nspec: {pipeline: [{", plugin, ": ", arguments, "}]}\n");
}

}  // namespace

std::string PolicyFile(const std::string& name) { return e2e::SourcePath("e2e/bench/policies/" + name + ".yaml"); }

std::vector<NamedPolicy> Pipelines() {
  std::vector<NamedPolicy> pipelines = {{"seven-plugins", e2e::ReadFile(PolicyFile("seven-plugins"))}};
  for (const auto& [plugin, arguments] : kPlugins) pipelines.push_back({plugin, PolicyWithOnly(plugin, arguments)});
  return pipelines;
}

}  // namespace evenkeel::bench
