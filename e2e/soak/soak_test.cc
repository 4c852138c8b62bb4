#include <cstdlib>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "e2e/harness/fixture.h"

namespace evenkeel::e2e {
namespace {

class Soak : public ClusterTest {
 protected:
  // A node and a workload come and go, under names and labels that were never used before, and the workload is
  // rebalanced in between. Anything that the operator keeps by name would pile up.
  void ChurnOnce(int round) {
    const std::string name = absl::StrCat("churn-", round);
    cluster().AddNode(name, {{"labels", {{kZoneLabel, "c"}, {name, name}}}});
    cluster().AddWorkload(name, SpreadWorkload(name, "{n1: 4, n2: 4}"));
    WaitFor(name + " to be rebalanced", [&] {
      return cluster().Spread(name) == std::vector{3, 3, 2} && cluster().kubelets().Idle();
    });
    api().Delete("/apis/apps/v1/namespaces/default/replicasets/" + name);
    api().Delete(absl::StrCat(kPodsPath, "?labelSelector=app%3D", name));
    api().Delete(absl::StrCat(kNodesPath, "/", name));
  }
};

// The stop comes at a different moment of the start each time: while connecting, listing, electing or planning.
TEST_F(Soak, StartsAndStops200Times) {
  Stage(ZoneRecovery("{recover: [], policySpec: {mode: DryRun, triggers: {settleTime: 0s}}}"));
  for (int run = 0; run < 200; ++run) {
    Operator process(cluster(),
                     {.args = {"--leader-elect", absl::StrCat("--metrics-bind-address=127.0.0.1:", FreePort()),
                               absl::StrCat("--health-probe-bind-address=127.0.0.1:", FreePort())}});
    WaitFor("the operator's first line", [&] { return !process.Log().empty(); });
    absl::SleepFor(absl::Milliseconds(run % 50) * (run % 50) / 5);
    ASSERT_EQ(process.Stop(), 0) << "run " << run << "\n" << process.Log();
  }
}

TEST_F(Soak, MemoryIsFlatUnderChurn) {
  const char* text = std::getenv("EVENKEEL_CHURN");
  absl::Duration length = absl::Minutes(20);
  ASSERT_TRUE(text == nullptr || absl::ParseDuration(text, &length)) << "EVENKEEL_CHURN must be a duration such as 20m";
  const Operator& process = StageAndStart(
      ZoneRecovery("{recover: [], nodes: {n3: null}, workloads: null, policySpec: {triggers: {settleTime: 200ms}}}"));
  cluster().kubelets().Configure({.ready_after = absl::Milliseconds(100), .gone_after = absl::Milliseconds(100)});

  constexpr int kSamples = 10;
  const absl::Time start = absl::Now();
  std::vector<double> mib;
  int rounds = 0;
  std::cout << "seconds  rounds  evictions  resident MiB\n";
  for (int sample = 1; sample <= kSamples; ++sample) {
    while (absl::Now() - start < length * sample / kSamples) ChurnOnce(rounds++);
    mib.push_back(process.MemoryMib("VmRSS"));
    std::cout << absl::StrFormat("%7d %7d %10d %13.1f", absl::ToInt64Seconds(absl::Now() - start), rounds, Evictions(),
                                 mib.back())
              << std::endl;
  }
  // The first half lets bounded lists and the allocator's pools fill.
  EXPECT_LE(mib.back(), mib[kSamples / 2 - 1] * 1.05);
}

}  // namespace
}  // namespace evenkeel::e2e
