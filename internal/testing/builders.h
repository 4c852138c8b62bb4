#pragma once

// Builders for tests. They supply valid defaults, so that a test states only what matters.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "internal/model/cluster.h"

namespace evenkeel::testing {

inline const absl::Time kNow = absl::FromUnixSeconds(1'800'000'000);

model::Timestamp Ago(absl::Duration age);
// "a=b,c=d"
model::Labels MakeLabels(absl::string_view text);
// In kubectl's syntax. Aborts on a mistake, as the other builders do.
model::Selector MakeSelector(absl::string_view text);
// "cpu=100m,memory=1Gi"
model::ResourceList MakeResources(absl::string_view text);

// Ready, with 16 CPUs, 64Gi and 110 pods, and its hostname label.
class NodeBuilder {
 public:
  explicit NodeBuilder(absl::string_view name);
  NodeBuilder& Labels(absl::string_view labels);
  NodeBuilder& Zone(absl::string_view zone);
  NodeBuilder& Allocatable(absl::string_view resources);
  // "key" or "key=value".
  NodeBuilder& Taint(absl::string_view taint, model::TaintEffect effect = model::TaintEffect::kNoSchedule);
  // With the taints that the control plane adds.
  NodeBuilder& Down(absl::Duration since);
  NodeBuilder& Cordoned();
  NodeBuilder& Edit(const std::function<void(model::Node&)>& edit);
  model::Node Build() const { return node_; }

 private:
  model::Node node_;
  model::ResourceList allocatable_;
};

// A ReplicaSet in `default` whose pods are labelled app=NAME, request 100m, are an hour old and are Ready.
// They are named NAME-0, NAME-1 and so on, in the order of the calls to On.
class WorkloadBuilder {
 public:
  explicit WorkloadBuilder(absl::string_view name);
  // An empty node name leaves the pods Pending.
  WorkloadBuilder& On(absl::string_view node, int count = 1);
  WorkloadBuilder& Namespace(absl::string_view ns);
  WorkloadBuilder& Labels(absl::string_view labels);
  WorkloadBuilder& Requests(absl::string_view resources);
  // "StatefulSet", "Job", "DaemonSet" or any other kind; empty makes bare pods.
  WorkloadBuilder& Owner(absl::string_view kind);
  WorkloadBuilder& Annotation(absl::string_view key, absl::string_view value);
  // These select app=NAME unless given a selector.
  WorkloadBuilder& Spread(absl::string_view key, bool hard, int max_skew = 1, absl::string_view selector = "");
  WorkloadBuilder& Affinity(model::AffinityKind kind, absl::string_view key, absl::string_view selector = "");
  WorkloadBuilder& NodeSelector(absl::string_view selector);
  WorkloadBuilder& PreferNodes(absl::string_view selector, int weight = 100);
  // An empty key tolerates everything.
  WorkloadBuilder& Tolerate(absl::string_view key);
  WorkloadBuilder& EditExtras(const std::function<void(model::SpecExtras&)>& edit);
  WorkloadBuilder& EditSpec(const std::function<void(model::PodSpec&)>& edit);
  WorkloadBuilder& Age(absl::Duration age);
  WorkloadBuilder& Priority(int32_t priority);
  WorkloadBuilder& NotReady();
  // Pods in this phase, not Ready unless it is Running, with this status.
  WorkloadBuilder& State(model::Phase phase, const model::PodState& state = {});
  // These run on each finished pod, and on the finished controller.
  WorkloadBuilder& EditPods(std::function<void(model::Pod&)> edit);
  WorkloadBuilder& EditController(std::function<void(model::Controller&)> edit);

  std::vector<model::Object> Build() const;

 private:
  model::Selector SelectorOrOwn(absl::string_view selector) const;

  std::string name_;
  model::Symbol ns_{"default"};
  model::Symbol owner_kind_{"ReplicaSet"};
  model::Labels labels_;
  model::ResourceList requests_;
  model::EvictionHints hints_;
  model::NodeRules rules_;
  model::PodSpec spec_;
  model::SpecExtras extras_;
  std::vector<model::Symbol> nodes_;
  std::vector<std::function<void(model::Pod&)>> pod_edits_;
  std::vector<std::function<void(model::Controller&)>> controller_edits_;
};

// Short names for tables.
using N = NodeBuilder;
using W = WorkloadBuilder;
inline constexpr const char* kZone = "topology.kubernetes.io/zone";
inline constexpr const char* kHost = "kubernetes.io/hostname";

// In `default`, selecting app=NAME, with a current status.
model::DisruptionBudget MakeBudget(absl::string_view name, int healthy, int required);

model::Cluster MakeCluster(const std::vector<NodeBuilder>& nodes, const std::vector<WorkloadBuilder>& workloads,
                           const std::vector<model::Object>& others = {});

}  // namespace evenkeel::testing
