#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

using budget::Cause;
using framework::Plan;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr const char* kTaintProfile = "pipeline: [{removePodsViolatingNodeTaints: {}}]";
constexpr const char* kSpreadProfile =
    "pipeline: [{removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}}]";

std::vector<N> OneTainted() { return {N("a").Taint("x"), N("b")}; }

std::vector<int> WavesOf(const Plan& plan) {
  std::vector<int> waves;
  waves.reserve(plan.moves.size());
  for (const framework::Move& move : plan.moves) waves.push_back(move.wave);
  return waves;
}

budget::OpenMove OpenMoveOf(const char* workload, const char* victim, const char* to, const char* replacement = "") {
  const model::Uid uid(absl::StrCat("default.", workload));
  return {model::Symbol("default"), uid,        uid, victim, model::Uid(absl::StrCat("default.", victim)),
          model::Symbol(to),        replacement};
}

TEST(Plan, WorkloadsMoveSideBySideAndReplicasInTurn) {
  const model::Cluster cluster = MakeCluster(OneTainted(), {W("api").On("a", 2), W("web").On("a", 4).On("b", 4)});
  const Plan plan = Pipeline(kTaintProfile).Plan(cluster);
  EXPECT_THAT(Released(plan), ElementsAre("api-0", "web-0"));
  EXPECT_THAT(WavesOf(plan), ElementsAre(1, 2, 1, 1, 2, 2));
}

TEST(Plan, OpenMovesHoldTheirWorkloadUntilBoundAndItsBudgetUntilClosed) {
  const model::Cluster cluster = MakeCluster(OneTainted(), {W("web").On("a", 4).On("b", 4)});
  Pipeline pipeline(kTaintProfile);
  pipeline.ledger.open_moves = {OpenMoveOf("web", "web-0", "b")};
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ElementsAre("web-1", "web-2", "web-3")) << "the cache still shows web-0";
  EXPECT_THAT(Released(pipeline.Plan(cluster)), IsEmpty());

  pipeline.ledger.open_moves = {OpenMoveOf("web", "gone", "b", "web-7")};
  EXPECT_THAT(Released(pipeline.Plan(cluster)), ElementsAre("web-0"));
  pipeline.ledger.open_moves.push_back(OpenMoveOf("web", "gone-too", "b", "web-6"));
  EXPECT_THAT(Released(pipeline.Plan(cluster)), IsEmpty());
  EXPECT_THAT(pipeline.Plan(cluster).moves, SizeIs(4));
}

TEST(Plan, ReplicasThatAreDownSpendTheBudgetButCostNothingToEvict) {
  const auto last_not_ready = [](model::Pod& pod) { pod.ready = pod.name != "web-3"; };
  const Pipeline pipeline(kTaintProfile);
  const model::Cluster down_elsewhere =
      MakeCluster(OneTainted(), {W("web").On("a", 3).On("b").EditPods(last_not_ready)});
  EXPECT_THAT(pipeline.Plan(down_elsewhere).moves, IsEmpty());
  EXPECT_THAT(BlockedText(pipeline.Plan(down_elsewhere)), HasSubstr("1 of 4 replicas are down"));
  const model::Cluster down_here = MakeCluster(OneTainted(), {W("web").On("a", 4).EditPods(last_not_ready)});
  EXPECT_THAT(Released(pipeline.Plan(down_here)), ElementsAre("web-3"));
}

TEST(Plan, TheStrictestPolicyBoundsAWorkload) {
  const model::Cluster cluster = MakeCluster(OneTainted(), {W("web").On("a", 4)});
  Pipeline pipeline(kTaintProfile, "limits: {maxUnavailablePerWorkload: 100%}");
  EXPECT_THAT(WavesOf(pipeline.Plan(cluster)), ElementsAre(1, 1, 1, 1));
  pipeline.Add(kSpreadProfile, "limits: {maxUnavailablePerWorkload: 2}");
  EXPECT_THAT(WavesOf(pipeline.Plan(cluster)), ElementsAre(1, 1, 2, 2));
}

