#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "internal/model/workload.h"
#include "internal/testing/builders.h"

namespace evenkeel::model {
namespace {

using testing::MakeCluster;
using testing::MakeLabels;
using testing::MakeResources;
using testing::MakeSelector;
using testing::N;
using testing::W;

TEST(Quantity, IsReadInThousandthsRoundedUp) {
  const std::pair<const char*, int64_t> cases[] = {{"100m", 100},      {"2", 2000},       {"1.5Gi", 1'610'612'736'000},
                                                   {"1e3", 1'000'000}, {"1k", 1'000'000}, {".5", 500},
                                                   {"1n", 1},          {"1001u", 2},      {"+0.0001", 1},
                                                   {"0e99", 0},        {"9E", kMaxMilli}, {"1E-2", 10}};
  for (const auto& [text, milli] : cases) EXPECT_EQ(ParseQuantityMilli(text), milli) << text;
  for (const char* text : {"", "m", "1K", "1 ", "1.2.3", "1mi", "1e"}) EXPECT_FALSE(ParseQuantityMilli(text)) << text;
}

TEST(Selector, ReadsKubectlSyntax) {
  const Labels labels = MakeLabels("a=1,b=");
  for (const char* text : {"", "a=1", " a == 1 , b ", "a in (1, 2)", "c!=1", "c notin (1)", "!c", "a>0", "b="}) {
    EXPECT_TRUE(MakeSelector(text).Matches(labels)) << text;
  }
  for (const char* text : {"a=2", "a!=1", "!b", "a<1", "b>0", "a=1,c"})
    EXPECT_FALSE(MakeSelector(text).Matches(labels)) << text;
  for (const char* text : {"=1", "a=1,", "a in 1", "a in (1", "a b", "a>x"})
    EXPECT_FALSE(Selector::Parse(text).ok()) << text;
  EXPECT_EQ(MakeSelector("b,a in (2,1)"), MakeSelector("a in (1,2)").And(MakeSelector("b")));
  EXPECT_TRUE(Selector::Nothing().And(MakeSelector("a")).matches_nothing());
}

Container Asking(const char* name, const char* requests, ContainerRole role = ContainerRole::kRegular) {
  return {.name = Symbol(name), .role = role, .requests = MakeResources(requests)};
}

TEST(Demand, FollowsTheSchedulersSum) {
  PodSpec spec{.containers = List<Container>({Asking("early", "cpu=700m", ContainerRole::kInit),
                                              Asking("proxy", "cpu=200m", ContainerRole::kSidecar),
                                              Asking("late", "cpu=600m", ContainerRole::kInit),
                                              Asking("a", "cpu=100m,memory=500m"), Asking("b", "memory=500m")}),
               .extras = Interned<SpecExtras>({.overhead = MakeResources("cpu=10m")})};
  const Demand demand = *MakeSpec(spec, {})->demand;
  EXPECT_EQ(demand.requests.cpu, 810) << "late, the sidecar before it, and the overhead";
  EXPECT_EQ(demand.requests.memory, 1) << "rounded once for the pod";
  EXPECT_EQ(demand.scoring_memory, 400 << 20) << "two absent requests";
  spec.extras = Interned<SpecExtras>({.pod_requests = MakeResources("cpu=2"), .overhead = MakeResources("cpu=10m")});
  EXPECT_EQ(MakeSpec(spec, {})->demand->requests.cpu, 2010);
}

TEST(Cluster, ReportsWhatAnEventChanges) {
  Cluster cluster = MakeCluster({N("a")}, {W("web").On("a")});
  Pod pod = *cluster.FindPod(Symbol("default"), "web-0");
  EXPECT_TRUE(cluster.Apply(pod).empty());
  EXPECT_TRUE(cluster.Apply(N("a").Build()).empty());
  EXPECT_EQ(cluster.Apply(N("a").Taint("x").Build()), Changes{Change::kNodeTopology});
  pod.ready = false;
  EXPECT_EQ(cluster.Apply(pod), Changes{Change::kPodReadiness});
  pod.uid = Uid("namesake");
  EXPECT_EQ(cluster.Apply(pod), (Changes{Change::kPodCreated, Change::kPodPlacement}));
}

TEST(Cluster, KeepsItsIndexesThroughRelabellingAndARelist) {
  Cluster cluster = MakeCluster({N("a")}, {W("web").On("a", 2).On("gone")});
  const auto matches = [&] {
    int count = 0;
    cluster.cohorts().ForEachMatch(Symbol("default"), MakeSelector("app=web"),
                                   [&](const Cohort& cohort) { count += static_cast<int>(cohort.members.size()); });
    return count;
  };
  EXPECT_EQ(matches(), 3);
  Pod pod = *cluster.FindPod(Symbol("default"), "web-0");
  pod.labels = MakeLabels("app=other");
  cluster.Apply(pod);
  EXPECT_EQ(matches(), 2);

  cluster.BeginRelist(Kind::kPod);
  cluster.Apply(pod);
  for (const Object& object : cluster.Unlisted(Kind::kPod)) cluster.Erase(object);
  EXPECT_EQ(matches(), 0);
  EXPECT_EQ(cluster.PodsOn(cluster.FindNode(Symbol("a"))).size(), 1);
  cluster.Apply(N("b").Build());
  EXPECT_EQ(cluster.node_slots(), 2) << "the slot that only a pod named is used again";
}

// A pod that admission gave a sidecar, a default request and a node selector, under a template that has none of them.
Pod ReplacementOfAdmitted(const char* template_requests, bool edited) {
  const W admitted = W("web").On("a").NodeSelector("pool=x").EditSpec([](PodSpec& spec) {
    spec.containers =
        List<Container>({Asking("proxy", "cpu=50m", ContainerRole::kSidecar), Asking("main", "cpu=1,memory=1Mi")});
  });
  const Cluster cluster = MakeCluster({N("a")}, {W(admitted).EditController([&](Controller& controller) {
                                        controller.edited = edited;
                                        controller.template_spec = MakeSpec(
                                            {.containers = List<Container>({Asking("main", template_requests)})}, {});
                                      })});
  return ReplacementFor(cluster, *cluster.FindPod(Symbol("default"), "web-0"));
}

TEST(Replacement, KeepsWhatAdmissionAdds) {
  const Pod replacement = ReplacementOfAdmitted("cpu=1", false);
  EXPECT_EQ(replacement.demand().requests.cpu, 1050);
  EXPECT_EQ(replacement.demand().requests.memory, 1 << 20);
  EXPECT_EQ(replacement.spec->node_rules->node_selector, MakeSelector("pool=x"));
}

TEST(Replacement, FollowsAnEditedTemplate) {
  const Pod replacement = ReplacementOfAdmitted("cpu=200m", true);
  EXPECT_EQ(replacement.demand().requests.cpu, 250);
  EXPECT_TRUE(replacement.spec->node_rules->node_selector.matches_everything());
}

}  // namespace
}  // namespace evenkeel::model
