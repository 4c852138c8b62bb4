#include "internal/testing/builders.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace evenkeel::testing {
namespace {

using model::Symbol;

std::vector<std::pair<std::string, std::string>> Pairs(absl::string_view text) {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const absl::string_view pair : absl::StrSplit(text, ',', absl::SkipEmpty())) {
    pairs.emplace_back(absl::StrSplit(pair, '='));
  }
  return pairs;
}

template <typename T>
void Append(model::List<T>& list, T value) {
  std::vector<T> values = list.ToVector();
  values.push_back(std::move(value));
  list = model::List<T>(std::move(values));
}

std::optional<model::Kind> ControllerKind(const Symbol& kind) {
  if (kind == "ReplicaSet") return model::Kind::kReplicaSet;
  if (kind == "StatefulSet") return model::Kind::kStatefulSet;
  if (kind == "ReplicationController") return model::Kind::kReplicationController;
  if (kind == "Job") return model::Kind::kJob;
  return std::nullopt;
}

}  // namespace

model::Timestamp Ago(absl::Duration age) { return {absl::ToUnixSeconds(kNow - age)}; }

model::Labels MakeLabels(absl::string_view text) {
  std::vector<model::Label> labels;
  for (const auto& [key, value] : Pairs(text)) labels.emplace_back(Symbol(key), Symbol(value));
  return model::Labels(std::move(labels));
}

model::Selector MakeSelector(absl::string_view text) { return model::Selector::Parse(text).value(); }

model::ResourceList MakeResources(absl::string_view text) {
  std::vector<model::Amount> amounts;
  for (const auto& [name, quantity] : Pairs(text)) {
    amounts.push_back({Symbol(name), model::ParseQuantityMilli(quantity).value()});
  }
  return model::ResourceList(std::move(amounts));
}

NodeBuilder::NodeBuilder(absl::string_view name) {
  node_ = {.name = Symbol(name), .created = Ago(absl::Hours(24)), .ready_changed = Ago(absl::Hours(24)), .ready = true};
  Labels(absl::StrCat(model::kHostnameLabel.str(), "=", name));
  Allocatable("cpu=16,memory=64Gi,pods=110");
}

NodeBuilder& NodeBuilder::Labels(absl::string_view labels) {
  node_.labels = MakeLabels(labels).FilledFrom(node_.labels);
  return *this;
}

NodeBuilder& NodeBuilder::Zone(absl::string_view zone) {
  return Labels(absl::StrCat(model::kZoneLabel.str(), "=", zone));
}

NodeBuilder& NodeBuilder::Allocatable(absl::string_view resources) {
  allocatable_ = MakeResources(resources).FilledFrom(allocatable_);
  node_.allocatable = model::Resources::From(allocatable_);
  return *this;
}

NodeBuilder& NodeBuilder::Taint(absl::string_view taint, model::TaintEffect effect) {
  const auto pair = Pairs(taint).at(0);
  Append(node_.taints, {Symbol(pair.first), Symbol(pair.second), effect});
  return *this;
}

NodeBuilder& NodeBuilder::Down(absl::Duration since) {
  node_.ready = false;
  node_.ready_changed = Ago(since);
  return Taint("node.kubernetes.io/unreachable");
}

NodeBuilder& NodeBuilder::Cordoned() {
  node_.unschedulable = true;
  return Taint(model::kUnschedulableTaint.str());
}

NodeBuilder& NodeBuilder::Edit(const std::function<void(model::Node&)>& edit) {
  edit(node_);
  return *this;
}

WorkloadBuilder::WorkloadBuilder(absl::string_view name)
    : name_(name), labels_(MakeLabels(absl::StrCat("app=", name))), requests_(MakeResources("cpu=100m")) {}

