#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "e2e/bench/imbalance.h"
#include "e2e/bench/manifests.h"
#include "internal/kube/snapshot.h"

namespace evenkeel::bench {
namespace {

std::string Text(const Blueprint& blueprint) {
  std::string text;
  ForEachManifest(blueprint, Detail::kLean, [&](const std::string&, const std::string& json) { text += json; });
  return text;
}

TEST(Clusters, ASeedGivesOneCluster) {
  EXPECT_TRUE(Text(Draw(Shapes().front(), 30, 1)) == Text(Draw(Shapes().front(), 30, 1)));
  EXPECT_FALSE(Text(Draw(Shapes().front(), 30, 1)) == Text(Draw(Shapes().front(), 30, 2)));
}

TEST(Clusters, EveryShapeDecodesToThirtyRunningPodsANode) {
  for (const Shape& shape : Shapes()) {
    model::Cluster cluster;
    ForEachManifest(Draw(shape, 30, 1), Detail::kFull, [&](const std::string& key, const std::string& json) {
      absl::StatusOr<model::Object> object = kube::ParseObject(json);
      ASSERT_TRUE(object.ok()) << key << ": " << object.status();
      cluster.Apply(*std::move(object));
    });
    int running = 0;
    cluster.ForEachPod([&](const model::Pod& pod) { running += pod.ready && pod.bound() ? 1 : 0; });
    EXPECT_EQ(cluster.node_count(), 30) << shape.name;
    EXPECT_EQ(running, 30 * kPodsPerNode) << shape.name;
  }
}

TEST(Clusters, TheBalancedShapeIsBalanced) {
  const Imbalance imbalance = Measure(Draw(*FindShape("balanced"), 100, 1));
  EXPECT_EQ(imbalance.zone_excess + imbalance.duplicates + imbalance.misplaced, 0);
}

TEST(Imbalance, CountsTheMovesThatSpreadNeeds) {
  const Amount size{1000, 1000};
  const Blueprint before{.nodes = {{"a", 0, size}, {"b", 1, size}, {"c", 2, size}},
                         .workloads = {{.name = "web", .zone_spread = true, .nodes = {0, 0, 0, 0, 1, 1, 1}}}};
  EXPECT_EQ(Measure(before).zone_excess, 2);

  Rearrangement after(before);
  after.Move(before.workloads[0].PodName(0), "c");
  EXPECT_EQ(Measure(after.blueprint()).zone_excess, 1);
  after.Move(before.workloads[0].PodName(6), "");
  EXPECT_EQ(Measure(after.blueprint()).zone_excess, 0);
  EXPECT_EQ(FewestSpreadMoves(before, after.blueprint()), 2);
}

}  // namespace
}  // namespace evenkeel::bench
