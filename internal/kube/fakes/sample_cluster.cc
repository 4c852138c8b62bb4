#include "internal/kube/fakes/sample_cluster.h"

#include <gtest/gtest.h>

namespace evenkeel::kube {
namespace {

using model::Symbol;

constexpr int64_t kNewYear = 1735689600;
constexpr int64_t kGiB = int64_t{1} << 30;

model::Selector Where(absl::string_view text) { return model::Selector::Parse(text).value(); }
model::List<Symbol> Names(const std::vector<const char*>& names) {
  return model::List<Symbol>(std::vector<Symbol>(names.begin(), names.end()));
}
model::NodeSelectorTerm ZoneTerm() { return {.labels = Where("topology.kubernetes.io/zone in (a,b)")}; }

void ExpectPlacementRules(const model::PodSpec& spec) {
  using model::AffinityKind;
  using model::TaintEffect;
  const model::NodeRules rules{.node_selector = Where("disk=ssd"),
                               .required = {{ZoneTerm(), {.fields = Where("metadata.name=n9")}}},
                               .preferred = {{7, ZoneTerm()}},
                               .tolerations = {{{}, {}, true, TaintEffect::kNoExecute},
                                               {Symbol("dedicated"), Symbol("db"), false, TaintEffect::kAny}}};
  EXPECT_TRUE(*spec.node_rules == rules);
  const std::vector<model::AffinityTerm> terms = {
      {AffinityKind::kPreferredAffinity, 9, Symbol("rack"), {}, Names({"db"}), model::Selector()},
      {AffinityKind::kRequiredAntiAffinity,
       0,
       model::kHostnameLabel,
       Where("app=web,rev!=1"),
       {},
       {},
       Names({"app"}),
       Names({"rev"})}};
  EXPECT_TRUE(spec.affinity.ToVector() == terms);
  const std::vector<model::SpreadConstraint> spread = {
      {model::kZoneLabel, 2, 3, true, false, true, Where("app=web,rev=1"), Names({"rev"})},
      {Symbol("rack"), 1, 1, false, true, false, model::Selector::Nothing()}};
  EXPECT_TRUE(spec.spread.ToVector() == spread);
  EXPECT_TRUE(spec.extras->host_ports.ToVector() ==
              std::vector<model::HostPort>({{8080, Symbol("UDP"), Symbol("127.0.0.1")}}));
  EXPECT_TRUE(spec.extras->claims == Names({"data"}) && spec.extras->local_volumes == Names({"scratch", "logs"}));
  EXPECT_TRUE(spec.extras->has_ephemeral_claims && spec.extras->has_resource_claims &&
              !spec.extras->has_scheduling_gates);
  EXPECT_EQ(spec.extras->scheduler_name.str(), "batch");
  EXPECT_EQ(spec.extras->priority, 1000);
}

void ExpectRunningPod(const model::Pod* pod) {
  ASSERT_NE(pod, nullptr);
  EXPECT_TRUE(*pod->owner == (model::Owner{Symbol("apps"), Symbol("ReplicaSet"), Symbol("web-1"), model::Uid("r1")}));
  EXPECT_EQ(pod->hints->deletion_cost, -5);
  EXPECT_EQ(pod->node_name.str(), "n1");
  EXPECT_EQ(pod->demand().requests.cpu, 400);  // The sidecar's 100m, and the 300m that a resize still holds.
  EXPECT_EQ(pod->demand().requests.memory, 2 * kGiB);
  EXPECT_TRUE(pod->ready && pod->live() && pod->phase == model::Phase::kRunning &&
              pod->qos == model::QosClass::kBurstable);
  EXPECT_EQ(pod->started.seconds, kNewYear + 1);
  EXPECT_EQ(pod->ready_since.seconds, kNewYear + 2);
  EXPECT_EQ(pod->restarts, 4);
  EXPECT_EQ(pod->init_restarts, 1);
  const model::PodState state{Symbol("Testing"),
                              {{model::ContainerList::kRegular, false, 0, Symbol("CrashLoopBackOff")},
                               {model::ContainerList::kInit, true, 3, Symbol("Error")}},
                              {{Symbol("Ready"), Symbol("True"), Symbol("Up")}}};
  EXPECT_TRUE(*pod->state == state);
  ExpectPlacementRules(*pod->spec);
}

void ExpectWaitingPod(const model::Pod* pod) {
  ASSERT_NE(pod, nullptr);
  EXPECT_TRUE(!pod->bound() && pod->unschedulable && pod->owner.empty() && pod->spec->extras->has_scheduling_gates);
  EXPECT_EQ(pod->nominated_node_name.str(), "n1");
  EXPECT_EQ(pod->demand().requests.cpu, 2000);
  EXPECT_EQ(pod->spec->extras->scheduler_name.str(), "default-scheduler");
  EXPECT_TRUE(pod->spec->extras->host_ports.ToVector() == std::vector<model::HostPort>({{53, Symbol("TCP"), {}}}));
}

void ExpectNode(const model::Cluster& cluster) {
  ASSERT_EQ(cluster.node_count(), 1);
  const model::Node& node = *cluster.node(cluster.FindNode(Symbol("n1")));
  EXPECT_TRUE(node.ready && node.unschedulable && !node.terminating);
  EXPECT_EQ(node.zone().str(), "a");
  EXPECT_EQ(node.ready_changed.seconds, kNewYear);
  EXPECT_TRUE(!node.taints.empty() &&
              node.taints[0] == (model::Taint{Symbol("dedicated"), Symbol("db"), model::TaintEffect::kNoExecute}));
  EXPECT_TRUE(node.allocatable.cpu == 3500 && node.allocatable.memory == 8 * kGiB && node.allocatable.pods == 110);
  EXPECT_EQ(node.allocatable.Get(Symbol("example.com/gpu")), 2);
  EXPECT_TRUE(node.images.ToVector() == std::vector<model::Image>({{Symbol("web:1"), 5'000'000'000}}));
}

void ExpectControllers(const model::Cluster& cluster) {
  std::map<std::string, model::Controller> by_name;
  cluster.ForEachReplicas([&](const model::Replicas& group) {
    if (group.controller != nullptr) by_name[group.controller->name.str()] = *group.controller;
  });
  ASSERT_EQ(by_name.size(), 4);
  for (const auto& [name, replicas] : std::map<std::string, int>{{"web-1", 3}, {"db", 1}, {"old", 2}, {"report", 4}}) {
    const model::Controller& controller = by_name.at(name);
    EXPECT_EQ(controller.replicas, replicas) << name;
    EXPECT_TRUE(controller.selector == Where("app=web,rev=1") &&
                controller.selector.Matches(controller.template_labels))
        << name;
    EXPECT_EQ(controller.template_spec->demand->requests.cpu, name == "report" ? 0 : 500) << name;
    EXPECT_EQ(controller.replaces_when_gone, name == "db" || name == "report") << name;
  }
  EXPECT_EQ(by_name.at("web-1").owner->uid.str(), "d1");
  EXPECT_EQ(by_name.at("web-1").template_node_name.str(), "n1");
  const model::Controller& db = by_name.at("db");
  EXPECT_TRUE(db.updating && !db.ordered_ready && db.update_revision == Symbol("db-2"));
}

void ExpectStorage(const model::Cluster& cluster) {
  const auto holds = [](const auto* found, const auto& want) { return found != nullptr && *found == want; };
  const Symbol driver("disk.example.com");
  EXPECT_TRUE(holds(cluster.FindClaim(Symbol("shop"), Symbol("data")),
                    model::Claim{Symbol("shop"), Symbol("data"), Symbol("pv1"), Symbol("fast"), true, false, true}));
  EXPECT_TRUE(holds(cluster.FindVolume(Symbol("pv1")),
                    model::Volume{Symbol("pv1"), model::Labels({{Symbol("tier"), Symbol("gold")}}),
                                  std::vector{ZoneTerm()}, driver, Symbol("h1")}));
  EXPECT_TRUE(holds(cluster.FindCsiNode(Symbol("n1")),
                    model::CsiNode{Symbol("n1"), model::List<model::Amount>(std::vector{model::Amount{driver, 8}})}));
  std::vector<model::VolumeAttachment> attachments;
  cluster.ForEachAttachment([&](const model::VolumeAttachment& attachment) { attachments.push_back(attachment); });
  EXPECT_TRUE(attachments == std::vector({model::VolumeAttachment{Symbol("a1"), Symbol("n1"), Symbol("pv1")}}));
  EXPECT_TRUE(holds(cluster.FindPriorityClass(Symbol("high")), model::PriorityClass{Symbol("high"), 1000}));
}

}  // namespace

void ExpectSampleCluster(const model::Cluster& cluster) {
  const Symbol shop("shop");
  ExpectRunningPod(cluster.FindPod(shop, "web-1-a"));
  ExpectWaitingPod(cluster.FindPod(shop, "waiting"));
  ExpectNode(cluster);
  ExpectControllers(cluster);
  ExpectStorage(cluster);

  ASSERT_NE(cluster.FindNamespace(shop), nullptr);
  EXPECT_TRUE(cluster.FindNamespace(shop)->paused);
  EXPECT_TRUE(Where("team=retail,kubernetes.io/metadata.name=shop").Matches(cluster.NamespaceLabels(shop)));
  const model::Labels web({{Symbol("app"), Symbol("web")}});
  EXPECT_TRUE(cluster.ServiceSelector(shop, web) == Where("app=web"));
  const auto budgets = cluster.BudgetsOf(shop, web);
  ASSERT_EQ(budgets.size(), 1);
  EXPECT_TRUE(*budgets[0] ==
              (model::DisruptionBudget{shop, Symbol("web"), {}, 1, 3, 2, Names({"web-1-z"}), true, true}));
}

}  // namespace evenkeel::kube
