// Each fault strikes in the middle of a recovery.

#include <csignal>

#include "absl/time/clock.h"
#include "e2e/faults/recovery.h"

namespace evenkeel::e2e {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;

constexpr char kEviction[] = "/eviction";

class Faults : public RecoveryTest {
 protected:
  OperatorOptions Candidate(const std::string& user) {
    return {.kubeconfig = cluster().Kubeconfig(user),
            .args = {"--leader-elect", "--leader-elect-lease-duration=6s", "--leader-elect-renew-deadline=4s",
                     "--leader-elect-retry-period=500ms"}};
  }

  int EvictionsBy(const std::string& user) {
    return std::ranges::count(cluster().audit().Evictions(), user, &AuditEntry::user);
  }

  // The fault meets the evictions of the second wave.
  void ExpectSurvives(const Fault& fault) {
    Begin(ThroughProxy());
    proxy().Inject(fault);
    ExpectCleanFinish();
    EXPECT_EQ(proxy().Unspent(), 0);
    EXPECT_EQ(cluster().EvictedByStatus(), kNeeded);
  }
};

TEST_F(Faults, OperatorIsKilled) {
  KillOperator(Begin());
  StartAndSyncOperator();
  ExpectCleanFinish();
}

// The replacements are Ready, so only the record of open moves can tell the next process that the budget is spent.
TEST_F(Faults, OperatorIsKilledWhileReplacementsWarmUp) {
  Operator& first = Begin({}, "policySpec: {limits: {minReadyTime: 1h}}");
  ExpectHeld();
  KillOperator(first);
  StartAndSyncOperator();
  ExpectQuietAfter(kBudget);
  cluster().EditPolicy("spec: {limits: {minReadyTime: 0s}}");
  ExpectCleanFinish();
  EXPECT_EQ(cluster().EvictedByStatus(), kNeeded);
}

TEST_F(Faults, LeaderIsFrozenPastItsLease) {
  Stage(Recovery());
  Operator& leader = StartOperator(Candidate(kOperatorUser));
  cluster().WaitUntilProfilesReady();
  StartOperator(Candidate(kSecondOperatorUser));
  RecoverHalfway();
  leader.Signal(SIGSTOP);
  Release();
  WaitFor("the standby to take over", [&] { return EvictionsBy(kSecondOperatorUser) > 0; });
  leader.Signal(SIGCONT);
  ExpectCleanFinish();
  EXPECT_EQ(EvictionsBy(kOperatorUser), kBudget);
}

TEST_F(Faults, LeaderHandsOverWhenItIsStopped) {
  OperatorOptions options = Candidate(kOperatorUser);
  options.args[1] = "--leader-elect-lease-duration=1h";  // Only a release lets the standby in.
  Operator& leader = Begin(options);
  StartOperator(Candidate(kSecondOperatorUser));
  EXPECT_EQ(leader.Stop(), 0);
  ExpectCleanFinish();
  EXPECT_EQ(EvictionsBy(kSecondOperatorUser), kNeeded - kBudget);
  EXPECT_EQ(cluster().EvictedByStatus(), kNeeded);
}

TEST_F(Faults, ApiServerRestarts) {
  Begin();
  cluster().KillApiServer();
  cluster().StartApiServer();
  Release();
  // The scheduler and the controllers back off for longer than the operator does.
  WaitFor(
      "the recovery",
      [&] {
        return cluster().Spread("web") == std::vector{5, 5, 5};
      },
      absl::Minutes(2));
  ExpectCleanFinish();
  EXPECT_EQ(cluster().EvictedByStatus(), kNeeded);
}

TEST_F(Faults, ConnectionsStallAndResume) {
  Begin(ThroughProxy());
  proxy().Stall();
  ExpectHeld();
  proxy().Resume();
  ExpectCleanFinish();
}

// Evictions would still get through, but the operator cannot see what they do.
TEST_F(Faults, WatchesStallAndAreCut) {
  Begin(ThroughProxy());
  proxy().Stall(/*only_watches=*/true);
  ExpectHeld();
  proxy().Cut();
  proxy().Resume();
  ExpectCleanFinish();
}

TEST_F(Faults, ConnectionsAreCutAgainAndAgain) {
  Begin(ThroughProxy());
  Release();
  for (int cut = 0; cut < 8; ++cut) {
    proxy().Cut();
    absl::SleepFor(absl::Milliseconds(250));
  }
  ExpectCleanFinish();
}

TEST_F(Faults, EvictionsReplyIsLost) { ExpectSurvives({.match = kEviction, .times = 2, .after_delivery = true}); }

TEST_F(Faults, EvictionIsLostOnItsWay) { ExpectSurvives({.match = kEviction}); }

TEST_F(Faults, EvictionIsAnswered429) {
  ExpectSurvives({.match = kEviction, .times = 2, .code = 429, .headers = "Retry-After: 1\r\n"});
}

TEST_F(Faults, EvictionIsAnswered500) { ExpectSurvives({.match = kEviction, .code = 500}); }

TEST_F(Faults, EvictionIsCarriedOutAndAnswered500) {
  ExpectSurvives({.match = kEviction, .code = 500, .after_delivery = true});
}

// KubeVirt's webhook answers 429 and starts a migration. Taking that for a refusal would start one for every pod.
TEST_F(Faults, BackgroundEvictionsSpendTheBudget) {
  constexpr int kPlenty = 100;
  proxy().Inject({.match = kEviction, .times = kPlenty, .code = 429, .body = "Eviction triggered evacuation of VMI"});
  StageAndStart(Recovery(R"(
recover: []
workloads: {web: {annotations: {descheduler.alpha.kubernetes.io/request-evict-only: ""}}}
)"),
                ThroughProxy());
  WaitFor("the first request", [&] { return proxy().Unspent() < kPlenty; });
  cluster().WaitUntilQuiet(absl::Seconds(3));
  EXPECT_EQ(proxy().Unspent(), kPlenty - 1) << "the next move waits until this one's replacement has a node";
  EXPECT_EQ(At(cluster().Policy(), "/status/openMoves").size(), 1);
}

// A move is recorded before it is sent.
TEST_F(Faults, StatusCannotBeWritten) {
  Begin(ThroughProxy());
  proxy().Inject({.match = "/status", .times = 1000, .code = 500});
  ExpectHeld();
  proxy().Heal();
  ExpectCleanFinish();
  EXPECT_TRUE(Eventually([&] { return cluster().EvictedByStatus() == kNeeded; }));
}

TEST_F(Faults, TokenRotates) {
  const std::string token_file = cluster().dir() / "token";
  WriteFile(token_file, cluster().TokenOf(kOperatorUser));
  Begin({.kubeconfig = cluster().KubeconfigWithTokenFile(token_file, proxy().url())});
  WriteFile(token_file, cluster().TokenOf(kSecondOperatorUser) + "\n");
  proxy().Inject({.match = cluster().TokenOf(kOperatorUser), .times = 1000, .code = 401});
  proxy().Cut();
  ExpectCleanFinish();
  EXPECT_EQ(EvictionsBy(kSecondOperatorUser), kNeeded - kBudget);
}

TEST_F(Faults, NodeFlaps) {
  Begin();
  cluster().FailNodes({"n3"});
  Release();
  for (int flap = 0; flap < 5; ++flap) {
    cluster().RecoverNodes({"n3"});
    absl::SleepFor(absl::Milliseconds(300));
    cluster().FailNodes({"n3"});
    absl::SleepFor(absl::Milliseconds(300));
  }
  ExpectHeld();
  cluster().RecoverNodes({"n3"});
  ExpectCleanFinish();
}

// The rollout is paused halfway, like a canary. Once it ends, only what it left uneven is moved.
TEST_F(Faults, RolloutStarts) {
  const std::string deployment = "/apis/apps/v1/namespaces/default/deployments/web";
  Begin();
  api().Patch(deployment, Yaml(R"(
spec:
  strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 0}}
  template: {metadata: {annotations: {release: second}}}
)"));
  WaitFor("the rollout to start", [&] { return At(api().Get(deployment), "/status/updatedReplicas") == 3; });
  api().Patch(deployment, Yaml("spec: {paused: true}"));
  ExpectHeld();

