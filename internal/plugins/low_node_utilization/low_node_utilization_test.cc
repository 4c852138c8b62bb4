#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

std::string LowArgs(const std::string& more = "") {
  return "{thresholds: {cpu: 20}, targetThresholds: {cpu: 50}" + more + "}";
}
N TenCpus(const char* name) { return N(name).Allocatable("cpu=10"); }

TEST(LowNodeUtilization, Arguments) {
  const std::vector<N> two = {TenCpus("a"), TenCpus("b")};
  const W web = W("web").On("a", 7).Requests("cpu=1");
  const std::vector<std::string> two_moves = {"web-0", "web-1"};
  // clang-format off
  CheckPlugin("lowNodeUtilization", {
      {"down to the target", LowArgs(), two, {web}, two_moves},
      {"an underused node is filled up to the target", LowArgs(), two, {W("web").On("a", 9).Requests("cpu=1")}, {"web-0", "web-1", "web-2", "web-3"}},
      {"it may land on an underused node outside the policy", LowArgs(), {TenCpus("a").Labels("pool=x"), TenCpus("b").Labels("pool=x"), TenCpus("c")},
       {W("web").On("a", 6).Requests("cpu=1")}, {"web-0"}, "", "{}", "nodeSelector: {matchLabels: {pool: x}}"},
      {"the mean leaves out nodes without the resource", "{thresholds: {x.io/gpu: 10}, targetThresholds: {x.io/gpu: 10}, useDeviationThresholds: true}",
       {N("a").Allocatable("x.io/gpu=4"), N("b").Allocatable("x.io/gpu=4"), N("c"), N("d"), N("e")}, {W("web").On("a", 4).Requests("x.io/gpu=1")}, two_moves},
      {"a node at the target is not overused", LowArgs(), two, {W("web").On("a", 5).Requests("cpu=1")}, {}},
      {"no underused node", LowArgs(), two, {web, W("api").On("b", 3).Requests("cpu=1")}, {}},
      {"a cordoned node is not underused", LowArgs(), {TenCpus("a"), TenCpus("b").Cordoned()}, {web}, {}},
      {"one large pod before many small ones", LowArgs(), two,
       {W("small").On("a", 3).Requests("cpu=1"), W("large").On("a", 2).Requests("cpu=2")}, {"large-0"}},
      {"the lower priority of two that would do", LowArgs(), two,
       {W("api").On("a", 3).Requests("cpu=1").Priority(9), W("web").On("a", 3).Requests("cpu=1")}, {"web-0"}},
      {"never above the target on landing", LowArgs(), two, {W("web").On("a").Requests("cpu=6")}, {}, "NoGain", "{allowDowntime: true}"},
      {"any resource makes a node overused", "{thresholds: {cpu: 20, pods: 20}, targetThresholds: {cpu: 50, pods: 50}}",
       {N("a").Allocatable("pods=10"), N("b").Allocatable("pods=10")}, {W("web").On("a", 6)}, {"web-0"}},
      {"extended resources", "{thresholds: {x.io/gpu: 20}, targetThresholds: {x.io/gpu: 50}}",
       {N("a").Allocatable("x.io/gpu=4"), N("b").Allocatable("x.io/gpu=4")}, {W("web").On("a", 3).Requests("x.io/gpu=1")}, {"web-0"}},
      {"numberOfNodes", LowArgs(", numberOfNodes: 1"), two, {web}, {}},
      {"numberOfNodes passed", LowArgs(", numberOfNodes: 1"), {TenCpus("a"), TenCpus("b"), TenCpus("c")}, {web}, two_moves},
      {"useDeviationThresholds", "{thresholds: {cpu: 5}, targetThresholds: {cpu: 5}, useDeviationThresholds: true}", two,
       {W("web").On("a", 4).Requests("cpu=1")}, two_moves},
      {"evictableNamespaces", LowArgs(", evictableNamespaces: {exclude: [default]}"), two,
       {W("web").On("a", 4).Requests("cpu=1"), W("api").Namespace("other").On("a", 2).Requests("cpu=1")}, {"api-0"}},
      {"evictionLimits", LowArgs(", evictionLimits: {node: 1}"), two, {web}, {"web-0"}, "Limit: evictionLimits.node allows 1"},
      {"terminating pods already count as gone", LowArgs(), two,
       {W("web").On("a", 5).Requests("cpu=1"), W("old").On("a", 3).Requests("cpu=1").EditPods([](auto& p) { p.terminating = true; })}, {}},
  });
  // clang-format on
}

