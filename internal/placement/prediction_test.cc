#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "internal/placement/scheduler.h"
#include "internal/testing/builders.h"

namespace evenkeel::placement {
namespace {

using model::AffinityKind;
using model::Symbol;
using testing::kHost;
using testing::kZone;
using testing::N;
using testing::W;

struct Case {
  const char* name;
  std::vector<N> nodes;
  std::vector<W> placed;
  W incoming;
  std::string landings;  // Node names, joined.
  std::string refusals;
  std::vector<model::Object> others;
};

void Check(const std::vector<Case>& cases) {
  for (const Case& c : cases) {
    SCOPED_TRACE(c.name);
    std::vector<W> workloads = c.placed;
    workloads.push_back(W(c.incoming).On(""));
    const model::Cluster cluster = MakeCluster(c.nodes, workloads, c.others);
    const WhatIf what_if(cluster);
    Scheduler scheduler(what_if, {});
    const model::Pod& pod = *cluster.PodsOn(kNoNode).front();
    std::string landings;
    for (const NodeIndex node : scheduler.Predict(pod).landings) landings += cluster.node(node)->name.str();
    std::vector<Verdict> verdicts;
    for (const NodeReport& report : scheduler.Report(pod)) verdicts.push_back(report.verdict);
    EXPECT_EQ(landings, c.landings);
    EXPECT_EQ(Summarize(verdicts), c.refusals);
  }
}

W Terminating(W workload) {
  return workload.EditPods([](model::Pod& pod) { pod.terminating = true; });
}

W WithClaim(W workload, const char* claim) {
  return workload.EditExtras([&](model::SpecExtras& extras) { extras.claims = model::List<Symbol>({Symbol(claim)}); });
}

TEST(Prediction, Filters) {
  const std::vector<N> two = {N("a").Zone("x"), N("b").Zone("y")};
  const auto on_port = [](const char* name, const char* ip) {
    return W(name).EditExtras([&](model::SpecExtras& extras) {
      extras.host_ports = model::List<model::HostPort>({{80, Symbol("TCP"), Symbol(ip)}});
    });
  };
  const auto claim = [](const char* name) {
    return model::Claim{Symbol("default"), Symbol(name), Symbol(name), {}, true};
  };
  const auto disk = [](const char* name) {
    return model::Volume{.name = Symbol(name), .csi_driver = Symbol("csi"), .csi_handle = Symbol(name)};
  };
  model::Volume in_x = disk("one");
  in_x.node_affinity = {{{.labels = testing::MakeSelector(absl::StrCat(kZone, "=x"))}}};
  const W first = W("new").Affinity(AffinityKind::kRequiredAffinity, kZone, "tier=db").Labels("tier=db");
  // clang-format off
  Check({
      {"equal nodes tie", two, {}, W("new"), "ab", ""},
      {"a terminating pod holds room", two, {Terminating(W("old").On("a").Requests("cpu=16"))}, W("new"), "b", "1 node: insufficient cpu"},
      {"a finished one does not", two, {W("old").On("a").Requests("cpu=16").State(model::Phase::kFailed)}, W("new"), "ab", ""},
      {"only requested resources are checked", {N("a")}, {W("old").On("a").Requests("cpu=17")}, W("new").Requests("memory=1"), "a", ""},
      {"an absent extended resource is zero", two, {}, W("new").Requests("x.io/gpu=1"), "", "2 nodes: insufficient x.io/gpu"},
      {"host ports", two, {on_port("old", "10.0.0.1").On("a")}, on_port("new", ""), "b", "1 node: host port 80 is in use"},
      {"others' anti-affinity binds too", two, {W("old").On("a").Affinity(AffinityKind::kRequiredAntiAffinity, kHost, "app=new")},
       W("new"), "b", "1 node: another pod's anti-affinity on kubernetes.io/hostname"},
      {"the first of its kind needs no partner", two, {}, first, "ab", ""},
      {"but a terminating one counts", two, {Terminating(W("old").Labels("tier=db").On("a"))}, first, "a",
       "1 node: pod affinity on topology.kubernetes.io/zone is not met"},
      {"terminating pods do not count for spread", {N("a"), N("b").Cordoned()}, {Terminating(W("old").Labels("app=new").On("a", 3))},
       W("new").Spread(kHost, true), "a", "1 node: cordoned"},
      {"a zonal volume", two, {}, WithClaim(W("new"), "one"), "a", "1 node: volume is in zone x", {claim("one"), in_x}},
      {"a missing claim", two, {}, WithClaim(W("new"), "one"), "", "2 nodes: claim one is not known"},
      {"attach limits", two, {WithClaim(W("old"), "two").On("a")}, WithClaim(W("new"), "one"), "b", "1 node: too many volumes of csi",
       {claim("one"), claim("two"), disk("one"), disk("two"), model::CsiNode{Symbol("a"), model::List<model::Amount>({{Symbol("csi"), 1}})}}},
  });
  // clang-format on
}

TEST(Prediction, Scores) {
  const N with_image = N("b").Edit([](model::Node& node) {
    node.images = model::List<model::Image>({{Symbol("new:latest"), 900 << 20}});
  });
  // clang-format off
  Check({
      {"the least allocated", {N("a"), N("b")}, {W("old").On("a").Requests("cpu=4")}, W("new"), "b", ""},
      {"soft taints", {N("a").Taint("x", model::TaintEffect::kPreferNoSchedule), N("b")}, {}, W("new"), "b", ""},
      {"preferred nodes", {N("a"), N("b").Labels("x=y")}, {W("old").On("b").Requests("cpu=8")}, W("new").PreferNodes("x=y"), "b", ""},
      {"images", {N("a"), with_image}, {}, W("new"), "b", ""},
      {"default spread outweighs room", {N("a"), N("b")}, {W("kin").Labels("app=new").On("a"), W("old").On("b").Requests("cpu=4")},
       W("new"), "b", ""},
      {"but Jobs have none", {N("a"), N("b")}, {W("kin").Labels("app=new").On("a"), W("old").On("b").Requests("cpu=4")},
       W("new").Owner("Job"), "a", ""},
  });
  // clang-format on
}

TEST(Prediction, FollowsMovesAndRollBacks) {
  const model::Cluster cluster =
      testing::MakeCluster({N("a"), N("b")}, {W("web").On("a").Affinity(AffinityKind::kRequiredAntiAffinity, kHost)});
  const model::Pod& pod = *cluster.PodsOn(0).front();
  WhatIf what_if(cluster);
  Scheduler scheduler(what_if, {});
  EXPECT_THAT(scheduler.Predict(pod).landings, ::testing::ElementsAre(1));
  what_if.Place(pod, 1);
  what_if.Set(pod, Presence::kLeaving);
  EXPECT_THAT(scheduler.Predict(pod).landings, ::testing::IsEmpty());
  what_if.Set(pod, Presence::kAbsent);
  EXPECT_THAT(scheduler.Predict(pod).landings, ::testing::ElementsAre(0));
  what_if.RollBack(0);
  EXPECT_THAT(scheduler.Predict(pod).landings, ::testing::ElementsAre(1));
}

TEST(Prediction, AmendedForATerminatingPodEqualsAFreshOne) {
  for (const bool most_allocated : {false, true}) {
    std::vector<N> nodes;
    W web("web");
    web.Requests("cpu=700m").Spread(kZone, false);
    for (int i = 0; i < 300; ++i) {
      nodes.push_back(N(absl::StrCat("n", i)).Zone(absl::StrCat(i % 3)).Allocatable(absl::StrCat("cpu=", 2 + i % 7)));
      web.On(absl::StrCat("n", i), 1 + i % 2);
    }
    const model::Cluster cluster = testing::MakeCluster(nodes, {web});
    WhatIf what_if(cluster);
    Scheduler scheduler(what_if, {.most_allocated = most_allocated});
    int changed = 0;
    cluster.ForEachPod([&](const model::Pod& pod) {
      what_if.Set(pod, Presence::kAbsent);
      const Prediction once_gone = scheduler.Predict(pod);
      const int16_t room = scheduler.RoomScore(pod, pod.node);
      what_if.Set(pod, Presence::kLeaving);
      if (const std::optional<Prediction> amended = scheduler.PredictAgain(pod, once_gone, pod.node, room)) {
        EXPECT_EQ(amended->landings, scheduler.Predict(pod).landings) << pod.name;
        changed += amended->landings != once_gone.landings ? 1 : 0;
      }
      what_if.RollBack(0);
    });
    EXPECT_GT(changed, 0);
  }
}

}  // namespace
}  // namespace evenkeel::placement
