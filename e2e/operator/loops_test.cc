// When moves do not stick, evictions must die out and the status must say why.

#include "e2e/harness/fixture.h"

namespace evenkeel::e2e {
namespace {

using testing::HasSubstr;

class PackingScheduler : public ClusterTest {
  ControlPlaneOptions PlaneOptions() const override { return ScenarioControlPlane(Yaml("scoring: MostAllocated")); }
};

// The policy says that the scheduler prefers the empty n2. In truth it sends every replacement back to n1.
TEST_F(PackingScheduler, CostsAFewEvictionsAndShowsInACondition) {
  Json scenario = Yaml(R"(
nodes: {n1: {cpu: 64, memory: 64Gi}, n2: {cpu: 64, memory: 64Gi}}
allowDowntime: true
policySpec: {limits: {maxInFlight: 3}}
profiles: {main: {pipeline: [lowNodeUtilization: {thresholds: {cpu: 10}, targetThresholds: {cpu: 20}}]}}
)");
  for (int i = 0; i < 20; ++i) {
    scenario["workloads"]["w" + std::to_string(i)] = Yaml("{placed: {n1: 1}, requests: {cpu: 1, memory: 1Gi}}");
  }
  StageAndStart(scenario);
  WaitForEvictions(1);
  cluster().WaitUntilQuiet(absl::Seconds(4));

  EXPECT_EQ(Evictions(), 3) << "the first wave, and no try for each of the other workloads";
  EXPECT_EQ(At(cluster().Profile("main"), "/status/totals/returned"), Evictions());
  EXPECT_EQ(At(cluster().Policy(), "/status/backoffs").size(), Evictions());
  const Json mismatch = Condition(cluster().Policy(), "SchedulerMismatch");
  EXPECT_EQ(mismatch.value("status", ""), "True");
  EXPECT_THAT(mismatch.value("message", ""), HasSubstr("scheduler"));

  // A restart forgets none of it.
  const int evictions = Evictions();
  KillOperator(operators().front());
  StartAndSyncOperator();
  ExpectQuietAfter(evictions);
}

using Consolidator = ClusterTest;

// Whenever pods have settled on n3, something drains it, as a consolidating autoscaler does with a thinly used node.
TEST_F(Consolidator, IsNotFoughtForEver) {
  StageAndStart(ZoneRecovery("{recover: [], workloads: {web: {placed: {n1: 3, n2: 3}}}}"));
  WaitForEvictions(2);
  int drains = 0;
  for (; drains < 5; ++drains) {
    cluster().WaitUntilQuiet(absl::Seconds(2));
    if (cluster().PodsPerDomain("web").at("c") == 0) break;
    api().Delete("/api/v1/nodes/n3");
    api().Delete(kPodsPath + std::string("?fieldSelector=spec.nodeName%3Dn3"));
    WaitFor("the pods to return", [&] { return cluster().Spread("web") == std::vector{3, 3}; });
    cluster().AddNode("n3", At(ZoneRecovery(), "/nodes/n3"));
  }

  EXPECT_LE(drains, 3);
  EXPECT_EQ(Evictions(), 2 * drains);
  EXPECT_THAT(At(cluster().Profile("spread"), "/status/blocked").dump(), HasSubstr("Contested"));
  EXPECT_EQ(Condition(cluster().Policy(), "Contested").value("status", ""), "True");
}

}  // namespace
}  // namespace evenkeel::e2e
