#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

constexpr const char* kSpreadPlugin = "removePodsViolatingTopologySpreadConstraint";
constexpr const char* kBothKinds = "{constraints: [DoNotSchedule, ScheduleAnyway]}";

std::vector<N> ThreeZones() { return {N("a").Zone("a"), N("b").Zone("b"), N("c").Zone("c")}; }

W WithConstraint(W workload, const std::function<void(model::SpreadConstraint&)>& edit) {
  return workload.EditSpec([&](model::PodSpec& spec) {
    std::vector<model::SpreadConstraint> constraints = spec.spread.ToVector();
    edit(constraints.back());
    spec.spread = model::List<model::SpreadConstraint>(constraints);
  });
}

TEST(TopologySpread, Arguments) {
  const W soft = W("web").On("a", 3).Spread(kZone, false);
  const W hard = W("web").On("a", 3).Spread(kZone, true);
  const std::vector<N> c_full = {N("a").Zone("a"), N("b").Zone("b"), N("c").Zone("c").Allocatable("cpu=0")};
  const W lopsided = W("web").On("a", 4).On("b", 4).Spread(kZone, true);
  // clang-format off
  CheckPlugin(kSpreadPlugin, {
      {"hard constraints by default", "{}", ThreeZones(), {hard}, {"web-0", "web-1"}},
      {"soft ones only if listed", "{}", ThreeZones(), {soft}, {}},
      {"soft ones listed", "{constraints: [ScheduleAnyway]}", ThreeZones(), {soft}, {"web-0", "web-1"}},
      {"hard ones not listed", "{constraints: [ScheduleAnyway]}", ThreeZones(), {hard}, {}},
      {"nodeFit keeps a pod that has no place", "{}", c_full, {lopsided}, {}, "1 node: insufficient cpu"},
      {"without nodeFit just one goes Pending", "{nodeFit: false}", c_full, {lopsided}, {"web-0"}, "one replica already is"},
      {"the entry overrides the profile", "{nodeFit: true}", c_full, {lopsided}, {}, "NoPlace", "{nodeFit: false}"},
      {"maxPending", "{nodeFit: false}", c_full, {lopsided}, {}, "maxPending is 0", "{}", "{limits: {maxPending: 0}}"},
  });
  // clang-format on
}

TEST(TopologySpread, CountsAsTheSchedulerDoes) {
  const std::vector<N> c_tainted = {N("a").Zone("a"), N("b").Zone("b"), N("c").Zone("c").Taint("gpu")};
  const std::vector<N> c_other_pool = {N("a").Zone("a").Labels("pool=x"), N("b").Zone("b").Labels("pool=x"),
                                       N("c").Zone("c")};
  const W two_two = W("web").On("a", 2).On("b", 2).Spread(kZone, true);
  const auto by_revision = [](model::SpreadConstraint& c) {
    c.match_label_keys = model::List<model::Symbol>({model::Symbol("rev")});
  };
  // clang-format off
  CheckPlugin(kSpreadPlugin, {
      {"a skew within maxSkew", "{}", ThreeZones(), {W("web").On("a", 3).On("b").On("c").Spread(kZone, true, 2)}, {}},
      {"taints are ignored by default", "{}", c_tainted, {two_two}, {}, "untolerated taint gpu"},
      {"taints honoured", "{}", c_tainted, {WithConstraint(two_two, [](auto& c) { c.honor_taints = true; })}, {}},
      {"node affinity is honoured by default", "{}", c_other_pool, {W(two_two).NodeSelector("pool=x")}, {}},
      {"node affinity ignored", "{}", c_other_pool,
       {WithConstraint(two_two, [](auto& c) { c.honor_node_affinity = false; }).NodeSelector("pool=x")}, {}, "NoPlace"},
      {"minDomains unmet", "{}", {N("a").Zone("a"), N("b").Zone("b")},
       {WithConstraint(W("web").On("a", 3).On("b").Spread(kZone, true), [](auto& c) { c.min_domains = 3; })}, {},
       "would break the spread"},
      {"matchLabelKeys leaves other revisions out", "{}", {N("a").Zone("a"), N("b").Zone("b")},
       {WithConstraint(W("web").Labels("rev=2").On("a", 2).Spread(kZone, true), by_revision),
        W("old").Labels("app=web,rev=1").On("b", 2)}, {"web-0"}},
      {"pods without the constraint count, and stay", "{}", {N("a").Zone("a"), N("b").Zone("b")},
       {W("web").On("b").Spread(kZone, true), W("plain").Labels("app=web").On("a", 5)}, {}},
      {"other namespaces do not count", "{}", {N("a").Zone("a"), N("b").Zone("b")},
       {W("web").On("a").On("b").Spread(kZone, true), W("web").Namespace("other").On("a", 5)}, {}},
      {"a node that the pod can never use is no soft violation", kBothKinds, c_tainted,
       {W("web").On("a", 3).On("b", 3).Spread(kHost, false)}, {}},
      {"a full zone does not keep the others uneven", kBothKinds,
       {N("a").Zone("a"), N("b").Zone("b"), N("c").Zone("c").Allocatable("cpu=0")},
       {W("web").On("a", 6).Spread(kZone, false)}, {"web-0", "web-1", "web-2"}, "NoGain"},
      {"one victim helps both constraints", kBothKinds,
       {N("a1").Zone("a"), N("a2").Zone("a"), N("b1").Zone("b"), N("b2").Zone("b")},
       {W("web").On("a1").On("a2", 2).On("b1").Spread(kZone, false).Spread(kHost, false)}, {"web-1"}},
  });
  // clang-format on
}

TEST(TopologySpread, RefillsAZoneWithTheFewestMoves) {
  const model::Cluster cluster = MakeCluster(ThreeZones(), {W("web").On("a", 8).On("b", 7).Spread(kZone, false)});
  const Pipeline pipeline(absl::StrCat("pipeline: [{", kSpreadPlugin, ": ", kBothKinds, "}]"));
  const framework::Plan plan = pipeline.Plan(cluster);
  EXPECT_THAT(Moves(plan),
              ::testing::UnorderedElementsAre("web-0 a>c", "web-1 a>c", "web-2 a>c", "web-10 b>c", "web-11 b>c"));
  EXPECT_EQ(plan.moves[0].reason, "topology.kubernetes.io/zone=a has 8 pods and the emptiest domain 0; maxSkew is 1");
}

TEST(TopologySpread, RefillsAZoneOfHundredsOfNodesWithTheFewestMoves) {
  std::vector<N> nodes;
  W web = W("web").Spread(kZone, false).Spread(kHost, false);
  for (int i = 0; i < 330; ++i) {
    nodes.push_back(N(absl::StrCat("n", i)).Zone(absl::StrCat(i % 3)));
    if (i % 3 > 0 && i < 315) web.On(absl::StrCat("n", i));
  }
  const Pipeline pipeline(absl::StrCat("pipeline: [{", kSpreadPlugin, ": ", kBothKinds, "}]"));
  const model::Cluster cluster = MakeCluster(nodes, {web});
  const framework::Plan plan = pipeline.Plan(cluster);
  EXPECT_EQ(plan.moves.size(), 70);
  EXPECT_EQ(BlockedText(plan), "");
}

}  // namespace
}  // namespace evenkeel::testing