TEST(Plan, DisruptionBudgetsPaceOrPin) {
  const Pipeline pipeline(kTaintProfile, "limits: {maxUnavailablePerWorkload: 100%}");
  const auto with = [](const std::vector<model::Object>& budgets) {
    return MakeCluster(OneTainted(), {W("web").On("a", 3)}, budgets);
  };
  EXPECT_THAT(WavesOf(pipeline.Plan(with({MakeBudget("web", 3, 1)}))), ElementsAre(1, 1, 2));
  EXPECT_THAT(BlockedText(pipeline.Plan(with({MakeBudget("web", 3, 3)}))), HasSubstr("web allows no disruption"));

  model::DisruptionBudget other = MakeBudget("web", 3, 0);
  other.name = model::Symbol("other");
  EXPECT_THAT(BlockedText(pipeline.Plan(with({MakeBudget("web", 3, 0), other}))), HasSubstr("both select the pod"));
  other.status_current = false;
  EXPECT_THAT(BlockedText(pipeline.Plan(with({other}))), HasSubstr("no current status"));
}

TEST(Plan, LimitsCountOverASlidingPeriod) {
  const model::Cluster cluster =
      MakeCluster(OneTainted(), {W("x").On("a"), W("y").On("a"), W("z").Namespace("other").On("a")});
  EXPECT_THAT(Released(Pipeline(kTaintProfile, "limits: {maxInFlight: 2}").Plan(cluster)), ElementsAre("x-0", "y-0"));
  EXPECT_THAT(Victims(Pipeline(kTaintProfile, "limits: {perNode: 1}").Plan(cluster)), ElementsAre("x-0"));
  EXPECT_THAT(Victims(Pipeline(kTaintProfile, "limits: {perNamespace: 1}").Plan(cluster)), ElementsAre("x-0", "z-0"));
  EXPECT_THAT(Victims(Pipeline(kTaintProfile, "limits: {total: 0}").Plan(cluster)), IsEmpty());

  Pipeline pipeline(kTaintProfile, "limits: {total: 2}");
  pipeline.ledger.recent_evictions = {{kNow - absl::Minutes(5), "p0"}, {kNow - absl::Minutes(4), "p0"}};
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ElementsAre("x-0"));
  EXPECT_EQ(pipeline.Plan(cluster).wake_at, kNow + absl::Minutes(1));
}

TEST(Plan, MovesThatShareScarceRoomGoInTurn) {
  // The large pod fits only on b. The small one would take b if the scheduler saw it first.
  const model::Cluster cluster =
      MakeCluster({N("a").Taint("x"), N("b").Allocatable("cpu=4"), N("c").Allocatable("cpu=1")},
                  {W("large").On("a").Requests("cpu=4"), W("small").On("a").Requests("cpu=1")});
  const Plan plan = Pipeline(kTaintProfile).Plan(cluster);
  EXPECT_THAT(Moves(plan), ElementsAre("large-0 a>b", "small-0 a>c"));
  EXPECT_THAT(Released(plan), ElementsAre("large-0"));
}

TEST(Plan, MovesThatShareASelectorGoInTurn) {
  const auto part = [](const char* name) {
    return W(name).Labels("tier=web").On("a", 3).Spread(kHost, false, 1, "tier=web");
  };
  const model::Cluster cluster = MakeCluster({N("a"), N("b")}, {part("x").Priority(1), part("y").On("a")});
  const Plan plan = Pipeline(kSpreadProfile).Plan(cluster);
  EXPECT_THAT(plan.moves, SizeIs(3));
  EXPECT_THAT(Released(plan), SizeIs(1));
}

TEST(Plan, PendingPodsTakeRoomFirst) {
  const std::vector<N> nodes = {N("a").Taint("x"), N("b").Allocatable("cpu=1")};
  const model::Cluster targeted = MakeCluster(nodes, {W("web").On("a").Requests("cpu=1"), W("queued").On("")});
  EXPECT_THAT(BlockedText(Pipeline(kTaintProfile).Plan(targeted)), HasSubstr("1 node: insufficient cpu"));

  const model::Cluster freed =
      MakeCluster({nodes[1]}, {W("web").On("b").Requests("cpu=1"), W("stuck").On("").Age(absl::Seconds(1))});
  EXPECT_THAT(BlockedText(Pipeline("pipeline: [{podLifeTime: {maxPodLifeTimeSeconds: 60}}]").Plan(freed)),
              HasSubstr("NoPlace"));
}