WorkloadBuilder& WorkloadBuilder::On(absl::string_view node, int count) {
  nodes_.insert(nodes_.end(), count, Symbol(node));
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Namespace(absl::string_view ns) {
  ns_ = Symbol(ns);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Labels(absl::string_view labels) {
  labels_ = MakeLabels(labels).FilledFrom(labels_);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Requests(absl::string_view resources) {
  requests_ = MakeResources(resources);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Owner(absl::string_view kind) {
  owner_kind_ = Symbol(kind);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Annotation(absl::string_view key, absl::string_view value) {
  hints_.Read(key, value);
  return *this;
}

model::Selector WorkloadBuilder::SelectorOrOwn(absl::string_view selector) const {
  return MakeSelector(selector.empty() ? absl::StrCat("app=", name_) : std::string(selector));
}

WorkloadBuilder& WorkloadBuilder::Spread(absl::string_view key, bool hard, int max_skew, absl::string_view selector) {
  Append(spec_.spread,
         {.topology_key = Symbol(key), .max_skew = max_skew, .hard = hard, .selector = SelectorOrOwn(selector)});
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Affinity(model::AffinityKind kind, absl::string_view key,
                                           absl::string_view selector) {
  Append(spec_.affinity,
         {.kind = kind, .weight = 100, .topology_key = Symbol(key), .selector = SelectorOrOwn(selector)});
  return *this;
}

WorkloadBuilder& WorkloadBuilder::NodeSelector(absl::string_view selector) {
  rules_.node_selector = MakeSelector(selector);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::PreferNodes(absl::string_view selector, int weight) {
  rules_.preferred.push_back({weight, {.labels = MakeSelector(selector)}});
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Tolerate(absl::string_view key) {
  rules_.tolerations.push_back({.key = Symbol(key), .any_value = true});
  return *this;
}

WorkloadBuilder& WorkloadBuilder::EditExtras(const std::function<void(model::SpecExtras&)>& edit) {
  edit(extras_);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::EditSpec(const std::function<void(model::PodSpec&)>& edit) {
  edit(spec_);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::Age(absl::Duration age) {
  return EditPods([age](model::Pod& pod) { pod.created = pod.started = Ago(age); });
}

WorkloadBuilder& WorkloadBuilder::Priority(int32_t priority) {
  extras_.priority = priority;
  return *this;
}

WorkloadBuilder& WorkloadBuilder::NotReady() {
  return EditPods([](model::Pod& pod) { pod.ready = false; });
}

WorkloadBuilder& WorkloadBuilder::State(model::Phase phase, const model::PodState& state) {
  return EditPods([phase, state](model::Pod& pod) {
    pod.phase = phase;
    pod.ready = phase == model::Phase::kRunning;
    pod.state = model::Interned<model::PodState>(state);
    pod.condition_times = model::List<model::Timestamp>(std::vector(state.conditions.size(), pod.created));
  });
}

WorkloadBuilder& WorkloadBuilder::EditPods(std::function<void(model::Pod&)> edit) {
  pod_edits_.push_back(std::move(edit));
  return *this;
}

WorkloadBuilder& WorkloadBuilder::EditController(std::function<void(model::Controller&)> edit) {
  controller_edits_.push_back(std::move(edit));
  return *this;
}

std::vector<model::Object> WorkloadBuilder::Build() const {
  model::PodSpec declared = spec_;
  declared.extras = model::Interned<model::SpecExtras>(extras_);
  if (declared.containers.empty()) {
    Append(declared.containers, {.name = Symbol("main"), .image = Symbol(name_), .requests = requests_});
  }
  if (declared.node_rules.empty()) declared.node_rules = model::Interned<model::NodeRules>(rules_);
  const model::Interned<model::PodSpec> spec = model::MakeSpec(std::move(declared), labels_);
  const model::Uid uid(absl::StrCat(ns_.str(), ".", name_));

  std::vector<model::Object> objects;
  const std::optional<model::Kind> kind = ControllerKind(owner_kind_);
  if (kind) {
    model::Controller controller{.kind = *kind, .ns = ns_, .name = Symbol(name_), .uid = uid};
    controller.selector = model::Selector(labels_);
    controller.template_labels = labels_;
    controller.template_spec = spec;
    controller.replicas = static_cast<int32_t>(nodes_.size());
    controller.replaces_when_gone = kind == model::Kind::kStatefulSet;
    for (const auto& edit : controller_edits_) edit(controller);
    objects.emplace_back(std::move(controller));
  }
  for (size_t i = 0; i < nodes_.size(); ++i) {
    model::Pod pod{
        .ns = ns_, .name = Symbol(absl::StrCat(name_, "-", i)), .uid = model::Uid(absl::StrCat(uid.str(), "-", i))};
    pod.labels = labels_;
    if (!owner_kind_.empty()) {
      const Symbol group(kind == model::Kind::kJob                     ? "batch"
                         : kind == model::Kind::kReplicationController ? ""
                                                                       : "apps");
      pod.owner = model::Interned<model::Owner>({group, owner_kind_, Symbol(name_), uid});
    }
    pod.hints = model::Interned<model::EvictionHints>(hints_);
    pod.spec = spec;
    pod.node_name = nodes_[i];
    pod.created = Ago(absl::Hours(1));
    pod.qos = model::QosClass::kBurstable;
    if (!pod.node_name.empty()) {
      pod.started = pod.ready_since = pod.created;
      pod.phase = model::Phase::kRunning;
      pod.ready = true;
    }
    for (const auto& edit : pod_edits_) edit(pod);
    objects.emplace_back(std::move(pod));
  }
  return objects;
}

model::DisruptionBudget MakeBudget(absl::string_view name, int healthy, int required) {
  return {.ns = Symbol("default"),
          .name = Symbol(name),
          .selector = MakeSelector(absl::StrCat("app=", name)),
          .disruptions_allowed = std::max(0, healthy - required),
          .current_healthy = healthy,
          .desired_healthy = required,
          .status_current = true};
}

model::Cluster MakeCluster(const std::vector<NodeBuilder>& nodes, const std::vector<WorkloadBuilder>& workloads,
                           const std::vector<model::Object>& others) {
  model::Cluster cluster;
  for (const NodeBuilder& node : nodes) cluster.Apply(node.Build());
  for (const WorkloadBuilder& workload : workloads) {
    for (model::Object& object : workload.Build()) cluster.Apply(std::move(object));
  }
  for (const model::Object& object : others) cluster.Apply(object);
  return cluster;
}

}  // namespace evenkeel::testing
