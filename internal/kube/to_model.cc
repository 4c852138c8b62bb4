#include "internal/kube/to_model.h"

#include <algorithm>

#include "internal/kube/kinds.h"

namespace evenkeel::kube {
namespace {

using model::Symbol;

const std::string* FindAnnotation(const wire::ObjectMeta& meta, absl::string_view key) {
  for (const wire::StringEntry& annotation : meta.annotations()) {
    if (annotation.key() == key) return &annotation.value();
  }
  return nullptr;
}

model::Controller ToController(model::Kind kind, const wire::ObjectMeta& meta, model::Selector selector,
                               int32_t replicas, const wire::PodTemplate& pod_template) {
  model::Controller controller{.kind = kind,
                               .ns = NamespaceOf(meta),
                               .name = Symbol(meta.name()),
                               .uid = UidOf(meta, InfoOf(kind).name),
                               .owner = OwnerOf(meta),
                               .selector = std::move(selector),
                               .replicas = std::max(replicas, 0),
                               .edited = meta.generation() > 1,
                               .terminating = meta.has_deletion_timestamp()};
  if (controller.replicas == 0 || pod_template.spec().containers().empty()) return controller;
  controller.template_labels = ToLabels(pod_template.metadata().labels());
  controller.template_spec = ToSpec(pod_template.spec(), controller.template_labels);
  controller.template_node_name = Symbol(pod_template.spec().node_name());
  return controller;
}

// A plain map of labels selects nothing when it is empty.
model::Selector ToMapSelector(const Repeated<wire::StringEntry>& labels) {
  return labels.empty() ? model::Selector::Nothing() : model::Selector(ToLabels(labels));
}

// Volumes of the old built-in types count against the limits of the CSI drivers that now serve them.
std::pair<absl::string_view, absl::string_view> DriverAndHandle(const wire::PersistentVolume::Source& source) {
  if (source.has_gce_persistent_disk()) return {"pd.csi.storage.gke.io", source.gce_persistent_disk().pd_name()};
  if (source.has_aws_elastic_block_store()) return {"ebs.csi.aws.com", source.aws_elastic_block_store().volume_id()};
  if (source.has_azure_disk()) return {"disk.csi.azure.com", source.azure_disk().disk_uri()};
  return {source.csi().driver(), source.csi().volume_handle()};
}

}  // namespace

model::Node ToModel(const wire::Node& node) {
  const wire::Node::Status& status = node.status();
  std::vector<model::Image> images;
  for (const wire::Node::Image& image : status.images()) {
    for (const std::string& name : image.names()) images.push_back({Symbol(name), image.size_bytes()});
  }
  const auto to_taint = [](const wire::Node::Taint& taint) {
    return model::Taint{Symbol(taint.key()), Symbol(taint.value()), model::ParseTaintEffect(taint.effect())};
  };
  const wire::Condition* ready = FindCondition(status.conditions(), "Ready");
  return {.name = Symbol(node.metadata().name()),
          .labels = ToLabels(node.metadata().labels()),
          .taints = model::List<model::Taint>(MapEach(node.spec().taints(), to_taint)),
          .allocatable = model::Resources::From(
              ToResources(status.allocatable().empty() ? status.capacity() : status.allocatable())),
          .images = model::List<model::Image>(std::move(images)),
          .created = {node.metadata().creation_timestamp().seconds()},
          .ready_changed = {ready == nullptr ? 0 : ready->last_transition_time().seconds()},
          .ready = IsTrue(ready),
          .unschedulable = node.spec().unschedulable(),
          .terminating = node.metadata().has_deletion_timestamp()};
}

model::Namespace ToModel(const wire::Namespace& ns) {
  const wire::ObjectMeta& meta = ns.metadata();
  const Symbol name(meta.name());
  const std::string* paused = FindAnnotation(meta, model::kPausedAnnotation);
  return {.name = name,
          .labels = ToLabels(meta.labels()).FilledFrom(model::Labels({{Symbol("kubernetes.io/metadata.name"), name}})),
          .paused = paused != nullptr && model::IsPausedValue(*paused),
          .terminating = meta.has_deletion_timestamp()};
}

model::Controller ToModel(const wire::ReplicaSet& set) {
  const auto& spec = set.spec();
  return ToController(model::Kind::kReplicaSet, set.metadata(), ToSelector(spec.has_selector(), spec.selector()),
                      spec.replicas(), spec.template_());
}

model::Controller ToModel(const wire::StatefulSet& set) {
  const auto& spec = set.spec();
  const auto& status = set.status();
  model::Controller controller =
      ToController(model::Kind::kStatefulSet, set.metadata(), ToSelector(spec.has_selector(), spec.selector()),
                   spec.replicas(), spec.template_());
  const bool rolling = spec.update_strategy().type() != "OnDelete";
  controller.update_revision = Symbol(status.update_revision());
  controller.updating = (rolling && status.current_revision() != status.update_revision()) ||
                        status.observed_generation() < set.metadata().generation();
  controller.ordered_ready = spec.pod_management_policy() != "Parallel";
  controller.replaces_when_gone = true;
  return controller;
}

model::Controller ToModel(const wire::ReplicationController& controller) {
  const auto& spec = controller.spec();
  return ToController(model::Kind::kReplicationController, controller.metadata(),
                      ToMapSelector(spec.selector().empty() ? spec.template_().metadata().labels() : spec.selector()),
                      spec.replicas(), spec.template_());
}

model::Controller ToModel(const wire::Job& job) {
  const auto& spec = job.spec();
  bool idle = spec.suspend();
  for (const char* end : {"Complete", "Failed", "SuccessCriteriaMet", "FailureTarget"}) {
    idle |= IsTrue(FindCondition(job.status().conditions(), end));
  }
  model::Controller controller =
      ToController(model::Kind::kJob, job.metadata(), ToSelector(spec.has_selector(), spec.selector()),
                   idle ? 0 : spec.parallelism(), spec.template_());
  controller.replaces_when_gone = spec.pod_replacement_policy() == "Failed" || spec.has_pod_failure_policy();
  return controller;
}

model::DisruptionBudget ToModel(const wire::PodDisruptionBudget& budget) {
  const auto& status = budget.status();
  std::vector<Symbol> disrupted = MapEach(status.disrupted_pods(), [](const auto& pod) { return Symbol(pod.key()); });
  std::sort(disrupted.begin(), disrupted.end());
  return {.ns = NamespaceOf(budget.metadata()),
          .name = Symbol(budget.metadata().name()),
          .selector = ToSelector(budget.spec().has_selector(), budget.spec().selector()),
          .disruptions_allowed = status.disruptions_allowed(),
          .current_healthy = status.current_healthy(),
          .desired_healthy = status.desired_healthy(),
          .disrupted_pods = model::List<Symbol>(std::move(disrupted)),
          .status_current = status.observed_generation() >= budget.metadata().generation(),
          .always_allow_unhealthy = budget.spec().unhealthy_pod_eviction_policy() == "AlwaysAllow"};
}

model::Service ToModel(const wire::Service& service) {
  return {.ns = NamespaceOf(service.metadata()),
          .name = Symbol(service.metadata().name()),
          .selector = ToMapSelector(service.spec().selector())};
}

model::Claim ToModel(const wire::PersistentVolumeClaim& claim) {
  const auto& modes = claim.spec().access_modes();
  const std::string* beta_class = FindAnnotation(claim.metadata(), "volume.beta.kubernetes.io/storage-class");
  return {.ns = NamespaceOf(claim.metadata()),
          .name = Symbol(claim.metadata().name()),
          .volume_name = Symbol(claim.spec().volume_name()),
          .storage_class = Symbol(beta_class != nullptr ? *beta_class : claim.spec().storage_class_name()),
          .bound = claim.status().phase() == "Bound",
          .terminating = claim.metadata().has_deletion_timestamp(),
          .single_pod = std::find(modes.begin(), modes.end(), "ReadWriteOncePod") != modes.end()};
}

model::Volume ToModel(const wire::PersistentVolume& volume) {
  const auto [driver, handle] = DriverAndHandle(volume.spec().inlined());
  model::Volume out{.name = Symbol(volume.metadata().name()),
                    .labels = ToLabels(volume.metadata().labels()),
                    .csi_driver = Symbol(driver),
                    .csi_handle = Symbol(handle)};
  const auto& affinity = volume.spec().node_affinity();
  if (affinity.has_required()) out.node_affinity = MapEach(affinity.required().node_selector_terms(), ToNodeTerm);
  return out;
}

model::CsiNode ToModel(const wire::CsiNode& node) {
  std::vector<model::Amount> limits;
  for (const wire::CsiNode::Driver& driver : node.spec().drivers()) {
    if (driver.allocatable().has_count()) limits.push_back({Symbol(driver.name()), driver.allocatable().count()});
  }
  return {.name = Symbol(node.metadata().name()), .limits = model::List<model::Amount>(std::move(limits))};
}

model::VolumeAttachment ToModel(const wire::VolumeAttachment& attachment) {
  return {.name = Symbol(attachment.metadata().name()),
          .node_name = Symbol(attachment.spec().node_name()),
          .volume_name = Symbol(attachment.spec().source().persistent_volume_name())};
}

model::PriorityClass ToModel(const wire::PriorityClass& priority) {
  return {.name = Symbol(priority.metadata().name()), .value = priority.value()};
}

}  // namespace evenkeel::kube