TEST(Plan, RoomThatATerminatingPodHoldsIsNotCountedOn) {
  const W leaving = W("old").On("b").Requests("cpu=16").EditPods([](model::Pod& pod) { pod.terminating = true; });
  const model::Cluster cluster = MakeCluster(OneTainted(), {W("web").On("a"), leaving});
  EXPECT_THAT(BlockedText(Pipeline(kTaintProfile).Plan(cluster)), HasSubstr("insufficient cpu"));
}

TEST(Plan, LeavesAloneWhatItCannotPredict) {
  const auto blocked = [](const W& workload, const std::vector<W>& more = {}) {
    std::vector<W> all = more;
    all.push_back(W(workload).On("a"));
    const model::Cluster cluster = MakeCluster(OneTainted(), all);
    return BlockedText(Pipeline(kTaintProfile).Plan(cluster));
  };
  const auto of_deployment = [](model::Controller& c) {
    c.owner = model::Interned<model::Owner>(
        {model::Symbol("apps"), model::Symbol("Deployment"), model::Symbol("d"), model::Uid("d")});
  };
  const W old_set = W("old").EditController(of_deployment);
  EXPECT_THAT(blocked(old_set, {W("canary").On("b").EditController(of_deployment)}), HasSubstr("Rollout"));
  EXPECT_EQ(blocked(old_set, {W("retired").EditController(of_deployment)}), "");
  EXPECT_THAT(blocked(W("web").EditController([](auto& c) { c.replicas = 0; })), HasSubstr("scaling down"));
  EXPECT_THAT(blocked(W("web").EditController([](auto& c) { c.terminating = true; })), HasSubstr("being deleted"));
  EXPECT_THAT(blocked(W("web").EditController([](auto& c) { c.template_node_name = model::Symbol("a"); })),
              HasSubstr("names the node a"));
  EXPECT_THAT(blocked(W("web").EditExtras([](auto& extras) { extras.scheduler_name = model::Symbol("volcano"); })),
              HasSubstr("volcano"));
  EXPECT_THAT(blocked(W("web").EditExtras([](auto& extras) { extras.has_scheduling_gates = true; })),
              HasSubstr("scheduling gate"));
  EXPECT_THAT(blocked(W("web").EditExtras([](auto& extras) { extras.has_ephemeral_claims = true; })),
              HasSubstr("ephemeral volumes"));
}

TEST(Plan, BalancingWaitsOutAnOutageButNotForEver) {
  const auto with = [](const N& third) {
    return MakeCluster({N("a"), N("b"), third}, {W("web").On("a", 4).Spread(kHost, false)});
  };
  const Pipeline pipeline(kSpreadProfile);
  const model::Cluster recent = with(N("c").Down(absl::Minutes(5)));
  const Plan waiting = pipeline.Plan(recent);
  ASSERT_THAT(waiting.blocked, SizeIs(1));
  EXPECT_EQ(waiting.blocked[0].cause, Cause::kOutage);
  EXPECT_EQ(waiting.wake_at, kNow + absl::Minutes(10));
  EXPECT_THAT(Victims(pipeline.Plan(with(N("c").Down(absl::Minutes(15))))), SizeIs(2));

  const N joining = N("c").Taint("node.kubernetes.io/not-ready").Edit([](model::Node& node) {
    node.ready = false;
    node.created = node.ready_changed = Ago(absl::Seconds(5));
  });
  EXPECT_THAT(Victims(pipeline.Plan(with(joining))), SizeIs(2));
}

TEST(Plan, ADoubtedPluginRestsAndThenMovesOnePodAtATime) {
  const model::Cluster cluster = MakeCluster({N("a"), N("b")}, {W("one").On("a", 2), W("two").On("a", 2)});
  Pipeline pipeline("pipeline: [removeDuplicates: {}]");
  EXPECT_THAT(Released(pipeline.Plan(cluster)), SizeIs(2));
  const framework::Profile& profile = *pipeline.runs[0].profile;
  pipeline.ledger.doubted_plugins[{profile.policy->name, "removeDuplicates"}].rest.until = kNow + absl::Minutes(1);
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), IsEmpty());
  EXPECT_EQ(pipeline.Plan(cluster).wake_at, kNow + absl::Minutes(1));
  pipeline.now += absl::Minutes(1);
  EXPECT_THAT(Released(pipeline.Plan(cluster)), SizeIs(1));
}