  cluster().EditPolicy("spec: {mode: Suspended}");
  api().Patch(deployment, Yaml("spec: {paused: false}"));
  cluster().Kubectl({"rollout", "status", "deployment/web"});
  cluster().WaitUntilQuiet();
  int surplus = 0;
  for (const int pods : cluster().Spread("web")) surplus += std::max(pods - 5, 0);
  cluster().EditPolicy("spec: {mode: Enforce}");
  ExpectQuietAfter(kBudget + surplus);
  ExpectNoWrongEviction();
  EXPECT_THAT(cluster().Spread("web"), ElementsAre(5, 5, 5));
}

// Unseen by the operator, the pod that it is about to evict is replaced by a namesake in the right zone.
TEST_F(Faults, StatefulSetPodIsRecreatedUnderTheSameName) {
  Begin(ThroughProxy(), "workloads: {web: {owner: StatefulSet, ownerSpec: {podManagementPolicy: Parallel}}}");
  proxy().Hold(kEviction);
  Release();
  std::string request;
  WaitFor("the next eviction", [&] { return !(request = proxy().Held()).empty(); });
  const size_t begin = request.find("web-");
  const std::string victim = request.substr(begin, request.find(kEviction) - begin);
  const std::string path = kPodsPath + ("/" + victim);
  proxy().Stall(/*only_watches=*/true);
  api().Delete(path);
  WaitFor("the namesake",
          [&] { return cluster().PodsPerDomain("web").at("c") > kBudget && cluster().kubelets().Idle(); });
  const Json uid = At(api().Get(path), "/metadata/uid");
  proxy().Hold("");
  const auto refusal = AllOf(Field(&AuditEntry::name, victim), Field(&AuditEntry::code, 409));
  WaitFor("the refusal", [&] { return testing::Value(cluster().audit().OperatorWrites(), Contains(refusal)); });
  proxy().Resume();

  ExpectQuietAfter(kNeeded - 1);
  ExpectNoWrongEviction();
  EXPECT_EQ(At(api().Get(path), "/metadata/uid"), uid);
  EXPECT_THAT(cluster().Spread("web"), ElementsAre(5, 5, 5));
  EXPECT_EQ(cluster().EvictedByStatus(), kNeeded - 1);
}

