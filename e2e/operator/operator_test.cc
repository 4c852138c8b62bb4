// What a user sees of the operator: plans, statuses, edits and mistakes.

#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "e2e/harness/fixture.h"

namespace evenkeel::e2e {
namespace {

using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

using Running = ClusterTest;

// The value of `field` in each of the list's objects, sorted.
std::vector<std::string> Column(const Json& list, const std::string& field) {
  std::vector<std::string> values;
  for (const Json& row : list) values.push_back(row.value(field, ""));
  std::ranges::sort(values);
  return values;
}

TEST_F(Running, FirstPlanListsTheWholeRecovery) {
  StageAndStart(ZoneRecovery());
  Json first_plan;
  std::atomic<bool> listed = false;
  std::jthread follower([&](const std::stop_token& stop) {
    api().Follow(
        kProfilesPath, stop, [&](const Json&) { listed = true; },
        [&](const Json& profile, bool) {
          if (first_plan.empty()) first_plan = At(profile, "/status/plan");
        });
  });
  WaitFor("the watch of profiles", [&] { return listed.load(); });

  cluster().RecoverNodes({"n3"});
  const absl::Time settled = absl::Now() + absl::Seconds(1);
  ExpectQuietAfter(5);
  follower = {};

  EXPECT_THAT(Column(first_plan, "from"), ElementsAre("n1", "n1", "n1", "n2", "n2"));
  std::cout << "From the end of the settle time to the first eviction: "
            << cluster().audit().Evictions().front().time - settled << "\n";
}

TEST_F(Running, StatusAndEventsTellWhatHappened) {
  StageAndStart(ZoneRecovery());
  cluster().RecoverNodes({"n3"});
  ExpectQuietAfter(5);

  const Json profile = cluster().Profile("spread");
  EXPECT_EQ(Condition(profile, "Converged").value("status", ""), "True");
  EXPECT_EQ(At(profile, "/status/totals/moved"), 5);
  const Json recent = At(profile, "/status/recentEvictions");
  EXPECT_THAT(Column(recent, "from"), ElementsAre("n1", "n1", "n1", "n2", "n2"));
  EXPECT_THAT(Column(recent, "landed"), Each("n3"));
  EXPECT_THAT(Column(recent, "outcome"), Each("Moved"));
  EXPECT_THAT(At(cluster().Policy(), "/status/openMoves"), IsEmpty());

  const std::string table = cluster().Kubectl({"get", "deschedulingprofiles"});
  EXPECT_THAT(table, ContainsRegex("NAME +POLICY +MODE +READY +EVICTED +BLOCKED +LAST-RUN +AGE\n"
                                   "spread +default +Enforce +True +5 +0 +[0-9]+[sm]"));
  for (const AuditEntry& eviction : cluster().audit().Evictions()) {
    const Json events = api().List("/api/v1/events?fieldSelector=involvedObject.name%3D" + eviction.name);
    EXPECT_THAT(events.dump(), HasSubstr("spread")) << "no event names the profile that evicted " << eviction.name;
  }
}

TEST_F(Running, DryRunShowsThePlanThatEnforceCarriesOut) {
  StageAndStart(ZoneRecovery("policySpec: {mode: DryRun}"));
  cluster().RecoverNodes({"n3"});
  WaitFor("a plan", [&] { return !At(cluster().Profile("spread"), "/status/plan").empty(); });
  ExpectQuietAfter(0);
  const Json status = cluster().Profile("spread").at("status");
  EXPECT_EQ(status.at("mode"), "DryRun");
  EXPECT_EQ(At(status, "/lastPass/planned"), 5);
  EXPECT_EQ(cluster().EvictedByStatus(), 0);
  EXPECT_THAT(cluster().Spread("web"), ElementsAre(8, 7));

  cluster().EditPolicy("spec: {mode: Enforce}");
  ExpectQuietAfter(5);
  EXPECT_EQ(Column(At(cluster().Profile("spread"), "/status/recentEvictions"), "pod"),
            Column(status.at("plan"), "pod"));
}

TEST_F(Running, ProfileInDryRunHoldsBackUnderAnEnforcingPolicy) {
  StageAndStart(ZoneRecovery("{recover: [], profiles: {spread: {mode: DryRun}}}"));
  WaitFor("a plan", [&] { return At(cluster().Profile("spread"), "/status/plan").size() == 5; });
  ExpectQuietAfter(0);
}

TEST_F(Running, QuietClusterSeesNoPassesAndNoWrites) {
  const int port = FreePort();
  StageAndStart(ZoneRecovery("recover: []"), {.args = {absl::StrCat("--metrics-bind-address=127.0.0.1:", port)}});
  ExpectQuietAfter(5);
  const auto passes = [&] {
    const std::string metrics = HttpGet(port, "/metrics").body, name = "\nevenkeel_passes_total ";
    return std::stoi(metrics.substr(metrics.find(name) + name.size()));
  };
  const int passes_before = passes();
  ASSERT_GT(passes_before, 0);
  cluster().audit().Clear();

  // Heartbeats, and changes that no enabled plugin reads.
  const std::string pod = cluster().kubelets().Pods().front().name;
  for (int beat = 0; beat < 6; ++beat) {
    const Json heartbeat = {{"type", "Ready"}, {"lastHeartbeatTime", Timestamp(absl::Now() + absl::Seconds(beat))}};
    api().Patch("/api/v1/nodes/n1/status", {{"status", {{"conditions", Json::array({heartbeat})}}}}, kStrategicPatch);
    api().Patch(kPodsPath + ("/" + pod), {{"metadata", {{"annotations", {{"beat", std::to_string(beat)}}}}}});
    absl::SleepFor(absl::Milliseconds(250));
  }
  cluster().WaitUntilQuiet();

  EXPECT_THAT(cluster().audit().OperatorWrites(), IsEmpty());
  EXPECT_EQ(passes(), passes_before);
}

TEST_F(Running, EditTakesEffectWithoutARestart) {
  StageAndStart(
      ZoneRecovery("{recover: [], profiles: {spread: {pipeline: [removePodsViolatingTopologySpreadConstraint: {}]}}}"));
  cluster().WaitUntilProfilesPlanned();
  ExpectQuietAfter(0);

  cluster().Kubectl({"patch", "deschedulingprofile", "spread", "--type=json", "--patch", R"([{"op": "add",
      "path": "/spec/pipeline/0/removePodsViolatingTopologySpreadConstraint/constraints",
      "value": ["ScheduleAnyway"]}])"});
  ExpectQuietAfter(5);
  EXPECT_EQ(At(cluster().Profile("spread"), "/status/observedGeneration"), 2);
}

TEST_F(Running, BrokenProfilesSayWhyWhileOthersGoOn) {
  Stage(ZoneRecovery(R"(
recover: []
profiles:
  a-orphan: {policy: absent-policy, pipeline: [removeDuplicates: {}]}
  b-unknown-class: {evictor: {priorityThreshold: {name: absent-class}}, pipeline: [removeDuplicates: {}]}
  c-no-provider:
    pipeline:
      - lowNodeUtilization:
          thresholds: {cpu: 20}
          targetThresholds: {cpu: 50}
          metricsUtilization: {source: KubernetesMetrics}
)"));
  StartOperator();
  ExpectQuietAfter(5);
  EXPECT_EQ(At(cluster().Profile("spread"), "/status/totals/evicted"), 5);
  const std::map<std::string, std::string> causes = {
      {"a-orphan", "absent-policy"}, {"b-unknown-class", "absent-class"}, {"c-no-provider", "KubernetesMetrics"}};
  for (const auto& [name, cause] : causes) {
    const Json ready = Condition(cluster().Profile(name), "Ready");
    EXPECT_EQ(ready.value("status", ""), "False") << name;
    EXPECT_THAT(ready.value("message", ""), HasSubstr(cause));
  }

  cluster().Create(PolicyObject("absent-policy", "{}"));
  EXPECT_TRUE(Eventually([&] { return Condition(cluster().Profile("a-orphan"), "Ready").at("status") == "True"; }));
}

TEST_F(Running, KubectlApplyRefusesMistakes) {
  const struct {
    Json resource;
    std::string message;
  } mistakes[] = {
      {PolicyObject("p", "mode: enforce"), R"(Unsupported value: "enforce")"},
      {PolicyObject("p", "interval: 5m"), R"(unknown field "spec.interval")"},
      {PolicyObject("p", "triggers: {settleTime: soon}"), "spec.triggers.settleTime"},
      {PolicyObject("p", "limits: {maxUnavailablePerWorkload: lots}"), "spec.limits.maxUnavailablePerWorkload"},
      {PolicyObject("p", "limits: {total: -1}"), "spec.limits.total"},
      {PolicyObject("p", "windows: [{schedule: nightly, duration: 1h}]"), "spec.windows[0].schedule"},
      {ProfileObject("p", "policy: default"), "spec.pipeline: Required"},
      {ProfileObject("p", "pipeline: [removeDuplicate: {}]"), "removeDuplicate"},
      {ProfileObject("p", "pipeline: [{removeDuplicates: {}, removeFailedPods: {}}]"), "spec.pipeline[0]"},
      {ProfileObject("p", "pipeline: [removePodsViolatingTopologySpreadConstraint: {constraints: [Soft]}]"),
       R"(Unsupported value: "Soft")"},
      {ProfileObject("p", "pipeline: [lowNodeUtilization: {thresholds: {cpu: 60}, targetThresholds: {cpu: 50}}]"),
       "thresholds must not be above targetThresholds"},
  };
  for (const auto& mistake : mistakes) {
    const CommandResult result = cluster().TryKubectl({"apply", "-f", "-"}, mistake.resource.dump());
    EXPECT_NE(result.exit_code, 0) << mistake.resource;
    EXPECT_THAT(result.err, HasSubstr(mistake.message));
  }
  EXPECT_THAT(api().List(kPoliciesPath), IsEmpty());
  EXPECT_THAT(api().List(kProfilesPath), IsEmpty());
}

TEST_F(Running, ZoneThatReturnsNodeByNodeIsBalancedOnce) {
  StageAndStart(ZoneRecovery(R"(
nodes: {n4: {labels: {topology.kubernetes.io/zone: c}}, n5: {labels: {topology.kubernetes.io/zone: c}}}
recover: [n3, n4, n5]
)"));
  for (const char* node : {"n3", "n4"}) {
    cluster().RecoverNodes({node});
    ExpectQuietAfter(0);
  }
  const absl::Time last_returns = absl::Now();
  cluster().RecoverNodes({"n5"});
  ExpectQuietAfter(5);
  EXPECT_GE(cluster().audit().Evictions().front().time - last_returns, absl::Seconds(1)) << "the settle time";
  EXPECT_THAT(cluster().Spread("web"), ElementsAre(5, 5, 5));
}

TEST_F(Running, PodLifeTimeWakesAtTheDeadline) {
  StageAndStart(Yaml(R"(
nodes: {n1: }
policySpec: {limits: {total: 1}}
profiles: {main: {pipeline: [podLifeTime: {maxPodLifeTimeSeconds: 4}]}}
)"));
  const absl::Time created = absl::Now();
  cluster().AddWorkload("web", Yaml("placed: {n1: 2}"));
  ExpectQuietAfter(1);
  // A pod's creation time is in whole seconds.
  EXPECT_GE(cluster().audit().Evictions().front().time - created, absl::Seconds(3));
}

class RealNodeLifecycle : public ClusterTest {
  ControlPlaneOptions PlaneOptions() const override { return {.node_lifecycle = true}; }
};

TEST_F(RealNodeLifecycle, OutageMovesNothingAndRecoveryRebalances) {
  StageAndStart(ZoneRecovery("{recover: [], workloads: {web: {placed: {n1: 5, n2: 5, n3: 5}, owner: Deployment}}}"));
  cluster().FailNodes({"n3"});
  WaitFor("Kubernetes to replace zone c's pods", [&] { return cluster().Spread("web") == std::vector{8, 7}; });
  ExpectQuietAfter(0);

  cluster().kubelets().StartRecording();
  cluster().RecoverNodes({"n3"});
  ExpectQuietAfter(5);
  EXPECT_THAT(cluster().Spread("web"), ElementsAre(5, 5, 5));
  EXPECT_THAT(cluster().kubelets().Pods(), SizeIs(15));
  EXPECT_GE(cluster().kubelets().FewestReady("web"), 12);
}

}  // namespace
}  // namespace evenkeel::e2e
