#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(HighNodeUtilization, Arguments) {
  const char* args = "{thresholds: {cpu: 30}}";
  const char* downtime = "{allowDowntime: true}";
  const char* packs = "{scheduler: {scoring: MostAllocated}}";
  const auto node = [](const char* name) { return N(name).Allocatable("cpu=10,memory=10Gi"); };
  const auto pod = [](const char* name, const char* on, int size) {
    return W(name).On(on).Requests(absl::StrCat("cpu=", size, ",memory=", size, "Gi"));
  };
  const std::vector<N> two = {node("a"), node("b")};
  const W busy = pod("busy", "b", 5);
  // clang-format off
  CheckPlugin("highNodeUtilization", {
      {"empties a node, largest pod first", args, two, {pod("x", "a", 1), pod("y", "a", 2), busy}, {"y-0", "x-0"}, "", downtime, packs},
      {"a scheduler that spreads would undo it", args, two, {pod("x", "a", 1), busy}, {}, "back on a", downtime},
      {"all or nothing", args, two, {pod("x", "a", 1), pod("y", "a", 2), pod("busy", "b", 8)}, {}, "NoGain", downtime, packs},
      {"a protected pod keeps the node", args, two, {pod("x", "a", 2), pod("y", "a", 1).Owner(""), busy}, {}, "no owner", downtime, packs},
      {"a DaemonSet's pod does not", args, two, {pod("x", "a", 2), pod("y", "a", 1).Owner("DaemonSet"), busy}, {"x-0"}, "", downtime, packs},
      {"the last Ready pod stays", args, two, {pod("x", "a", 1), busy}, {}, "LastReadyPod", "{}", packs},
      {"every node underused", args, {node("a"), node("b"), node("c")}, {pod("x", "a", 1), pod("y", "b", 2), pod("z", "c", 3)},
       {"x-0", "y-0"}, "", downtime, packs},
      {"not onto a node that could go instead", args, two, {pod("x", "a", 1), pod("agent", "b", 2).Owner("DaemonSet")}, {},
       "NoGain", downtime, packs},
      {"numberOfNodes", "{thresholds: {cpu: 30}, numberOfNodes: 1}", two, {pod("x", "a", 1), busy}, {}, "", downtime, packs},
      {"evictionModes", "{thresholds: {cpu: 30}, evictionModes: [OnlyThresholdingResources]}", two,
       {pod("x", "a", 1), W("y").On("a").Requests("memory=1Mi"), busy}, {"x-0"}, "", downtime, packs},
      {"evictableNamespaces", "{thresholds: {cpu: 30}, evictableNamespaces: {exclude: [system]}}", two,
       {pod("x", "a", 1), pod("y", "a", 1).Namespace("system"), busy}, {"x-0"}, "", downtime, packs},
      {"a cordoned node is not drained", args, {node("a").Cordoned(), node("b")}, {pod("x", "a", 1), busy}, {}, "", downtime, packs},
  });
  // clang-format on
}

TEST(HighNodeUtilization, MeasuredLoadOutranksRequests) {
  const model::Cluster cluster =
      MakeCluster({N("a"), N("b")}, {W("x").On("a").Requests("cpu=7"), W("y").On("b").Requests("cpu=1")});
  Pipeline pipeline(
      "{evictor: {allowDowntime: true}, pipeline: [{highNodeUtilization: {thresholds: {cpu: 20}, "
      "metricsUtilization: {source: KubernetesMetrics}}}]}",
      "{scheduler: {scoring: MostAllocated}, metricsProviders: [{source: KubernetesMetrics}]}");
  framework::LoadReport& report = pipeline.observations.loads[{"p0", {}}];
  report.nodes[model::Symbol("a")] = {{.cpu = 100}, {.cpu = 100}};
  report.nodes[model::Symbol("b")] = {{.cpu = 9000}, {.cpu = 9000}};
  EXPECT_THAT(Moves(pipeline.Plan(cluster)), ::testing::ElementsAre("x-0 a>b"));
  report.nodes[model::Symbol("a")].highest.cpu = 9000;
  EXPECT_THAT(Moves(pipeline.Plan(cluster)), ::testing::IsEmpty()) << "a dip";
}

}  // namespace
}  // namespace evenkeel::testing
