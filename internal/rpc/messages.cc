#include "internal/rpc/messages.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "api/plugin/v1alpha1/plugin.pb.h"

namespace evenkeel::rpc {
namespace {

constexpr size_t kMaxReasonBytes = 256;

void CopyLabels(const model::Labels& labels, google::protobuf::Map<std::string, std::string>& into) {
  for (const model::Label& label : labels) into[label.first.str()] = label.second.str();
}

void CopyResources(const model::Resources& resources, wire::Resources& into) {
  into.set_cpu_millis(resources.cpu);
  into.set_memory_bytes(resources.memory);
}

void CopyPod(const Subject& subject, wire::Pod& into) {
  const model::Pod& pod = *subject.pod;
  into.set_uid(pod.uid.str());
  into.set_namespace_(pod.ns.str());
  into.set_name(pod.name.str());
  CopyLabels(pod.labels, *into.mutable_labels());
  into.set_node(pod.node_name.str());
  into.set_workload_kind(subject.workload.kind.str());
  into.set_workload_name(subject.workload.name.str());
  into.set_phase(std::string(model::PhaseName(pod.phase)));
  into.set_ready(pod.ready);
  into.set_priority(pod.spec->extras->priority);
  into.set_restarts(pod.restarts);
  into.set_created(pod.created.seconds);
  CopyResources(pod.demand().requests, *into.mutable_requests());
}

void AddNode(const model::Node* node, google::protobuf::Map<std::string, wire::Node>& nodes) {
  if (node == nullptr || nodes.contains(node->name.str())) return;
  wire::Node& into = nodes[node->name.str()];
  into.set_name(node->name.str());
  CopyLabels(node->labels, *into.mutable_labels());
  into.set_ready(node->ready);
  into.set_unschedulable(node->unschedulable);
  CopyResources(node->allocatable, *into.mutable_allocatable());
}

}  // namespace

Subject SubjectOf(const model::Cluster& cluster, const model::Pod& pod) {
  return {&pod, model::WorkloadOf(cluster, pod), pod.bound() ? cluster.node(pod.node) : nullptr};
}

void AddSubjects(absl::Span<const Subject> subjects, wire::VetoRequest& request) {
  for (const Subject& subject : subjects) {
    wire::Move& move = *request.add_moves();
    CopyPod(subject, *move.mutable_pod());
    move.set_plugin(std::string(subject.plugin));
    move.set_reason(std::string(subject.reason));
    if (subject.to != nullptr) move.set_to(subject.to->name.str());
    AddNode(subject.from, *request.mutable_nodes());
    AddNode(subject.to, *request.mutable_nodes());
  }
}

void AddSubjects(absl::Span<const Subject> subjects, wire::ProposeRequest& request) {
  for (const Subject& subject : subjects) {
    CopyPod(subject, *request.add_pods());
    AddNode(subject.from, *request.mutable_nodes());
  }
}

std::string TidyReason(absl::string_view text) {
  size_t length = std::min(text.size(), kMaxReasonBytes);
  while (length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string reason(text.substr(0, length));
  std::ranges::replace_if(reason, absl::ascii_iscntrl, ' ');
  return reason.empty() ? "it gave no reason" : reason;
}

}  // namespace evenkeel::rpc
