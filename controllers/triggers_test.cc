#include "controllers/triggers.h"

#include <gmock/gmock.h>

#include "controllers/balance_gate.h"
#include "internal/testing/builders.h"

namespace evenkeel::controllers {
namespace {

using absl::Minutes;
using absl::Seconds;
using model::Change;
using testing::NodeBuilder;

class Timing : public ::testing::Test {
 protected:
  // Applies a node as the cache would.
  void Put(const NodeBuilder& builder, bool initial = false) {
    const model::Node node = builder.Build();
    const model::Node* stored = cluster_.node(cluster_.FindNode(node.name));
    const std::optional<model::Node> before = stored == nullptr ? std::nullopt : std::optional(*stored);
    const cache::Event event{.kind = model::Kind::kNode,
                             .changes = cluster_.Apply(node),
                             .initial = initial,
                             .name = node.name.view(),
                             .old_node = before ? &*before : nullptr,
                             .node = &node};
    gate_.Observe(event, cluster_, now_);
    triggers_.Observe(event, now_);
  }
  void TouchPod(Change change) {
    triggers_.Observe({.changes = {change}, .ns = "shop", .name = "web-0", .old_pod = &pod_, .pod = &pod_}, now_);
  }
  BalanceGate::State After(absl::Duration time) { return gate_.Update(policy_, cluster_, now_ += time); }
  void Churn() { Put(NodeBuilder(absl::StrCat("spare-", ++spares_))); }

  absl::Time now_ = testing::kNow;
  model::Cluster cluster_ = testing::MakeCluster({NodeBuilder("n1"), NodeBuilder("n2"), NodeBuilder("n3")},
                                                 {testing::WorkloadBuilder("web").On("n1").On("n3"),
                                                  testing::WorkloadBuilder("agent").Owner("DaemonSet").On("n2")});
  framework::Policy policy_{.name = "default", .settle_time = Seconds(30), .max_delay = Minutes(5)};
  model::Pod pod_;
  BalanceGate gate_;
  Triggers triggers_;
  int spares_ = 0;
};

TEST_F(Timing, BalancingWaitsForQuietAlsoAtStartUp) {
  Put(NodeBuilder("n4"), /*initial=*/true);
  EXPECT_EQ(After(Seconds(0)).until, now_ + Seconds(30));
  EXPECT_FALSE(After(Seconds(20)).open);
  Churn();
  EXPECT_FALSE(After(Seconds(29)).open);
  EXPECT_TRUE(After(Seconds(1)).open);
}

TEST_F(Timing, RestlessNodesDelayBalancingOnceAndNotEachWave) {
  for (int round = 0; round < 2; ++round) {
    for (int second = 0; second < 600; second += 5) {
      Churn();
      ASSERT_EQ(After(Seconds(0)).open, second >= 300) << second;
      now_ += Seconds(5);
    }
    gate_.Rest("default");
    EXPECT_TRUE(After(Seconds(0)).open);
  }
}

TEST_F(Timing, DrainHoldsBalancingUntilItEndsOrForMaxDelay) {
  Put(NodeBuilder("n1").Cordoned());
  EXPECT_THAT(After(Minutes(1)).draining, ::testing::ElementsAre("n1"));
  cluster_.Erase(model::Pod(*cluster_.FindPod(model::Symbol("default"), "web-0")));
  EXPECT_TRUE(After(Seconds(1)).open);

  Put(NodeBuilder("n3").Cordoned());
  EXPECT_FALSE(After(Seconds(0)).open);
  EXPECT_FALSE(After(Minutes(4)).open);
  EXPECT_TRUE(After(Minutes(1)).open);
}

TEST_F(Timing, CordonsThatDrainNothingAreNoBrake) {
  Put(NodeBuilder("n2").Cordoned());  // It holds only a DaemonSet's pod.
  cluster_.Apply(NodeBuilder("n1").Cordoned().Build());
  Put(NodeBuilder("n1").Cordoned().Labels("cordoned=long-ago"));
  EXPECT_TRUE(After(Seconds(30)).open);
}

TEST_F(Timing, OnlyChangesOfInterestTriggerAPass) {
  triggers_.SetInterest({Change::kPodPlacement});
  TouchPod(Change::kPodStatus);
  EXPECT_EQ(triggers_.due_at(), absl::InfiniteFuture());
  TouchPod(Change::kPodPlacement);
  const absl::Time due = triggers_.due_at();
  EXPECT_LT(due, now_ + Seconds(1));
  now_ += absl::Milliseconds(100);
  TouchPod(Change::kPodPlacement);
  EXPECT_EQ(triggers_.due_at(), due) << "later changes join the pass, and do not put it off";
  EXPECT_EQ(triggers_.Take(false, due).text, "Pod shop/web-0 changed");
  EXPECT_EQ(triggers_.due_at(), absl::InfiniteFuture());
}

TEST_F(Timing, DearPassesAreSpacedOutUnlessSomeoneWaits) {
  triggers_.SetInterest({Change::kPodPlacement});
  triggers_.Finish(Seconds(2), now_, absl::InfiniteFuture());
  TouchPod(Change::kPodPlacement);
  EXPECT_EQ(triggers_.due_at(), now_ + Seconds(38));
  triggers_.Note(Triggers::Pace::kSoon, "a move made progress", now_);
  EXPECT_EQ(triggers_.due_at(), now_ + Seconds(4));
  triggers_.Note(Triggers::Pace::kAtOnce, "profile spread was edited", now_);
  EXPECT_EQ(triggers_.due_at(), now_);
  EXPECT_EQ(triggers_.Take(false, now_).text, "profile spread was edited");
}

TEST_F(Timing, DeadlineFiresOnce) {
  triggers_.Finish(Seconds(0), now_, now_ + Minutes(7));
  EXPECT_EQ(triggers_.due_at(), now_ + Minutes(7));
  EXPECT_EQ(triggers_.Take(false, now_ + Minutes(7)).text, "a deadline passed");
  EXPECT_EQ(triggers_.due_at(), absl::InfiniteFuture());
}

TEST_F(Timing, NodeChangesExplainThePassThatFollowsTheSettleTime) {
  for (const char* name : {"c1", "c2", "c3", "c4"}) {
    const NodeBuilder down = NodeBuilder(name).Zone("c").Down(Minutes(9));
    Put(down, /*initial=*/true);
    Put(NodeBuilder(down).Edit([](model::Node& node) { node.ready = true; }));
    Put(NodeBuilder(name).Zone("c"));
  }
  EXPECT_EQ(triggers_.Take(/*balancing_waits=*/true, now_).text, "4 nodes in zone c became ready");
  Churn();
  const Trigger trigger = triggers_.Take(false, now_ + Seconds(30));
  EXPECT_EQ(trigger.text, "4 nodes in zone c became ready, and 1 other node changed");
  EXPECT_EQ(trigger.since, now_);
  Churn();
  EXPECT_EQ(triggers_.Take(false, now_).text, "node spare-2 joined");
}

}  // namespace
}  // namespace evenkeel::controllers