TEST(Plan, EachStatefulSetOfOneOwnerKeepsItsOwnBudgetToo) {
  const auto part = [](const char* name) {
    return W(name).Owner("StatefulSet").EditController([](model::Controller& controller) {
      controller.ordered_ready = false;
      controller.owner = model::Interned<model::Owner>({.kind = model::Symbol("Database"), .uid = model::Uid("db")});
    });
  };
  const model::Cluster cluster =
      MakeCluster({N("a").Taint("old"), N("b")}, {part("master").On("a", 3), part("shard").On("b", 9)});
  std::vector<int> waves;
  for (const framework::Move& move : Pipeline("pipeline: [removePodsViolatingNodeTaints: {}]").Plan(cluster).moves)
    waves.push_back(move.wave);
  EXPECT_THAT(waves, ElementsAre(1, 2, 3));

  const model::Cluster lone = MakeCluster({N("a"), N("b").Labels("disk=ssd")},
                                          {part("master").On("a").PreferNodes("disk=ssd"), part("shard").On("b", 9)});
  const Pipeline preferring(
      "pipeline: [removePodsViolatingNodeAffinity: {nodeAffinityType: "
      "[preferredDuringSchedulingIgnoredDuringExecution]}]");
  EXPECT_THAT(BlockedText(preferring.Plan(lone)), ::testing::HasSubstr("last Ready pod"));
}

TEST(Plan, ABudgetThatAllowsNothingBlocksWhateverItsOtherCountsSay) {
  model::DisruptionBudget budget{
      .ns = model::Symbol("default"), .name = model::Symbol("web"), .selector = MakeSelector("app=web")};
  budget.status_current = true;
  budget.current_healthy = 4;
  const model::Cluster cluster = MakeCluster({N("a"), N("b")}, {W("web").On("a", 4)}, {budget});
  EXPECT_THAT(BlockedText(Pipeline("pipeline: [removeDuplicates: {}]").Plan(cluster)),
              ::testing::HasSubstr("allows no disruption"));
}

TEST(Plan, BackOffsVetoesAndSettlingHoldMoves) {
  const model::Cluster cluster = MakeCluster({N("a"), N("b")}, {W("web").On("a", 2).Spread(kHost, false)});
  Pipeline pipeline(kSpreadProfile);
  pipeline.observations.vetoes["p0"][model::Uid("default.web-0")] = "busy";
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ElementsAre("web-1"));
  pipeline.ledger.back_offs[model::Uid("default.web")] = {kNow + absl::Minutes(1), Cause::kContested, "undone"};
  EXPECT_EQ(BlockedText(pipeline.Plan(cluster)), "Vetoed: busy\n");
  EXPECT_EQ(pipeline.Plan(cluster).wake_at, kNow + absl::Minutes(1));
  pipeline.now += absl::Minutes(1);
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), SizeIs(1));
  pipeline.runs[0].balancing = false;
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), IsEmpty());
}

TEST(Plan, ADryRunTakesNothingFromEnforcingProfiles) {
  const model::Cluster cluster =
      MakeCluster({N("a").Taint("x"), N("b").Allocatable("pods=1")}, {W("api").On("a"), W("web").On("a")});
  Pipeline pipeline(
      "{evictor: {labelSelector: {matchLabels: {app: api}}}, pipeline: [{removePodsViolatingNodeTaints: {}}]}");
  pipeline.Add(
      "{evictor: {labelSelector: {matchLabels: {app: web}}}, pipeline: [{removePodsViolatingNodeTaints: {}}]}");
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ElementsAre("api-0"));
  pipeline.runs[0].enforcing = false;
  EXPECT_THAT(Victims(pipeline.Plan(cluster)), ElementsAre("web-0", "api-0"));
  EXPECT_THAT(Released(pipeline.Plan(cluster)), ElementsAre("web-0"));
}

