#include <algorithm>

#include "internal/kube/to_model.h"

namespace evenkeel::kube {
namespace {

using model::List;
using model::Symbol;

bool SameAmounts(const Repeated<wire::QuantityEntry>& a, const Repeated<wire::QuantityEntry>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& x, const auto& y) {
    return x.key() == y.key() && x.value().text() == y.value().text();
  });
}

// What a container holds on its node during a resize; empty if that is what its spec asks for.
model::ResourceList HeldResources(const wire::Container& container, const model::ResourceList& requests,
                                  const Repeated<wire::ContainerStatus>& statuses, bool infeasible) {
  const auto status = std::find_if(statuses.begin(), statuses.end(),
                                   [&](const auto& candidate) { return candidate.name() == container.name(); });
  if (status == statuses.end() || !status->has_resources()) return {};
  const auto& asked = container.resources().requests();
  if (SameAmounts(asked, status->resources().requests()) && SameAmounts(asked, status->allocated_resources()))
    return {};
  model::ResourceList held =
      ToResources(status->resources().requests()).Max(ToResources(status->allocated_resources()));
  if (!infeasible) held = held.Max(requests);
  return held == requests ? model::ResourceList() : held;
}

bool IsSidecar(const wire::Container& init) { return init.restart_policy() == "Always"; }

void AddHostPorts(const wire::Container& container, bool host_network, std::vector<model::HostPort>& ports) {
  for (const wire::Container::Port& port : container.ports()) {
    const int32_t number = port.host_port() == 0 && host_network ? port.container_port() : port.host_port();
    if (number <= 0) continue;
    ports.push_back({.port = number,
                     .protocol = port.protocol().empty() ? ToSymbol("TCP") : ToSymbol(port.protocol()),
                     .ip = port.host_ip() == "0.0.0.0" ? Symbol() : ToSymbol(port.host_ip())});
  }
}

List<model::HostPort> ToHostPorts(const wire::PodSpec& spec) {
  std::vector<model::HostPort> ports;
  for (const wire::Container& init : spec.init_containers()) {
    if (IsSidecar(init)) AddHostPorts(init, spec.host_network(), ports);
  }
  for (const wire::Container& regular : spec.containers()) AddHostPorts(regular, spec.host_network(), ports);
  return List<model::HostPort>(std::move(ports));
}

List<model::Container> ToContainers(const wire::PodSpec& spec, const wire::PodStatus& status) {
  const wire::Condition* resize = FindCondition(status.conditions(), "PodResizePending");
  const bool infeasible = resize != nullptr && resize->reason() == "Infeasible";
  std::vector<model::Container> containers;
  containers.reserve(spec.init_containers_size() + spec.containers_size());
  const auto add = [&](const wire::Container& wire, model::ContainerRole role, const auto& statuses) {
    model::Container container{.name = ToSymbol(wire.name()),
                               .image = ToSymbol(wire.image()),
                               .role = role,
                               .requests = ToResources(wire.resources().requests(), wire.resources().limits())};
    if (role != model::ContainerRole::kInit) {
      container.held = HeldResources(wire, container.requests, statuses, infeasible);
    }
    containers.push_back(std::move(container));
  };
  for (const wire::Container& init : spec.init_containers()) {
    add(init, IsSidecar(init) ? model::ContainerRole::kSidecar : model::ContainerRole::kInit,
        status.init_container_statuses());
  }
  for (const wire::Container& regular : spec.containers()) {
    add(regular, model::ContainerRole::kRegular, status.container_statuses());
  }
  return List<model::Container>(std::move(containers));
}