TEST(LowNodeUtilization, ReportsAStuckNodeAfterMovesFromAnother) {
  const model::Cluster cluster =
      MakeCluster({TenCpus("a"), TenCpus("b"), TenCpus("c")},
                  {W("web").On("a", 7).Requests("cpu=1"), W("large").On("b").Requests("cpu=6")});
  Pipeline pipeline("pipeline: [{lowNodeUtilization: " + LowArgs() + "}]\nevictor: {allowDowntime: true}");
  const framework::Plan plan = pipeline.Plan(cluster);
  EXPECT_THAT(Victims(plan), ::testing::Each(::testing::StartsWith("web-")));
  EXPECT_EQ(plan.moves.size(), 2);
  ASSERT_EQ(plan.blocked.size(), 1);
  EXPECT_EQ(plan.blocked[0].example, "large-0");
}

TEST(LowNodeUtilization, MeasuredLoadMustPersist) {
  const model::Cluster cluster = MakeCluster({TenCpus("a"), TenCpus("b"), TenCpus("c")}, {W("web").On("a", 4)});
  Pipeline pipeline(
      "pipeline: [{lowNodeUtilization: " + LowArgs(", metricsUtilization: {source: KubernetesMetrics}") + "}]",
      "metricsProviders: [{source: KubernetesMetrics}]");
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ::testing::IsEmpty()) << "no samples yet";

  framework::LoadReport& report = pipeline.observations.loads[{"p0", {}}];
  report.pods["default/web-2"] = {.cpu = 3000};
  report.nodes[model::Symbol("a")] = {{.cpu = 7000}, {.cpu = 8000}};
  report.nodes[model::Symbol("b")] = report.nodes[model::Symbol("c")] = {{.cpu = 0}, {.cpu = 500}};
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ::testing::ElementsAre("web-2"));

  report.nodes[model::Symbol("a")].lowest.cpu = 1000;
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ::testing::IsEmpty()) << "a spike";

  report.nodes[model::Symbol("a")].lowest.cpu = 7000;
  report.nodes.erase(model::Symbol("c"));
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ::testing::IsEmpty()) << "it may land on a node of unknown load";
}

TEST(LowNodeUtilization, PrometheusLoadMovesOnePodANode) {
  const model::Cluster cluster = MakeCluster({N("a"), N("b")}, {W("web").On("a", 6)});
  const std::string profile =
      "pipeline: [{lowNodeUtilization: {thresholds: {MetricResource: 20}, targetThresholds: {MetricResource: 50}, "
      "metricsUtilization: {source: Prometheus, prometheus: {query: q}}}}]";
  EXPECT_THAT(std::string(Compile(profile).status().message()), ::testing::HasSubstr("no entry in metricsProviders"));

  Pipeline pipeline(profile, "metricsProviders: [{source: Prometheus, prometheus: {url: 'http://127.0.0.1:1'}}]");
  framework::LoadReport& report = pipeline.observations.loads[{"p0", {framework::LoadQuery::Source::kPrometheus, "q"}}];
  report.nodes[model::Symbol("a")] = {{.share = 0.9}, {.share = 0.9}};
  report.nodes[model::Symbol("b")] = {{.share = 0.1}, {.share = 0.1}};
  EXPECT_THAT(Moves(pipeline.Plan(cluster)), ::testing::ElementsAre("web-0 a>b"));
}

}  // namespace
}  // namespace evenkeel::testing
