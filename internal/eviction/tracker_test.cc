#include <nlohmann/json.hpp>

#include "internal/codec/codec.h"
#include "internal/eviction/fixture_test.h"

namespace evenkeel::eviction {
namespace {

using absl::Minutes;
using absl::Seconds;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class Tracking : public MoveTest {
 protected:
  // One whole move whose replacement, of the same name, lands on `node`.
  bool Cycle(const std::string& name, const std::string& node) {
    if (!Evict(name)) return false;
    Create(name, node);
    Pass(Seconds(30));
    return true;
  }
  void ScaleTo(int replicas) {
    model::Controller controller = *model::ControllerOf(cluster_, Pod("web-3"));
    controller.replicas = replicas;
    cluster_.Apply(controller);
  }
  bool Braking() { return !tracker_->stragglers().Braking(Now()).empty(); }
  bool Contested() { return !tracker_->history().Contested("default", Now()).empty(); }
};

TEST_F(Tracking, MoveStaysOpenUntilItsReplacementHasBeenReadyLongEnough) {
  Evict("web-0");
  Create("new", "n2", false);
  EXPECT_EQ(tracker_->MakeLedger(Now()).open_moves.at(0).replacement_name, "new");
  Edit("new", [](model::Pod& pod) { pod.ready = true; });
  Pass(Seconds(20));
  Edit("new", [](model::Pod& pod) { ++pod.ready_since.seconds; });  // It flapped between two events.
  EXPECT_EQ(tracker_->wake_at(), Now() + Seconds(30));
  Pass(Seconds(29));
  EXPECT_THAT(outcomes_, IsEmpty());
  Pass(Seconds(1));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kMoved));
  EXPECT_EQ(BackOff(), Seconds(0));
  EXPECT_EQ(tracker_->wake_at(), absl::InfiniteFuture());
}

TEST_F(Tracking, ReadyReplacementDoesNotTimeOut) {
  tracker_->SetLimits({{"default", {.min_ready_time = absl::Hours(1)}}});
  Evict("web-0");
  Create("new", "n2");
  Pass(Minutes(59));
  Pass(Minutes(1));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kMoved));
}

TEST_F(Tracking, StatefulSetIsReplacedOnlyByItsNamesake) {
  Add(testing::WorkloadBuilder("db").Owner("StatefulSet").On("n1", 3).EditController([](auto& set) {
    set.replicas = 4;
  }));
  Evict("db-0");
  Create("db-3", "n1");
  EXPECT_EQ(tracker_->MakeLedger(Now()).open_moves.at(0).replacement_name, "");
  Create("db-0", "n2");
  Pass(Seconds(30));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kMoved));
}

TEST_F(Tracking, EachMissDoublesTheBackOffAcrossRestarts) {
  for (const int minutes : {2, 4, 8, 16}) {
    Evict("web-0");
    Create("web-0", "n1");
    EXPECT_EQ(BackOff(), Minutes(minutes)) << "it begins at the landing";
    Pass(Seconds(30));
    Restart(Saved());
    EXPECT_FALSE(Evict("web-1"));
    Pass(BackOff());
  }
  EXPECT_EQ(std::ranges::count(outcomes_, Outcome::kReturned), 4);
  EXPECT_TRUE(tracker_->history().landings().SchedulerMismatch("default"));
  tracker_->history().ForgetLandings("default");
  EXPECT_FALSE(tracker_->history().landings().SchedulerMismatch("default"));
}

TEST_F(Tracking, StrikesAreForgottenAfterAQuietDay) {
  Cycle("web-0", "n1");
  Pass(kMemory + Minutes(2));
  Evict("web-0");
  Create("web-0", "n1");
  EXPECT_EQ(BackOff(), Minutes(2));
}

TEST_F(Tracking, UnforeseenLandingIsJudged) {
  for (const bool better : {true, false}) {
    Evict(better ? "web-0" : "web-1");
    Create(better ? "a" : "b", "n3");
    Pass(Seconds(30));
    ASSERT_THAT(tracker_->moves(), SizeIs(1));
    tracker_->Judge([&](auto landings) { return std::vector<bool>(landings.size(), better); }, Now());
    Pass(Seconds(0));
  }
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kMoved, Outcome::kReturned));
}

