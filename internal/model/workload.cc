#include "internal/model/workload.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace evenkeel::model {
namespace {

template <typename T>
void AppendMissing(std::vector<T>& into, const auto& from) {
  for (const T& value : from) {
    if (std::ranges::count(into, value) == 0) into.push_back(value);
  }
}

template <typename T>
List<T> Union(const List<T>& a, const List<T>& b) {
  if (a == b || b.empty()) return a;
  std::vector<T> both = a.ToVector();
  AppendMissing(both, b);
  return List<T>(std::move(both));
}

// Whether the template is known to be the one that made the pod. Then all that differs was added by admission.
bool MadeFromCurrentTemplate(const Controller& controller, const Pod& pod) {
  static const Symbol kRevisionLabel("controller-revision-hash");
  if (controller.kind == Kind::kStatefulSet && !controller.update_revision.empty()) {
    const Symbol* revision = pod.labels.Find(kRevisionLabel);
    return revision != nullptr && *revision == controller.update_revision;
  }
  // A Deployment makes a new ReplicaSet rather than edit one, and a running Job's template cannot change.
  return !controller.edited || controller.kind == Kind::kJob ||
         (controller.kind == Kind::kReplicaSet && !controller.owner.empty());
}

// The pod's containers, injected ones included, with the template's word on those that it has.
List<Container> MergeContainers(const PodSpec& pod, const PodSpec& from_template, bool current) {
  std::vector<Container> merged = pod.containers.ToVector();
  for (Container& container : merged) container.held = {};
  for (const Container& declared : from_template.containers) {
    const auto found = std::ranges::find(merged, declared.name, &Container::name);
    if (found == merged.end()) {
      merged.push_back(declared);
    } else if (current) {
      // Requests above the template's came from admission or from a resize. We cannot tell which, so we assume more.
      found->requests = found->requests.Max(declared.requests);
    } else {
      found->image = declared.image;
      found->requests = declared.requests.FilledFrom(found->requests);
    }
  }
  return List<Container>(std::move(merged));
}

Interned<NodeRules> MergeNodeRules(const NodeRules& pod, const NodeRules& from_template, bool current) {
  NodeRules merged = from_template;
  if (current) {
    merged.node_selector = merged.node_selector.And(pod.node_selector);
    if (pod.required) merged.required = pod.required;
    if (!pod.preferred.empty()) merged.preferred = pod.preferred;
  }
  std::vector<Toleration> admitted = pod.tolerations;
  std::erase_if(admitted, [&](const Toleration& toleration) {
    return !current && !absl::StartsWith(toleration.key.view(), "node.kubernetes.io/");
  });
  AppendMissing(merged.tolerations, admitted);
  return Interned<NodeRules>(merged);
}

Interned<SpecExtras> MergeExtras(const SpecExtras& pod, const SpecExtras& from_template, bool current) {
  SpecExtras merged = pod;
  merged.pod_requests = from_template.pod_requests.FilledFrom(pod.pod_requests);
  merged.host_ports = current ? Union(pod.host_ports, from_template.host_ports) : from_template.host_ports;
  // A StatefulSet's claims are in the pod and not in the template.
  merged.claims = Union(pod.claims, from_template.claims);
  if (!current) merged.scheduler_name = from_template.scheduler_name;
  merged.has_resource_claims |= from_template.has_resource_claims;
  merged.has_ephemeral_claims |= from_template.has_ephemeral_claims;
  merged.has_scheduling_gates = from_template.has_scheduling_gates;
  return Interned<SpecExtras>(merged);
}

PodSpec MergeSpec(const PodSpec& pod, const PodSpec& from_template, bool current) {
  return {.containers = MergeContainers(pod, from_template, current),
          .node_rules = MergeNodeRules(*pod.node_rules, *from_template.node_rules, current),
          .affinity = current && !pod.affinity.empty() ? pod.affinity : from_template.affinity,
          .spread = current && !pod.spread.empty() ? pod.spread : from_template.spread,
          .extras = MergeExtras(*pod.extras, *from_template.extras, current)};
}

}  // namespace

std::string Workload::ToString() const { return absl::StrCat(ns.view(), "/", kind.view(), "/", name.view()); }

const Controller* ControllerOf(const Cluster& cluster, const Pod& pod) {
  const Replicas* replicas = pod.owner.empty() ? nullptr : cluster.FindReplicas(pod.owner->uid);
  return replicas == nullptr ? nullptr : replicas->controller;
}

Workload WorkloadOf(const Cluster& cluster, const Pod& pod) {
  if (pod.owner.empty()) return {pod.ns, Symbol("Pod"), pod.name, pod.uid};
  const Controller* controller = ControllerOf(cluster, pod);
  const Owner& top = controller != nullptr && !controller->owner.empty() ? *controller->owner : *pod.owner;
  return {pod.ns, top.kind, top.name, top.uid};
}

std::vector<const Replicas*> MembersOf(const Cluster& cluster, const Pod& pod) {
  std::vector<const Replicas*> members;
  if (pod.owner.empty()) return members;
  const Uid top = WorkloadOf(cluster, pod).uid;
  if (const Replicas* direct = cluster.FindReplicas(top)) members.push_back(direct);
  for (const Controller* controller : cluster.ControllersOwnedBy(top)) {
    if (controller->uid != top) members.push_back(cluster.FindReplicas(controller->uid));
  }
  std::erase(members, nullptr);
  return members;
}

bool InRollout(const Cluster& cluster, const Pod& pod) {
  const Controller* controller = ControllerOf(cluster, pod);
  if (controller == nullptr) return false;
  if (controller->updating) return true;
  if (controller->owner.empty() || controller->kind == Kind::kStatefulSet || controller->kind == Kind::kJob) {
    return false;
  }
  return std::ranges::any_of(cluster.ControllersOwnedBy(controller->owner->uid), [&](const Controller* sibling) {
    return sibling != controller && sibling->kind == controller->kind && sibling->replicas > 0;
  });
}

Pod ReplacementFor(const Cluster& cluster, const Pod& pod) {
  Pod replacement{.ns = pod.ns, .labels = pod.labels, .owner = pod.owner, .hints = pod.hints};
  replacement.qos = pod.qos;
  replacement.hypothetical = true;

  const Controller* controller = ControllerOf(cluster, pod);
  const bool has_template = controller != nullptr && !controller->template_spec.empty();
  const bool current = !has_template || MadeFromCurrentTemplate(*controller, pod);
  if (has_template) replacement.labels = controller->template_labels.FilledFrom(pod.labels);
  const PodSpec& from_template = has_template ? *controller->template_spec : *pod.spec;
  replacement.spec = MakeSpec(MergeSpec(*pod.spec, from_template, current), replacement.labels);
  return replacement;
}

}  // namespace evenkeel::model