TEST(Plan, ALaterPluginNeverUndoesAnEarlierOne) {
  const model::Cluster cluster =
      MakeCluster({N("a").Labels("fast=yes"), N("b")}, {W("web").On("a").On("b").PreferNodes("fast=yes")});
  const char* prefer =
      "{removePodsViolatingNodeAffinity: {nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]}}";
  EXPECT_THAT(BlockedText(Pipeline(absl::StrCat("pipeline: [{removeDuplicates: {}}, ", prefer, "]")).Plan(cluster)),
              HasSubstr("would undo the work of removeDuplicates"));
  EXPECT_THAT(Moves(Pipeline(absl::StrCat("pipeline: [", prefer, ", {removeDuplicates: {}}]")).Plan(cluster)),
              ElementsAre("web-1 b>a"));
}

TEST(Plan, OneEvictionServesTwoPlugins) {
  const model::Cluster cluster =
      MakeCluster({N("a1").Zone("a"), N("a2").Zone("a"), N("b1").Zone("b"), N("b2").Zone("b")},
                  {W("web").On("a1").On("a2", 2).On("b1").Spread(kZone, true)});
  const Pipeline pipeline("pipeline: [{removePodsViolatingTopologySpreadConstraint: {}}, {removeDuplicates: {}}]");
  EXPECT_THAT(Moves(pipeline.Plan(cluster)), ElementsAre("web-1 a2>b2"));
}

TEST(Plan, JudgesALandingByThePluginThatMovedThePod) {
  const model::Cluster cluster = MakeCluster({N("a1").Zone("a"), N("a2").Zone("a"), N("b1").Zone("b")},
                                             {W("web").On("a1", 3).On("a2").On("b1").Spread(kZone, false)});
  const auto from_a1 = [&](const char* name) {
    return framework::Landing{"p0", 0, model::Symbol("a1"), cluster.FindPod(model::Symbol("default"), name)};
  };
  const Pipeline pipeline(kSpreadProfile);
  EXPECT_THAT(framework::JudgeLandings(pipeline.Input(cluster), {from_a1("web-0"), from_a1("web-3"), from_a1("web-4")}),
              ElementsAre(false, false, true));
}

TEST(Explain, SaysWhyOtherNodesRefuseAPodThatIsLikeTheOneTried) {
  const model::Cluster cluster = MakeCluster({N("a"), N("b").Allocatable("cpu=0")}, {W("web").On("a", 2)});
  const Pipeline pipeline("pipeline: [{removeDuplicates: {}}]");
  for (const model::Pod* pod : cluster.PodsOn(0)) {
    const framework::Opinion opinion = framework::Explain(pipeline.Input(cluster), *pod).opinions.at(0);
    ASSERT_TRUE(opinion.hold) << pod->name;
    EXPECT_EQ(opinion.hold->message, "the scheduler may put its replacement back on a (1 node: insufficient cpu)");
  }
}

TEST(Explain, GivesEachPluginsVerdictAndEachNodes) {
  using Verdict = framework::Opinion::Verdict;
  const model::Cluster cluster = MakeCluster({N("a"), N("b"), N("c").Allocatable("cpu=0")}, {W("web").On("a", 2)});
  const Pipeline pipeline(
      "pipeline: [{removeDuplicates: {}}, {removePodsViolatingNodeTaints: {}}, "
      "{podLifeTime: {maxPodLifeTimeSeconds: 1, namespaces: {exclude: [default]}}}]");
  const auto explain = [&](const char* name) {
    return framework::Explain(pipeline.Input(cluster), *cluster.FindPod(model::Symbol("default"), name));
  };
  const framework::Explanation moving = explain("web-0");
  ASSERT_THAT(moving.opinions, SizeIs(3));
  EXPECT_EQ(moving.opinions[0].verdict, Verdict::kContent);
  EXPECT_EQ(moving.opinions[1].verdict, Verdict::kOutOfScope);
  EXPECT_EQ(moving.opinions[2].verdict, Verdict::kMoves);
  EXPECT_EQ(moving.nodes.front().node.str(), "b");
  EXPECT_TRUE(moving.nodes.front().landing);
  EXPECT_EQ(moving.nodes.back().refusal, "insufficient cpu");
  EXPECT_EQ(explain("web-1").opinions[2].verdict, Verdict::kOtherChosen);
}

}  // namespace
}  // namespace evenkeel::testing
