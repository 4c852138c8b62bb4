#pragma once

#include "e2e/harness/fixture.h"
#include "e2e/harness/proxy.h"

namespace evenkeel::e2e {

// A zone recovery that a test can stop halfway. `web` needs five evictions and may have two pods down. Two protected
// workloads are just as badly spread.
class RecoveryTest : public ClusterTest {
 protected:
  static constexpr int kReplicas = 15, kNeeded = 5, kBudget = 2;
  static constexpr char kSecret[] = "a-secret-in-the-environment";

  void TearDown() override {
    if (proxy_) proxy_->Resume();
    for (const Operator& process : operators()) {
      EXPECT_THAT(process.Log(), testing::Not(testing::HasSubstr(kSecret)));
      EXPECT_THAT(process.Log(), testing::Not(testing::HasSubstr(cluster().TokenOf(kOperatorUser))));
    }
    ClusterTest::TearDown();
  }

  static Json Recovery(const std::string& changes = "{}") {
    Json scenario = ZoneRecovery(R"(
workloads:
  web: {owner: Deployment}
  scratch: {spec: {volumes: [{name: data, emptyDir: {}}]}}
  opted-out: {annotations: {karpenter.sh/do-not-disrupt: "true"}}
)");
    Json& workloads = scenario["workloads"];
    for (const char* name : {"scratch", "opted-out"})
      workloads[name].merge_patch(SpreadWorkload(name, "{n1: 2, n2: 1}"));
    workloads["web"]["container"]["env"] = Json::array({{{"name", "PASSWORD"}, {"value", kSecret}}});
    scenario["policySpec"]["limits"]["maxUnavailablePerWorkload"] = kBudget;
    scenario.merge_patch(Yaml(changes));
    return scenario;
  }

  FaultProxy& proxy() {
    if (!proxy_) proxy_ = std::make_unique<FaultProxy>(cluster());
    return *proxy_;
  }
  OperatorOptions ThroughProxy() { return {.kubeconfig = cluster().Kubeconfig(kOperatorUser, proxy().url())}; }

  // Brings the zone back and returns in mid-recovery: the budget is spent, and stays so until Release().
  void RecoverHalfway() {
    cluster().kubelets().Configure({.ready_after = absl::InfiniteDuration()});
    cluster().RecoverNodes({"n3"});
    WaitFor("the first replacements", [&] { return cluster().PodsPerDomain("web").at("c") >= kBudget; });
  }
  Operator& Begin(const OperatorOptions& options = {}, const std::string& changes = "{}") {
    Operator& process = StageAndStart(Recovery(changes), options);
    RecoverHalfway();
    return process;
  }
  // Lets replacements become Ready.
  void Release() { cluster().kubelets().Configure({}); }

  // With the budget free again, the operator still evicts no more.
  void ExpectHeld() {
    Release();
    ExpectQuietAfter(kBudget);
  }

  // Waits until the policy has a condition of this type and status, and returns its message.
  std::string AwaitCondition(const std::string& type, const std::string& status) {
    Json condition;
    WaitFor(type + " to be " + status, [&] {
      condition = Condition(cluster().Policy(), type);
      return condition.value("status", "False") == status;
    });
    return condition.value("message", "");
  }

  // From the audit log: each eviction takes one pod of `web` down, and each start of one brings a pod back.
  void ExpectNoWrongEviction() {
    int down = 0;
    for (const AuditEntry& entry : cluster().audit().Entries()) {
      if (entry.user == kKubeletUser && entry.code == 200 && entry.name.starts_with("web-"))
        down = std::max(down - 1, 0);
      EXPECT_FALSE(entry.by_operator && entry.verb.starts_with("delete")) << entry.resource;
      if (!entry.by_operator || entry.resource != "pods/eviction") continue;
      EXPECT_THAT(entry.name, testing::StartsWith("web-")) << "a protected pod";
      // The server does not read the body of a request that it forbids.
      EXPECT_TRUE(entry.code == 403 || !entry.uid_precondition.empty()) << entry.name;
      down += entry.code == 201 ? 1 : 0;
      EXPECT_LE(down, kBudget) << "after " << entry.name;
    }
  }

  // The recovery ends as if nothing had happened.
  void ExpectCleanFinish() {
    Release();
    ExpectQuietAfter(kNeeded);
    ExpectNoWrongEviction();
    EXPECT_THAT(cluster().Spread("web"), testing::ElementsAre(5, 5, 5));
    EXPECT_GE(cluster().kubelets().FewestReady("web"), kReplicas - kBudget);
    EXPECT_THAT(cluster().Profile("spread").dump() + cluster().Policy().dump(),
                testing::Not(testing::HasSubstr(kSecret)));
  }

 private:
  std::unique_ptr<FaultProxy> proxy_;
};

}  // namespace evenkeel::e2e
