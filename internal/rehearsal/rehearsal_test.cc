#include "internal/rehearsal/rehearsal.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "internal/testing/builders.h"

namespace evenkeel::rehearsal {
namespace {

using model::Symbol;
using testing::kNow;
using testing::MakeSelector;
using testing::NodeBuilder;
using ::testing::UnorderedElementsAre;
using testing::WorkloadBuilder;

// "NAME@NODE" for each pod that serves.
std::vector<std::string> Serving(const model::Cluster& cluster) {
  std::vector<std::string> pods;
  cluster.ForEachPod([&](const model::Pod& pod) {
    if (pod.live() && pod.ready) pods.push_back(pod.name.str() + "@" + pod.node_name.str());
  });
  return pods;
}

TEST(Rehearsal, AnOutageAndItsEndTreatEachOwnerAsKubernetesDoes) {
  model::Cluster cluster = testing::MakeCluster(
      {NodeBuilder("a"), NodeBuilder("b")},
      {WorkloadBuilder("web").On("a"),
       WorkloadBuilder("db").Owner("StatefulSet").On("a").NodeSelector("kubernetes.io/hostname=a"),
       WorkloadBuilder("agent").Owner("DaemonSet").On("a"), WorkloadBuilder("bare").Owner("").On("a")},
      {model::DisruptionBudget{.ns = Symbol("default"),
                               .name = Symbol("all"),
                               .disruptions_allowed = 2,
                               .current_healthy = 4,
                               .desired_healthy = 2}});
  const auto allowed = [&] { return cluster.BudgetsOf(Symbol("default"), {})[0]->disruptions_allowed; };
  const model::Selector a = MakeSelector("kubernetes.io/hostname=a");

  const Outcome outage = FailNodes(cluster, a, kNow);
  EXPECT_EQ(outage.pods, 4);
  EXPECT_EQ(outage.replaced, 1);
  EXPECT_EQ(StartPendingPods(cluster, {}, kNow), 1);
  EXPECT_THAT(Serving(cluster), UnorderedElementsAre("web-0-replacement@b"));
  EXPECT_EQ(allowed(), 0);

  EXPECT_EQ(RecoverNodes(cluster, a, kNow).replaced, 1);
  EXPECT_EQ(StartPendingPods(cluster, {}, kNow), 1);
  EXPECT_THAT(Serving(cluster), UnorderedElementsAre("web-0-replacement@b", "db-0@a", "agent-0@a"));
  EXPECT_EQ(cluster.pod_count(), 3);
  EXPECT_EQ(allowed(), 1);
}

TEST(Rehearsal, ADeadZoneStillCountsInAHardSpreadConstraint) {
  model::Cluster cluster =
      testing::MakeCluster({NodeBuilder("a").Zone("a"), NodeBuilder("b").Zone("b")},
                           {WorkloadBuilder("web").On("a").On("b").Spread(model::kZoneLabel.str(), true)});
  EXPECT_EQ(FailNodes(cluster, MakeSelector("topology.kubernetes.io/zone=a"), kNow).replaced, 1);
  EXPECT_EQ(StartPendingPods(cluster, {}, kNow), 0);
}

TEST(Rehearsal, RecoveryKeepsACordonAndOtherTaints) {
  model::Cluster cluster = testing::MakeCluster({NodeBuilder("a").Taint("gpu").Cordoned().Down(absl::Hours(1))}, {});
  RecoverNodes(cluster, {}, kNow);
  const model::Node& node = *cluster.node(0);
  EXPECT_FALSE(node.down());
  EXPECT_TRUE(node.unschedulable);
  EXPECT_TRUE(node.HasTaint(model::TaintMeaning::kOrdinary));
}

}  // namespace
}  // namespace evenkeel::rehearsal
