#include "controllers/early_plan.h"

#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::controllers {
namespace {

using model::Symbol;
using testing::N;
using testing::W;

class EarlyPlanTest : public ::testing::Test {
 protected:
  bool Answers() const { return early_.Answers(pipeline_.Input(cluster_)); }
  model::Pod Web() const { return *cluster_.FindPod(Symbol("default"), "web-0"); }

  // The pods of `young` may move in ten seconds.
  model::Cluster cluster_ = testing::MakeCluster(
      {N("a"), N("b")}, {W("web").On("a", 4), W("young").On("a", 2).Age(absl::Minutes(30) - absl::Seconds(10))});
  testing::Pipeline pipeline_{"{evictor: {minPodAge: 30m}, pipeline: [{removeDuplicates: {}}]}"};
  EarlyPlan early_{pipeline_.Input(cluster_), {}};
};

TEST_F(EarlyPlanTest, EqualsAFullPassAfterUpdatesThatChangeNothing) {
  cluster_.Apply(Web());
  cluster_.Apply(N("b").Build());
  pipeline_.now += absl::Seconds(1);
  ASSERT_TRUE(Answers());
  const framework::Plan& early = early_.plan();
  const framework::Plan full = pipeline_.Plan(cluster_);
  EXPECT_EQ(early.moves.size(), 2);
  EXPECT_EQ(testing::Moves(early), testing::Moves(full));
  EXPECT_EQ(testing::Released(early), testing::Released(full));
  EXPECT_EQ(testing::BlockedText(early), testing::BlockedText(full));
}

TEST_F(EarlyPlanTest, EndsWhenAPodChanges) {
  model::Pod pod = Web();
  pod.ready = false;
  cluster_.Apply(pod);
  EXPECT_FALSE(Answers());
}

TEST_F(EarlyPlanTest, EndsWhenAPodGoes) {
  cluster_.Erase(Web());
  EXPECT_FALSE(Answers());
}

TEST_F(EarlyPlanTest, EndsWhenABudgetComes) {
  cluster_.Apply(testing::MakeBudget("web", 4, 4));
  EXPECT_FALSE(Answers());
}

TEST_F(EarlyPlanTest, EndsWithAChangeThatTriggersNoPass) {
  const auto pull = [](model::Node& node) { node.images = model::List<model::Image>({{Symbol("web:1"), 1 << 30}}); };
  ASSERT_TRUE(cluster_.Apply(N("b").Edit(pull).Build()).empty());
  EXPECT_FALSE(Answers());
}

TEST_F(EarlyPlanTest, HoldsFromItsTimeUntilItsDeadline) {
  for (const auto& [seconds, holds] : {std::pair(-1, false), {0, true}, {9, true}, {10, false}}) {
    pipeline_.now = testing::kNow + absl::Seconds(seconds);
    EXPECT_EQ(Answers(), holds) << seconds;
  }
}

TEST_F(EarlyPlanTest, DoesNotKeepForLongWithoutADeadline) {
  pipeline_.now += absl::Hours(1);
  const EarlyPlan later(pipeline_.Input(cluster_), {});
  ASSERT_EQ(later.plan().wake_at, absl::InfiniteFuture());
  EXPECT_FALSE(later.Outdated(cluster_, pipeline_.now + absl::Seconds(29)));
  EXPECT_TRUE(later.Outdated(cluster_, pipeline_.now + absl::Seconds(30)));
}

TEST_F(EarlyPlanTest, IsNotForAnotherLedger) {
  pipeline_.ledger.back_offs[Web().owner->uid] = {testing::kNow + absl::Hours(1)};
  EXPECT_FALSE(Answers());
}

TEST_F(EarlyPlanTest, IsNotForOtherProfilesOrStandings) {
  const framework::ProfileRun run = pipeline_.runs.front();
  pipeline_.runs = {{run.profile, /*enforcing=*/false}};
  EXPECT_FALSE(Answers());
  pipeline_.runs = {{run.profile, /*enforcing=*/true, /*balancing=*/false}};
  EXPECT_FALSE(Answers());
  pipeline_.runs = {run};
  ASSERT_TRUE(Answers());
  pipeline_.Add("pipeline: [{removeFailedPods: {}}]");
  EXPECT_FALSE(Answers());
}

TEST(EarlyPlanLead, GrowsWithTheClusterWithinHalfTheSettleTime) {
  EXPECT_EQ(EarlyPlanLead(3, absl::Seconds(30)), absl::Milliseconds(100));
  EXPECT_EQ(EarlyPlanLead(5000, absl::Seconds(30)), absl::Seconds(5));
  EXPECT_EQ(EarlyPlanLead(5000, absl::Seconds(2)), absl::Seconds(1));
}

}  // namespace
}  // namespace evenkeel::controllers
