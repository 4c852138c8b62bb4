// A scheduler keeps much from one prediction to the next. None of it may show.

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "internal/placement/scheduler.h"
#include "internal/testing/builders.h"
#include "internal/testing/dice.h"

namespace evenkeel::placement {
namespace {

using model::Symbol;
using testing::Dice;
using testing::N;
using testing::W;

model::Cluster RandomCluster(Dice& dice) {
  using model::AffinityKind;
  constexpr int kWorkloads = 8;
  const int node_count = dice.Pick({5, 70, 300});
  std::vector<N> nodes;
  for (int i = 0; i < node_count; ++i) {
    N& node = nodes.emplace_back(absl::StrCat("n", i));
    node.Allocatable(absl::StrCat("cpu=", dice.Between(1, 4)));
    if (dice.Chance(95)) node.Zone(absl::StrCat(dice.Between(1, 3)));
    if (dice.Chance(10)) node.Taint("busy", model::TaintEffect::kPreferNoSchedule);
    // The first images are on most nodes, and the last on few.
    std::vector<model::Image> images;
    for (int image = 0; image < kWorkloads; ++image) {
      if (dice.Chance(90 - 12 * image)) images.push_back({Symbol(absl::StrCat("w", image, ":latest")), 1 << 30});
    }
    node.Edit([&](model::Node& built) { built.images = model::List<model::Image>(images); });
  }
  std::vector<W> workloads;
  for (int i = 0; i < kWorkloads; ++i) {
    W& workload = workloads.emplace_back(absl::StrCat("w", i));
    workload.Requests(absl::StrCat("cpu=", dice.Between(1, 4) * 250, "m"));
    if (dice.Chance(50)) workload.Spread(testing::kZone, dice.Chance(50));
    if (dice.Chance(30)) workload.Spread(testing::kHost, dice.Chance(50));
    if (dice.Chance(50)) {
      workload.Affinity(dice.Pick({AffinityKind::kRequiredAntiAffinity, AffinityKind::kPreferredAntiAffinity,
                                   AffinityKind::kRequiredAffinity}),
                        dice.Pick({testing::kHost, testing::kZone}), absl::StrCat("app=w", dice.Below(kWorkloads)));
    }
    // One that is not placed brings its terms only with its first move.
    if (dice.Chance(25)) {
      workload.On("");
      continue;
    }
    for (int pod = dice.Between(1, node_count / 2); pod > 0; --pod)
      workload.On(absl::StrCat("n", dice.Below(node_count)));
  }
  return testing::MakeCluster(nodes, workloads);
}

std::vector<std::pair<std::string, int32_t>> Verdicts(Scheduler& scheduler, const model::Pod& pod) {
  std::vector<std::pair<std::string, int32_t>> verdicts;
  for (const NodeReport& report : scheduler.Report(pod)) verdicts.emplace_back(report.verdict.ToString(), report.score);
  return verdicts;
}

struct Action {
  const model::Pod* pod;
  NodeIndex copy_to;  // Or else it gets this presence:
  Presence presence;
  size_t checkpoint;

  void Apply(WhatIf& what_if) const {
    if (copy_to == kNoNode) return what_if.Set(*pod, presence);
    what_if.Place(*pod, copy_to);
  }
};

TEST(Caches, AfterAnyMovesAndRollBacksPredictionsEqualFreshOnes) {
  int placeable = 0;
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    Dice dice(seed);
    const model::Cluster cluster = RandomCluster(dice);
    std::vector<const model::Pod*> pods;
    cluster.ForEachPod([&](const model::Pod& pod) { pods.push_back(&pod); });
    WhatIf what_if(cluster);
    Scheduler scheduler(what_if, {});
    std::vector<Action> in_force;
    for (int step = 0; step < 150; ++step) {
      const model::Pod* pod = dice.Chance(10) ? pods.front() : pods[dice.Below(pods.size())];
      if (!in_force.empty() && dice.Chance(15)) {
        const size_t kept = in_force.size() - 1 - dice.Below(std::min<size_t>(in_force.size(), 4));
        what_if.RollBack(in_force[kept].checkpoint);
        in_force.resize(kept);
      } else {
        const auto to = static_cast<NodeIndex>(dice.Below(cluster.node_count()));
        in_force.push_back({pod, pod->bound() && dice.Chance(60) ? kNoNode : to,
                            dice.Pick({Presence::kAbsent, Presence::kLeaving}), what_if.Checkpoint()});
        in_force.back().Apply(what_if);
      }
      // This leaves most scores unread.
      if (dice.Chance(50)) {
        scheduler.PredictUntil(*pod, [](NodeIndex) { return true; });
        continue;
      }
      WhatIf replayed(cluster);
      for (const Action& action : in_force) action.Apply(replayed);
      Scheduler fresh(replayed, {});
      const Prediction prediction = scheduler.Predict(*pod);
      ASSERT_EQ(prediction.landings, fresh.Predict(*pod).landings) << "step " << step;
      ASSERT_EQ(Verdicts(scheduler, *pod), Verdicts(fresh, *pod)) << "step " << step;
      placeable += prediction.landings.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(placeable, 300);
}

TEST(Caches, ScoresHoldThroughMoreDemandsThanAreKept) {
  constexpr int kNodes = 1000;
  std::vector<N> nodes;
  nodes.reserve(kNodes);
  for (int i = 0; i < kNodes; ++i) nodes.push_back(N(absl::StrCat("n", i)).Allocatable("cpu=4"));
  const model::Cluster cluster = testing::MakeCluster(nodes, {W("web").On("n0").Requests("cpu=500m")});
  WhatIf what_if(cluster);
  ResourceScores scores(what_if, {});
  Dice dice(1);
  for (int step = 0; step < 8000; ++step) {
    what_if.Place(*cluster.PodsOn(0).front(), dice.Below(kNodes));
    const model::Interned<model::Demand> demand(
        {.requests = {.cpu = dice.Between(1, 3) * 500, .memory = dice.Chance(50) ? 0 : step}});
    const NodeIndex node = dice.Below(kNodes);
    const uint32_t position = what_if.nodes().position(node);
    const std::optional<int16_t> expected = ResourceScores(what_if, {}).Score(*demand, node);
    ASSERT_EQ(scores.Select(demand).Has(position), expected.has_value()) << "step " << step;
    if (!expected) continue;
    ASSERT_EQ(scores.Block(position / NodeSet::kBlock)[position % NodeSet::kBlock], *expected) << "step " << step;
  }
}

}  // namespace
}  // namespace evenkeel::placement
