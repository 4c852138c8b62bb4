// The switches, limits and brakes that hold evictions back, and that each of them lets go again.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "e2e/faults/recovery.h"

namespace evenkeel::e2e {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Controls : public RecoveryTest {
 protected:
  void ExpectPausedBy(const std::string& object) {
    Begin();
    cluster().Kubectl({"annotate", object, "descheduling.evenkeel.dev/paused=true"});
    ExpectHeld();
    cluster().Kubectl({"annotate", object, "descheduling.evenkeel.dev/paused-"});
    ExpectCleanFinish();
  }

  void SetCordon(const std::string& node, bool cordoned) {
    const Json taint = {{"key", "node.kubernetes.io/unschedulable"}, {"effect", "NoSchedule"}};
    api().Patch(absl::StrCat(kNodesPath, "/", node),
                {{"spec", {{"unschedulable", cordoned}, {"taints", cordoned ? Json::array({taint}) : Json()}}}});
  }

  // Gives the guest user the operator's rights, less those on one resource.
  void GrantAllBut(const std::string& resource) {
    Json rules = Json::array();
    for (Json rule : OperatorRules()) {
      Args resources = rule.at("resources");
      std::erase(resources, resource);
      rule["resources"] = resources;
      if (!resources.empty()) rules.push_back(rule);
    }
    cluster().Grant({{"kind", "User"}, {"name", kGuestUser}}, rules);
  }