model::SpecExtras ToExtras(const wire::PodSpec& spec) {
  model::SpecExtras out{.pod_requests = ToResources(spec.resources().requests()),
                        .overhead = ToResources(spec.overhead()),
                        .host_ports = ToHostPorts(spec),
                        .priority = spec.priority(),
                        .has_resource_claims = spec.resource_claims_size() > 0,
                        .has_scheduling_gates = spec.scheduling_gates_size() > 0};
  if (!spec.scheduler_name().empty()) out.scheduler_name = ToSymbol(spec.scheduler_name());
  std::vector<Symbol> claims;
  std::vector<Symbol> local;
  for (const wire::Volume& volume : spec.volumes()) {
    const wire::Volume::Source& source = volume.inlined();
    if (source.has_persistent_volume_claim()) claims.emplace_back(source.persistent_volume_claim().claim_name());
    if (source.has_empty_dir() || source.has_host_path()) local.emplace_back(volume.name());
    out.has_ephemeral_claims |= source.has_ephemeral();
  }
  out.claims = List<Symbol>(std::move(claims));
  out.local_volumes = List<Symbol>(std::move(local));
  return out;
}

model::NodeRules ToNodeRules(const wire::PodSpec& spec) {
  const wire::NodeAffinity& affinity = spec.affinity().node_affinity();
  model::NodeRules rules{.node_selector = model::Selector(ToLabels(spec.node_selector()))};
  if (affinity.has_required()) rules.required = MapEach(affinity.required().node_selector_terms(), ToNodeTerm);
  rules.preferred = MapEach(affinity.preferred(), [](const wire::NodeAffinity::Weighted& term) {
    return model::PreferredNodeTerm{term.weight(), ToNodeTerm(term.preference())};
  });
  rules.tolerations = MapEach(spec.tolerations(), [](const wire::Toleration& toleration) {
    return model::Toleration{.key = ToSymbol(toleration.key()),
                             .value = ToSymbol(toleration.value()),
                             .any_value = toleration.operator_() == "Exists",
                             .effect = model::ParseTaintEffect(toleration.effect())};
  });
  return rules;
}

model::AffinityTerm ToAffinityTerm(const wire::PodAffinity::Term& wire, model::AffinityKind kind, int32_t weight) {
  model::AffinityTerm term{.kind = kind,
                           .weight = weight,
                           .topology_key = ToSymbol(wire.topology_key()),
                           .selector = ToSelector(wire.has_label_selector(), wire.label_selector()),
                           .namespaces = ToSymbols(wire.namespaces()),
                           .match_label_keys = ToSymbols(wire.match_label_keys()),
                           .mismatch_label_keys = ToSymbols(wire.mismatch_label_keys())};
  if (wire.has_namespace_selector()) term.namespace_selector = ToSelector(true, wire.namespace_selector());
  return term;
}

List<model::AffinityTerm> ToAffinityTerms(const wire::Affinity& affinity) {
  using model::AffinityKind;
  std::vector<model::AffinityTerm> terms;
  const auto add = [&](const wire::PodAffinity& wire, AffinityKind required, AffinityKind preferred) {
    for (const auto& term : wire.required()) terms.push_back(ToAffinityTerm(term, required, 0));
    for (const auto& term : wire.preferred()) {
      terms.push_back(ToAffinityTerm(term.pod_affinity_term(), preferred, term.weight()));
    }
  };
  add(affinity.pod_affinity(), AffinityKind::kRequiredAffinity, AffinityKind::kPreferredAffinity);
  add(affinity.pod_anti_affinity(), AffinityKind::kRequiredAntiAffinity, AffinityKind::kPreferredAntiAffinity);
  return List<model::AffinityTerm>(std::move(terms));
}

model::SpreadConstraint ToSpread(const wire::SpreadConstraint& wire) {
  return {.topology_key = ToSymbol(wire.topology_key()),
          .max_skew = std::max(wire.max_skew(), 1),
          .min_domains = std::max(wire.min_domains(), 1),
          .hard = wire.when_unsatisfiable() != "ScheduleAnyway",
          .honor_node_affinity = wire.node_affinity_policy() != "Ignore",
          .honor_taints = wire.node_taints_policy() == "Honor",
          .selector = ToSelector(wire.has_label_selector(), wire.label_selector()),
          .match_label_keys = ToSymbols(wire.match_label_keys())};
}

