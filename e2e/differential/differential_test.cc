// The placement model against the real kube-scheduler, pod by pod. $EVENKEEL_PLACEMENTS (300) and $EVENKEEL_SEED (1)
// choose how many and which.

#include <gmock/gmock.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "e2e/differential/random_objects.h"
#include "e2e/harness/scenario.h"
#include "internal/kube/snapshot.h"
#include "internal/placement/scheduler.h"
#include "internal/testing/setting.h"

namespace evenkeel::e2e {
namespace {

constexpr int kPodsPerCluster = 50;
// Informers of different kinds keep no order among themselves.
constexpr absl::Duration kInformerLag = absl::Milliseconds(60);

std::string CollectionOf(const Json& object) {
  const std::string version = object.at("apiVersion");
  const std::string kind = absl::AsciiStrToLower(object.at("kind").get<std::string>());
  const std::string ns = object.at("metadata").value("namespace", "");
  return absl::StrCat(version == "v1" ? "/api/" : "/apis/", version, ns.empty() ? "" : "/namespaces/", ns, "/", kind,
                      kind.ends_with('s') ? "es" : "s");
}

std::string PathOf(const Json& object) {
  return absl::StrCat(CollectionOf(object), "/", object.at("metadata").value("name", ""));
}

model::Object ToModel(const Json& object) {
  absl::StatusOr<model::Object> parsed = kube::ParseObject(object.dump());
  if (!parsed.ok()) throw HarnessError(parsed.status().ToString());
  return *std::move(parsed);
}

// For each score, an edit to a pod that changes that score and no filter.
const std::map<std::string, std::string>& ScoreEdits() {
  static const std::map<std::string, std::string> edits = {
      {"taints", "[{op: add, path: /spec/tolerations/-, value: {operator: Exists, effect: PreferNoSchedule}}]"},
      {"node affinity",
       "[{op: remove, path: /spec/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution}]"},
      {"pod affinity",
       "[{op: remove, path: /spec/affinity/podAntiAffinity/preferredDuringSchedulingIgnoredDuringExecution}]"},
      {"spread",
       "[{op: test, path: /spec/topologySpreadConstraints/0/whenUnsatisfiable, value: ScheduleAnyway},"
       " {op: remove, path: /spec/topologySpreadConstraints/0}]"},
      {"default spread", "[{op: remove, path: /metadata/ownerReferences}]"},
      {"images", "[{op: replace, path: /spec/containers/0/image, value: nowhere}]"}};
  return edits;
}

struct Agreement {
  int placements = 0;
  int bound = 0;
  int wrong_verdicts = 0;
  int wrong_nodes = 0;
  int predicted_nodes = 0;
  int feasible_nodes = 0;
  int beside_nominated = 0;
  std::map<placement::Filter, int> refusals;  // Nodes that each filter turned down.
  std::map<std::string, int> decisive;        // Placements that each score changed.
};

// One random cluster, both on the control plane and in our model.
class Mirror {
 public:
  Mirror(Api& api, int round, uint64_t seed, bool most_allocated, Agreement& agreement)
      : api_(api),
        dice_(~seed),
        random_(seed, absl::StrCat("c", round)),
        config_{.most_allocated = most_allocated},
        agreement_(agreement) {
    for (const std::string& ns : RandomObjects::Namespaces())
      cluster_.Apply(ToModel(api.Get("/api/v1/namespaces/" + ns)));
    for (const Json& object : random_.Surroundings()) Create(object);
    // Once this is bound, the scheduler knows the last node.
    const std::string probe = PathOf(Create(random_.PinnedPod(random_.node_names().back())));
    WaitFor("the scheduler to see the nodes", [&] { return Refresh(probe).at("spec").contains("nodeName"); });
    absl::SleepFor(Patiently(kInformerLag));
  }

  void Run() {
    for (int i = 0; i < kPodsPerCluster; ++i) {
      if (i == kPodsPerCluster * 4 / 5) Nominate();
      PlaceOne();
    }
    for (const std::string& collection : collections_) api_.Delete(collection);
  }

 private:
  Json Create(const Json& object) {
    collections_.insert(CollectionOf(object));
    Json created = api_.Create(CollectionOf(object), object);
    cluster_.Apply(ToModel(created));
    if (object.at("kind") == "ReplicaSet") replica_set_uid_ = At(created, "/metadata/uid");
    return created;
  }

  Json Refresh(const std::string& path) {
    Json object = api_.Get(path);
    cluster_.Apply(ToModel(object));
    return object;
  }

  Json AwaitVerdict(const std::string& path) {
    const absl::Time deadline = absl::Now() + Patiently(absl::Seconds(60));
    while (absl::Now() < deadline) {
      absl::SleepFor(absl::Milliseconds(4));
      Json pod = Refresh(path);
      if (!Condition(pod, "PodScheduled").empty()) return pod;
    }
    throw HarnessError("the scheduler gave no verdict on " + path);
  }

  // No kubelet ends the victims of its preemption, so the pod stays nominated.
  void Nominate() {
    const std::string& node = random_.node_names()[dice_.Below(random_.node_names().size())];
    Json pod = random_.PinnedPod(node);
    pod["spec"]["priorityClassName"] = "urgent";
    pod["spec"]["containers"][0]["resources"]["requests"]["cpu"] =
        At(api_.Get(absl::StrCat(kNodesPath, "/", node)), "/status/allocatable/cpu");
    nominated_ = At(AwaitVerdict(PathOf(Create(pod))), "/status/nominatedNodeName") == node;
    absl::SleepFor(Patiently(4 * kInformerLag));
    for (const std::string& path : bound_) Refresh(path);
  }