TEST_F(Tracking, RestartedPodMayReturnToItsNode) {
  stage_.traits.kind = framework::PluginKind::kRestart;
  for (int i = 0; i < 50; ++i) ASSERT_TRUE(Cycle("web-0", "n1"));
  EXPECT_EQ(std::ranges::count(outcomes_, Outcome::kMoved), 50);
}

TEST_F(Tracking, UnexpectedlyPendingReplacementIsAMiss) {
  Evict("web-0");
  Create("new", "");
  Pass(Seconds(10));
  EXPECT_EQ(BackOff(), Minutes(2));
  Pass(Minutes(10));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kPending));
  EXPECT_EQ(Saved().backoffs(0).misses(), 1);
}

TEST_F(Tracking, KnowinglyPendingReplacementIsNoMissAndCountsUntilItIsBound) {
  framework::Move move = Planned("web-0");
  move.expectation = framework::Expectation::kPending;
  Evict(move);
  Create("new", "");
  Pass(Minutes(10));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kPending));
  Restart(Saved());
  EXPECT_EQ(BackOff(), Seconds(0));
  EXPECT_EQ(tracker_->MakeLedger(Now()).left_pending, 1);
  Edit("new", [](model::Pod& pod) { pod.node_name = model::Symbol("n2"); });
  EXPECT_EQ(tracker_->MakeLedger(Now()).left_pending, 0);
}

TEST_F(Tracking, CleanUpAndScaleDownNeedNoReplacement) {
  framework::Move move = Planned("web-0");
  move.expectation = framework::Expectation::kRemoved;
  Evict(move);
  ScaleTo(2);
  Evict("web-1");
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kRemoved, Outcome::kRemoved));
  EXPECT_EQ(BackOff(), Seconds(0));
}

TEST_F(Tracking, BackgroundEvictionStaysOpenAndIsNotRepeated) {
  tracker_->Confirm(tracker_->Open(Planned("web-0"), Now())->victim_uid, Now());
  last_deleted_ = Pod("web-0");
  Create("target", "n2");
  Pass(Minutes(5));
  EXPECT_EQ(tracker_->Open(Planned("web-0"), Now()), nullptr);
  Edit("web-0", [](model::Pod& pod) { pod.phase = model::Phase::kSucceeded; });
  Pass(Seconds(30));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kMoved));
}

TEST_F(Tracking, ReplacementMadeWhileNobodyLedIsFound) {
  Evict("web-0");
  const api::PolicyStatus status = Saved();
  Create("new", "n2");
  Restart(status);
  EXPECT_EQ(Saved().open_moves(0).replacement(), "new");
  Pass(Seconds(30));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kMoved));
  EXPECT_EQ(evicted_, 1);
}

TEST_F(Tracking, BrakeHoldsWhileReplacementsFailToStartAndLiftsByItself) {
  Evict("web-0");
  Create("a", "n2", false);
  Pass(Seconds(1));
  Evict("web-1");
  Create("b", "n2", false);
  Pass(Minutes(10) - Seconds(1));
  EXPECT_FALSE(Braking()) << "one pod is its workload's trouble";
  Pass(Seconds(1));
  EXPECT_THAT(outcomes_, ElementsAre(Outcome::kFailed, Outcome::kFailed));
  const api::PolicyStatus status = Saved();
  Restart(status);
  EXPECT_TRUE(Braking());
  EXPECT_THAT(tracker_->stragglers().Braking(Now() + Stragglers::kFirstHold), IsEmpty());
  Edit("a", [](model::Pod& pod) { pod.ready = true; });
  EXPECT_FALSE(Braking());
  EXPECT_EQ(BackOff(), Seconds(0));
}

