#pragma once

#include "internal/kube/proto/objects.pb.h"
#include "internal/model/objects.h"

// From Kubernetes' messages to the model, with the defaults that the API server would fill in.
namespace evenkeel::kube {

model::Pod ToModel(const wire::Pod& pod);
model::Node ToModel(const wire::Node& node);
model::Namespace ToModel(const wire::Namespace& ns);
model::Controller ToModel(const wire::ReplicaSet& set);
model::Controller ToModel(const wire::StatefulSet& set);
model::Controller ToModel(const wire::ReplicationController& controller);
model::Controller ToModel(const wire::Job& job);
model::DisruptionBudget ToModel(const wire::PodDisruptionBudget& budget);
model::Service ToModel(const wire::Service& service);
model::Claim ToModel(const wire::PersistentVolumeClaim& claim);
model::Volume ToModel(const wire::PersistentVolume& volume);
model::CsiNode ToModel(const wire::CsiNode& node);
model::VolumeAttachment ToModel(const wire::VolumeAttachment& attachment);
model::PriorityClass ToModel(const wire::PriorityClass& priority);

// The parts that several kinds share.

template <typename T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

// Applies `convert` to each element.
template <typename T, typename Convert>
auto MapEach(const Repeated<T>& elements, Convert convert) {
  std::vector<std::invoke_result_t<Convert, const T&>> out;
  out.reserve(elements.size());
  for (const T& element : elements) out.push_back(convert(element));
  return out;
}

// For text that is likely to come again soon, such as a label's key. It spares a lock and the search of a large table.
model::Symbol ToSymbol(absl::string_view text);

model::Symbol NamespaceOf(const wire::ObjectMeta& meta);
// An object that was written by hand may have no UID, and then gets one from its name.
model::Uid UidOf(const wire::ObjectMeta& meta, absl::string_view kind);
model::Interned<model::Owner> OwnerOf(const wire::ObjectMeta& meta);
model::Labels ToLabels(const Repeated<wire::StringEntry>& entries);
model::Selector ToSelector(const Repeated<wire::Requirement>& requirements);
// `selector` is null, and matches nothing, unless it is `present`.
model::Selector ToSelector(bool present, const wire::LabelSelector& selector);
model::NodeSelectorTerm ToNodeTerm(const wire::NodeSelectorTerm& term);
model::List<model::Symbol> ToSymbols(const Repeated<std::string>& texts);
// `fallback` gives the amounts that `entries` lacks.
model::ResourceList ToResources(const Repeated<wire::QuantityEntry>& entries,
                                const Repeated<wire::QuantityEntry>& fallback = {});
// Null if there is none of that type.
const wire::Condition* FindCondition(const Repeated<wire::Condition>& conditions, absl::string_view type);
bool IsTrue(const wire::Condition* condition);

// `status` tells of resizes; a template has none.
model::Interned<model::PodSpec> ToSpec(const wire::PodSpec& spec, const model::Labels& labels,
                                       const wire::PodStatus& status = wire::PodStatus::default_instance());

}  // namespace evenkeel::kube