  void ExpectNamesMissingPermission(const std::string& resource) {
    GrantAllBut(resource);
    Stage(Recovery("recover: []"));
    StartOperator({.kubeconfig = cluster().Kubeconfig(kGuestUser)});
    const auto conditions = [&] {
      return At(cluster().Policy(), "/status/conditions").dump() +
             At(cluster().Profile("spread"), "/status/conditions").dump();
    };
    ASSERT_TRUE(Eventually([&] { return testing::Value(conditions(), HasSubstr(resource)); }));
    ExpectQuietAfter(0);
    GrantAllBut("");
    ExpectCleanFinish();
  }
};

TEST_F(Controls, PausedPolicy) { ExpectPausedBy("deschedulingpolicy/default"); }

TEST_F(Controls, PausedProfile) { ExpectPausedBy("deschedulingprofile/spread"); }

TEST_F(Controls, PausedNamespace) { ExpectPausedBy("namespace/default"); }

TEST_F(Controls, SuspendedPolicy) {
  Begin();
  cluster().EditPolicy("spec: {mode: Suspended}");
  ExpectHeld();
  EXPECT_EQ(At(cluster().Profile("spread"), "/status/mode"), "Suspended");
  cluster().EditPolicy("spec: {mode: Enforce}");
  ExpectCleanFinish();
}

TEST_F(Controls, PolicysSelectorsBoundEveryProfile) {
  StageAndStart(Recovery("{recover: [], policySpec: {namespaceSelector: {matchLabels: {team: other}}}}"));
  ExpectQuietAfter(0);
  cluster().EditPolicy("spec: {namespaceSelector: null, nodeSelector: {matchLabels: {kubernetes.io/hostname: n2}}}");
  WaitForEvictions(1);
  cluster().WaitUntilQuiet();
  EXPECT_EQ(cluster().PodsPerDomain("web").at("a"), 8);
}

TEST_F(Controls, WindowClosesByItselfAndFollowsItsTimeZone) {
  Begin();
  const absl::Time now = absl::Now();
  const absl::Time opened = absl::FromUnixSeconds(absl::ToUnixSeconds(now) / 60 * 60);
  const auto set_window = [&](const std::string& zone, absl::Duration duration) {
    const std::string schedule = absl::FormatTime("%M %H * * *", opened, absl::FixedTimeZone(9 * 3600));
    cluster().EditPolicy(absl::StrFormat("spec: {windows: [{schedule: '%s', timeZone: %s, duration: %ds}]}", schedule,
                                         zone, absl::ToInt64Seconds(duration)));
  };
  set_window("Asia/Tokyo", now - opened + absl::Seconds(2));
  AwaitCondition("WindowClosed", "True");
  set_window("UTC", absl::Hours(1));
  ExpectHeld();
  set_window("Asia/Tokyo", absl::Hours(1));
  ExpectCleanFinish();
  AwaitCondition("WindowClosed", "False");
}

TEST_F(Controls, SlidingLimitSurvivesARestart) {
  Operator& first = Begin({}, "policySpec: {limits: {total: 2, period: 1h}}");
  ExpectHeld();
  KillOperator(first);
  StartAndSyncOperator();
  ExpectQuietAfter(kBudget);
  cluster().EditPolicy("spec: {limits: {period: 1s}}");
  ExpectCleanFinish();
}

TEST_F(Controls, TwoPoliciesShareAWorkloadsBudget) {
  Stage(Recovery());
  cluster().Create(PolicyObject("second", cluster().Policy().at("spec").dump()));
  cluster().Create(ProfileObject("duplicates", "{policy: second, pipeline: [removeDuplicates: {}]}"));
  StartOperator();
  cluster().WaitUntilProfilesReady();
  RecoverHalfway();
  ExpectCleanFinish();
}

TEST_F(Controls, MaxPendingBoundsTheReplacementsLeftForAnAutoscaler) {
  Json scenario = ZoneRecovery(R"(
recover: []
nodes: {n3: {pods: 0}}
workloads: null
policySpec: {limits: {maxPending: 2}}
profiles: {spread: {pipeline: [removePodsViolatingTopologySpreadConstraint: {nodeFit: false}]}}
)");
  for (const char* name : {"one", "two", "three"}) {
    scenario["workloads"][name] = SpreadWorkload(name, "{n1: 4, n2: 4}", "DoNotSchedule");
  }
  StageAndStart(scenario);
  ExpectQuietAfter(2);
  EXPECT_EQ(cluster().PendingPods(), 2);

  cluster().AddNode("n4", At(ZoneRecovery(), "/nodes/n3"));
  ExpectQuietAfter(6);
  for (const char* name : {"one", "two", "three"}) EXPECT_THAT(cluster().Spread(name), ElementsAre(3, 3, 2));
}

TEST_F(Controls, OutageWaitLiftsAfterItsGrace) {
  StageAndStart(Recovery("{nodes: {n4: {labels: {topology.kubernetes.io/zone: c}}}, recover: [n4]}"));
  AwaitCondition("OutageWait", "True");
  ExpectQuietAfter(0);
  cluster().EditPolicy("spec: {triggers: {outageGrace: 5s}}");
  ExpectCleanFinish();
  AwaitCondition("OutageWait", "False");
}

TEST_F(Controls, DrainPausesBalancing) {
  Begin();
  SetCordon("n1", true);
  cluster().Kubectl({"drain", "n1", "--pod-selector=app=scratch", "--delete-emptydir-data"});
  EXPECT_THAT(AwaitCondition("DrainBrake", "True"), HasSubstr("n1"));
  ExpectHeld();
  SetCordon("n1", false);
  ExpectCleanFinish();
  AwaitCondition("DrainBrake", "False");
}

TEST_F(Controls, LongStandingCordonIsNoDrain) {
  Stage(Recovery("nodes: {n4: {labels: {topology.kubernetes.io/zone: a}}}"));
  cluster().AddWorkload("resident", Yaml("{placed: {n4: 1}, owner: none}"));
  SetCordon("n4", true);
  StartOperator();
  cluster().WaitUntilProfilesReady();
  cluster().RecoverNodes({"n3"});
  ExpectCleanFinish();
}

// No pod can start, as when a registry is down. Moves of three workloads time out, and a fourth is then spared.
TEST_F(Controls, FailingReplacementsStopAllEvicting) {
  Json scenario = ZoneRecovery("{recover: [], workloads: null, policySpec: {limits: {moveTimeout: 2s}}}");
  for (const char* name : {"one", "two", "three"}) scenario["workloads"][name] = SpreadWorkload(name, "{n1: 2, n2: 1}");
  cluster().kubelets().Configure({.ready_after = absl::InfiniteDuration()});
  StageAndStart(scenario);
  AwaitCondition("ReplacementBrake", "True");
  cluster().AddWorkload("late", SpreadWorkload("late", "{n1: 2, n2: 1}"));
  EXPECT_FALSE(Eventually([&] { return Evictions() > 3; }, absl::Seconds(2)));

  Release();
  AwaitCondition("ReplacementBrake", "False");
  ExpectQuietAfter(4);
  EXPECT_THAT(cluster().Spread("late"), ElementsAre(1, 1, 1));
}

// The nodes are never quiet for the settle time, and one is always cordoned on its way out.
TEST_F(Controls, RecoveryCompletesWhileNodesAreReplaced) {
  const Json spare = Yaml("taints: [{key: batch, effect: NoSchedule}]");
  StageAndStart(Recovery("policySpec: {triggers: {settleTime: 3s, maxDelay: 4s}}"));
  cluster().AddNode("spare-0", spare);
  cluster().RecoverNodes({"n3"});
  int replaced = 0;
  WaitFor("the recovery", [&] {
    const std::string old_node = absl::StrCat("spare-", replaced++);
    SetCordon(old_node, true);
    cluster().AddNode(absl::StrCat("spare-", replaced), spare);
    absl::SleepFor(absl::Seconds(1));
    api().Delete(absl::StrCat(kNodesPath, "/", old_node));
    return Evictions() >= kNeeded;
  });
  ExpectCleanFinish();
}

TEST_F(Controls, MissingPermissionToWatchIsNamed) { ExpectNamesMissingPermission("poddisruptionbudgets"); }

TEST_F(Controls, MissingPermissionToEvictIsNamed) { ExpectNamesMissingPermission("pods/eviction"); }

TEST_F(Controls, ProbesTellWhetherTheServerIsInReach) {
  const int port = FreePort();
  OperatorOptions options = ThroughProxy();
  options.args = {absl::StrCat("--health-probe-bind-address=127.0.0.1:", port)};
  Begin(options);
  EXPECT_TRUE(Eventually([&] { return HttpGet(port, "/readyz").ok(); }));

  proxy().Inject({.times = 100000});
  proxy().Cut();
  EXPECT_TRUE(Eventually([&] { return HttpGet(port, "/readyz").code >= 500; }));
  EXPECT_TRUE(HttpGet(port, "/healthz").ok()) << "a restart would not help";
  proxy().Heal();
  EXPECT_TRUE(Eventually([&] { return HttpGet(port, "/readyz").ok(); }));
  ExpectCleanFinish();
}

}  // namespace
}  // namespace evenkeel::e2e