TEST_F(Tracking, FailuresBesideMoreAndLaterSuccessesDoNotBrake) {
  for (const char* name : {"web-0", "web-1"}) {
    Evict(name);
    Create(name, "n2", false);
  }
  Pass(Seconds(1));
  Add(testing::WorkloadBuilder("api").On("n1", 3));
  for (const char* name : {"api-0", "api-1", "api-2"}) Cycle(name, "n2");
  Pass(Minutes(10));
  EXPECT_THAT(outcomes_,
              ElementsAre(Outcome::kMoved, Outcome::kMoved, Outcome::kMoved, Outcome::kFailed, Outcome::kFailed));
  EXPECT_FALSE(Braking());
}

TEST_F(Tracking, RemovedLandingsAreContestedTheSecondTime) {
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(Cycle("web-0", "n2"));
    tracker_->history().NodesChanged();
    Delete("web-0");
    Create("web-0", "n1");
  }
  EXPECT_FALSE(Evict("web-0"));
  EXPECT_EQ(tracker_->MakeLedger(Now()).back_offs.begin()->second.cause, budget::Cause::kContested);
  Pass(BackOff());
  EXPECT_TRUE(Evict("web-0"));
}

TEST_F(Tracking, OutagesAreNoContest) {
  for (int round = 0; round < 6; ++round) {
    ASSERT_TRUE(Cycle("web-0", "n2"));
    tracker_->Survey({});
    cluster_.Apply(testing::NodeBuilder("n2").Down(Minutes(6)).Build());
    Delete("web-0");
    Create("web-0", "n1");
    cluster_.Apply(testing::NodeBuilder("n2").Build());
    tracker_->history().NodesChanged();
  }
  EXPECT_FALSE(Contested());
}

TEST_F(Tracking, SameMendingWithoutANodeChangeIsContested) {
  for (const char* name : {"web-0", "web-1", "web-2"}) {
    ASSERT_TRUE(Cycle(name, "n2"));
    tracker_->Survey({});
  }
  EXPECT_FALSE(Evict("web-3"));
  EXPECT_TRUE(Contested());
}

// Every move lands as predicted and nodes keep changing, so only the allowance can end this loop.
TEST_F(Tracking, NoLoopKeepsASteadyRate) {
  std::vector<int> per_week;
  for (int week = 0; week < 3; ++week) {
    const int before = evicted_;
    for (const absl::Time end = Now() + absl::Hours(24 * 7); Now() < end;) {
      tracker_->history().NodesChanged();
      if (!Cycle("web-0", Planned("web-0").to.str())) Pass(std::min(BackOff(), end - Now()));
    }
    per_week.push_back(evicted_ - before);
  }
  EXPECT_THAT(per_week, ElementsAre(75, 5, 0));
}

// Were each workload tried once, a scheduler unlike the policy's would cost as many evictions as there are workloads.
TEST_F(Tracking, APluginThatMissesWithSeveralWorkloadsRestsEverLonger) {
  std::vector<absl::Duration> rests;
  for (int i = 0; i < 6; ++i) {
    Add(testing::WorkloadBuilder(absl::StrCat("w", i)).On("n1"));
    ASSERT_TRUE(Evict(absl::StrCat("w", i, "-0")));
    Create(absl::StrCat("w", i, "-new"), "n1");
    const absl::Time missed_at = Now();
    Pass(Seconds(30));
    Restart(Saved());
    const auto doubted = tracker_->MakeLedger(Now()).doubted_plugins;
    rests.push_back(doubted.empty() ? Minutes(0) : doubted.at({"default", stage_.name}).rest.until - missed_at);
    Pass(rests.back());
  }
  EXPECT_THAT(rests, ElementsAre(Minutes(0), Minutes(0), Minutes(2), Minutes(4), Minutes(8), Minutes(16)));

  // One that is known to return holds back only itself.
  ASSERT_TRUE(Cycle("w0-new", "n1"));
  EXPECT_LE(tracker_->MakeLedger(Now()).doubted_plugins.begin()->second.rest.until, Now());
}