// Returns the containers' restarts.
int32_t AddContainerStates(const Repeated<wire::ContainerStatus>& statuses, model::ContainerList list,
                           model::PodState& out) {
  int64_t restarts = 0;
  for (const wire::ContainerStatus& status : statuses) {
    restarts += status.restart_count();
    const wire::ContainerStatus::State& state = status.state();
    if (state.has_terminated()) {
      out.containers.push_back({list, true, state.terminated().exit_code(), ToSymbol(state.terminated().reason())});
    } else if (state.has_waiting()) {
      out.containers.push_back({list, false, 0, ToSymbol(state.waiting().reason())});
    }
  }
  return static_cast<int32_t>(std::clamp<int64_t>(restarts, 0, INT32_MAX));
}

void AddStatus(const wire::PodStatus& status, model::Pod& pod) {
  model::PodState state{.reason = ToSymbol(status.reason())};
  pod.restarts = AddContainerStates(status.container_statuses(), model::ContainerList::kRegular, state);
  pod.init_restarts = AddContainerStates(status.init_container_statuses(), model::ContainerList::kInit, state);
  AddContainerStates(status.ephemeral_container_statuses(), model::ContainerList::kEphemeral, state);
  state.conditions = MapEach(status.conditions(), [](const wire::Condition& condition) {
    return model::Condition{ToSymbol(condition.type()), ToSymbol(condition.status()), ToSymbol(condition.reason())};
  });
  pod.state = model::Interned<model::PodState>(state);
  pod.condition_times = List<model::Timestamp>(MapEach(status.conditions(), [](const wire::Condition& condition) {
    return model::Timestamp{condition.last_transition_time().seconds()};
  }));

  if (const wire::Condition* ready = FindCondition(status.conditions(), "Ready")) {
    pod.ready = IsTrue(ready);
    pod.ready_since = {ready->last_transition_time().seconds()};
  }
  if (const wire::Condition* scheduled = FindCondition(status.conditions(), "PodScheduled")) {
    pod.unschedulable = scheduled->status() == "False" && scheduled->reason() == "Unschedulable";
  }
  pod.phase = model::ParsePhase(status.phase());
  if (status.qos_class() == "Burstable") pod.qos = model::QosClass::kBurstable;
  if (status.qos_class() == "Guaranteed") pod.qos = model::QosClass::kGuaranteed;
  pod.started = {status.start_time().seconds()};
  pod.nominated_node_name = ToSymbol(status.nominated_node_name());
}

}  // namespace

model::Interned<model::PodSpec> ToSpec(const wire::PodSpec& spec, const model::Labels& labels,
                                       const wire::PodStatus& status) {
  model::PodSpec out{.containers = ToContainers(spec, status),
                     .node_rules = model::Interned<model::NodeRules>(ToNodeRules(spec)),
                     .affinity = ToAffinityTerms(spec.affinity()),
                     .spread = List<model::SpreadConstraint>(MapEach(spec.topology_spread_constraints(), ToSpread)),
                     .extras = model::Interned<model::SpecExtras>(ToExtras(spec))};
  return model::MakeSpec(std::move(out), labels);
}

model::Pod ToModel(const wire::Pod& pod) {
  const wire::ObjectMeta& meta = pod.metadata();
  model::EvictionHints hints;
  for (const wire::StringEntry& annotation : meta.annotations()) hints.Read(annotation.key(), annotation.value());
  if (meta.owner_references_size() > 1) {
    hints.owner_kinds =
        List<Symbol>(MapEach(meta.owner_references(), [](const auto& owner) { return ToSymbol(owner.kind()); }));
  }
  model::Pod out{.ns = NamespaceOf(meta),
                 .name = Symbol(meta.name()),
                 .uid = UidOf(meta, "Pod"),
                 .labels = ToLabels(meta.labels()),
                 .owner = OwnerOf(meta),
                 .hints = model::Interned<model::EvictionHints>(hints),
                 .node_name = Symbol(pod.spec().node_name()),
                 .created = {meta.creation_timestamp().seconds()},
                 .terminating = meta.has_deletion_timestamp()};
  out.spec = ToSpec(pod.spec(), out.labels, pod.status());
  AddStatus(pod.status(), out);
  return out;
}

}  // namespace evenkeel::kube