TEST_F(Faults, ProfileIsEdited) {
  Begin();
  cluster().EditProfile("spread", "spec: {evictor: {labelSelector: {matchLabels: {app: other}}}}");
  cluster().WaitUntilProfilesReady();
  ExpectHeld();
  cluster().EditProfile("spread", "spec: {evictor: {labelSelector: null}}");
  ExpectCleanFinish();
  EXPECT_EQ(cluster().EvictedByStatus(), kNeeded);
}

TEST_F(Faults, ProfileIsDeletedAndCreatedAgain) {
  Begin();
  cluster().Kubectl({"delete", "deschedulingprofile", "spread"});
  ExpectHeld();
  cluster().Create(ProfileObject("spread", At(Recovery(), "/profiles/spread").dump()));
  ExpectCleanFinish();
  EXPECT_EQ(cluster().EvictedByStatus(), kNeeded - kBudget);
}

// The API server's own cache of pods would hide etcd's compaction from watches.
class Compaction : public RecoveryTest {
  ControlPlaneOptions PlaneOptions() const override { return {.api_server_args = {"--watch-cache-sizes=pods#0"}}; }
};

TEST_F(Compaction, ExpiresTheWatchOfPods) {
  Begin(ThroughProxy());
  const auto lists_of_pods = [&] {
    return std::ranges::count_if(cluster().audit().Entries(),
                                 [](const AuditEntry& e) { return e.verb == "list" && e.resource == "pods"; });
  };
  const auto lists_before = lists_of_pods();
  proxy().Stall();
  ExpectHeld();
  cluster().CompactEtcd();
  proxy().Cut();
  proxy().Resume();
  ExpectCleanFinish();
  EXPECT_GT(lists_of_pods(), lists_before);
}

}  // namespace
}  // namespace evenkeel::e2e