TEST_F(Tracking, ARestartMakesNoMismatchOfScatteredMisses) {
  for (int i = 0; i < 7; ++i) {
    Add(testing::WorkloadBuilder(absl::StrCat("w", i)).On("n1"));
    ASSERT_TRUE(Cycle(absl::StrCat("w", i, "-0"), i < 5 ? "n2" : "n1"));
  }
  Restart(Saved());
  EXPECT_FALSE(tracker_->history().landings().SchedulerMismatch("default"));
}

TEST_F(Tracking, RestartsThatDoNotHelpSlowDown) {
  stage_.traits.kind = framework::PluginKind::kRestart;
  const auto restart = [&](const std::string& name) {
    framework::Move move = Planned(name);
    move.expectation = framework::Expectation::kAnyFate;
    if (!Evict(move)) return false;
    Pass(Seconds(1));
    Create(name, "n1", false);
    return true;
  };
  for (const char* name : {"web-0", "web-1", "web-2"}) EXPECT_TRUE(restart(name)) << "the first round";
  std::vector<int64_t> waits;
  for (int round = 0; round < 7; ++round) {
    ASSERT_FALSE(restart("web-0"));
    waits.push_back(absl::ToInt64Minutes(absl::Ceil(BackOff(), Minutes(1))));
    Pass(BackOff());
    ASSERT_TRUE(restart("web-0"));
  }
  EXPECT_THAT(waits, ElementsAre(2, 4, 8, 16, 32, 60, 60));
}

TEST_F(Tracking, BrakeHoldsWhileReplacementsAreNotMadeOrNotPlaced) {
  Add(testing::WorkloadBuilder("api").On("n1", 2));
  Evict("web-0");
  Create("unplaced", "");
  Evict("api-0");
  Pass(Minutes(10));
  Restart(Saved());
  EXPECT_THAT(tracker_->stragglers().Braking(Now()), ElementsAre("default/api", "default/unplaced"));
  Create("late", "n2");
  EXPECT_THAT(tracker_->stragglers().Braking(Now()), IsEmpty());
}

TEST_F(Tracking, OneSuccessDoesNotDisarmTheBrake) {
  for (const std::string name : {"web-0", "web-1", "web-2", "web-3"}) {
    Evict(name);
    Create(name + "-new", "n2", name == "web-3");
  }
  Pass(Seconds(30));
  Pass(Minutes(10));
  EXPECT_THAT(tracker_->stragglers().Braking(Now()), SizeIs(3));
}

TEST_F(Tracking, SlidingCountsSurviveARestartAndExpire) {
  Cycle("web-0", "n2");
  Restart(Saved());
  EXPECT_THAT(tracker_->MakeLedger(Now()).recent_evictions, SizeIs(1));
  Pass(Minutes(5));
  EXPECT_THAT(tracker_->MakeLedger(Now()).recent_evictions, IsEmpty());
}

TEST_F(Tracking, RecordFitsEtcdHoweverMuchIsGoingOn) {
  stage_.name = "removePodsViolatingTopologySpreadConstraint";
  for (int i = 0; i < 5500; ++i) {
    const std::string name = absl::StrCat("a-service-with-a-name-of-the-usual-length-", i);
    Add(testing::WorkloadBuilder(name).On(absl::StrCat("ip-10-128-200-", i, ".eu-central-1.compute.internal")));
    const Move* move = tracker_->Open(Planned(name + "-0"), Now());
    if (move == nullptr) break;
    const model::Uid uid = move->victim_uid;
    tracker_->Confirm(uid, Now());
    if (i < 3000) tracker_->Refuse(uid, Minutes(1), std::string(300, 'x'), Now());
  }
  const api::PolicyStatus status = Saved();
  EXPECT_GE(status.open_moves_size(), 1500);
  EXPECT_LT(codec::ToJson(status).dump().size(), 1'450'000U);
  EXPECT_EQ(codec::Validate(status), absl::OkStatus());
  int counted = 0;
  for (const api::CountedEviction& entry : status.recent_evictions()) counted += entry.count();
  EXPECT_EQ(counted, evicted_);
}

}  // namespace
}  // namespace evenkeel::eviction