  std::set<std::string> Predict(const Json& pod, bool count = false) {
    placement::WhatIf what_if(cluster_);
    placement::Scheduler scheduler(what_if, config_);
    for (const model::Pod* waiting : cluster_.PodsOn(model::kNoNode)) {
      const model::NodeIndex node = cluster_.FindNode(waiting->nominated_node_name);
      if (node != model::kNoNode) what_if.Place(*waiting, node);
    }
    const model::Pod incoming = std::get<model::Pod>(ToModel(pod));
    const placement::Prediction prediction = scheduler.Predict(incoming);
    if (count) {
      agreement_.predicted_nodes += static_cast<int>(prediction.landings.size());
      agreement_.feasible_nodes += prediction.feasible;
      for (const placement::NodeReport& report : scheduler.Report(incoming))
        ++agreement_.refusals[report.verdict.filter];
    }
    std::set<std::string> names;
    for (const model::NodeIndex node : prediction.landings) names.insert(cluster_.node(node)->name.str());
    return names;
  }

  void CountDecisiveScores(const Json& pod, const std::set<std::string>& predicted) {
    for (const auto& [score, edit] : ScoreEdits()) {
      try {
        agreement_.decisive[score] += Predict(pod.patch(Yaml(edit))) != predicted ? 1 : 0;
      } catch (const Json::exception&) {
        agreement_.decisive.try_emplace(score);  // The pod has no such setting.
      }
    }
  }

  void PlaceOne() {
    const std::vector<Json> objects = random_.NextPod(replica_set_uid_);
    for (size_t i = 0; i + 1 < objects.size(); ++i) {
      const std::string path = PathOf(Create(objects[i]));
      api_.Patch(path + "/status", {{"status", {{"phase", "Bound"}}}});
      Refresh(path);
    }
    if (objects.size() > 1) absl::SleepFor(Patiently(kInformerLag));

    collections_.insert(CollectionOf(objects.back()));
    const Json admitted = api_.Create(CollectionOf(objects.back()), objects.back());
    const std::set<std::string> predicted = Predict(admitted, true);
    CountDecisiveScores(admitted, predicted);
    const std::string path = PathOf(admitted);
    const Json pod = AwaitVerdict(path);
    const std::string node = pod.at("spec").value("nodeName", "");

    ++agreement_.placements;
    agreement_.beside_nominated += nominated_ ? 1 : 0;
    agreement_.bound += node.empty() ? 0 : 1;
    if (node.empty() ? !predicted.empty() : !predicted.contains(node)) {
      ++(node.empty() || predicted.empty() ? agreement_.wrong_verdicts : agreement_.wrong_nodes);
      std::cout << "We predicted " << ::testing::PrintToString(predicted) << " for " << path
                << ", and the scheduler said " << node << Condition(pod, "PodScheduled").value("message", "") << "\n"
                << objects.back() << "\n";
    }

    if (node.empty()) {
      api_.Delete(path);
      cluster_.Erase(ToModel(pod));
      return;
    }
    bound_.push_back(path);
    if (dice_.Chance(10)) {
      api_.Send("DELETE", path);  // It stays terminating.
      Refresh(path);
    }
  }

  Api& api_;
  testing::Dice dice_;
  RandomObjects random_;
  const placement::SchedulerConfig config_;
  Agreement& agreement_;
  model::Cluster cluster_;
  std::set<std::string> collections_;
  std::vector<std::string> bound_;
  std::string replica_set_uid_;
  bool nominated_ = false;
};

TEST(Differential, TheModelAgreesWithTheScheduler) {
  ControlPlane plane({.controllers = {}});
  plane.ApplyObjects(YamlDocuments(R"(
{apiVersion: v1, kind: Namespace, metadata: {name: other, labels: {tier: other}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: other}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: sandbox,
 overhead: {podFixed: {cpu: 250m, memory: 120Mi}}}
)"));

  Agreement agreement;
  const int rounds = testing::Setting("EVENKEEL_PLACEMENTS", 300) / kPodsPerCluster;
  for (int round = 0; round < rounds; ++round) {
    const bool most_allocated = round >= rounds * 3 / 4;
    if (most_allocated) plane.ConfigureScheduler(ScenarioControlPlane(Yaml("scoring: MostAllocated")).scheduler_config);
    Mirror(plane.api(), round, testing::Setting("EVENKEEL_SEED", 1) * 100'000 + round, most_allocated, agreement).Run();
  }

  std::cout << agreement.placements << " placements (" << agreement.beside_nominated << " beside a nominated pod), "
            << agreement.wrong_verdicts << " wrong about schedulable or not. " << agreement.bound << " were bound, "
            << agreement.wrong_nodes << " outside the predicted set. Those sets held " << agreement.predicted_nodes
            << " of " << agreement.feasible_nodes << " feasible nodes.\n";
  EXPECT_EQ(agreement.wrong_verdicts, 0);
  EXPECT_LE(agreement.wrong_nodes, agreement.bound / 100);
  EXPECT_LT(agreement.predicted_nodes, agreement.feasible_nodes / 2);
  EXPECT_EQ(agreement.refusals.size(), static_cast<size_t>(placement::Filter::kOthersAntiAffinity) + 1)
      << "some filter never refused a node";
  EXPECT_THAT(agreement.decisive, ::testing::Each(::testing::Pair(::testing::_, ::testing::Gt(0))));
}

}  // namespace
}  // namespace evenkeel::e2e
