#include "internal/framework/profile.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "internal/codec/codec.h"

namespace evenkeel::framework {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using model::Change;
using model::Kind;

// What it takes to tell whose a pod is. The rest matter only for pods that have not finished.
constexpr model::Kinds kBaseKinds = {Kind::kPod,        Kind::kNode, Kind::kNamespace,
                                     Kind::kReplicaSet, Kind::kJob,  Kind::kReplicationController,
                                     Kind::kStatefulSet};
constexpr model::Kinds kPlacementKinds = {Kind::kPodDisruptionBudget, Kind::kService, Kind::kPersistentVolumeClaim,
                                          Kind::kPersistentVolume,    Kind::kCsiNode, Kind::kVolumeAttachment};

// Null unless the arguments have such a field and it is set.
const FieldDescriptor* SetField(const Message& args, const char* name) {
  const FieldDescriptor* field = args.GetDescriptor()->FindFieldByName(name);
  return field != nullptr && args.GetReflection()->HasField(args, field) ? field : nullptr;
}

// Every plugin's arguments name these fields alike, so that they work the same in all and no plugin reads them.
void ReadCommonArguments(const Message& args, Stage& stage) {
  const auto* reflection = args.GetReflection();
  for (const char* name : {"namespaces", "evictable_namespaces"}) {
    if (const FieldDescriptor* field = SetField(args, name)) {
      stage.filter.Narrow(static_cast<const api::Namespaces&>(reflection->GetMessage(args, field)));
    }
  }
  if (const FieldDescriptor* field = SetField(args, "label_selector")) {
    stage.filter.Narrow(ToSelector(static_cast<const api::LabelSelector&>(reflection->GetMessage(args, field))));
  }
  if (const FieldDescriptor* field = SetField(args, "node_fit")) stage.node_fit = reflection->GetBool(args, field);
}

absl::Status CheckProvider(const LoadQuery& query, const Policy& policy) {
  const std::string source = query.source == LoadQuery::Source::kPrometheus ? "Prometheus" : "KubernetesMetrics";
  for (const api::MetricsProvider& provider : policy.spec->metrics_providers()) {
    if (provider.source() == source) return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("policy ", policy.name, " has no entry in metricsProviders with source ", source));
}

absl::Status AddStages(int index, const Registry& registry, Profile& profile) {
  const api::PipelineEntry& entry = profile.spec->pipeline(index);
  const FieldDescriptor* field = api::PipelineEntry::descriptor()->FindFieldByNumber(entry.plugin_case());
  const auto error = [&](absl::string_view message) {
    return absl::InvalidArgumentError(
        absl::StrCat("spec.pipeline[", index, "]", field != nullptr ? "." + field->json_name() : "", ": ", message));
  };
  if (field == nullptr) return error("names no plugin that this build of Evenkeel knows");
  const Message& args = api::PipelineEntry::GetReflection()->GetMessage(entry, field);
  absl::StatusOr<Plugins> plugins = registry.Create(args);
  if (!plugins.ok()) return error(plugins.status().message());

  for (std::unique_ptr<const Plugin>& plugin : *plugins) {
    Stage stage{.entry = index, .traits = plugin->traits(), .node_fit = profile.spec->evictor().node_fit()};
    stage.name = stage.traits.name.empty() ? field->json_name() : stage.traits.name;
    stage.plugin = std::move(plugin);
    ReadCommonArguments(args, stage);
    if (stage.traits.load) {
      if (const absl::Status known = CheckProvider(*stage.traits.load, *profile.policy); !known.ok()) {
        return error(known.message());
      }
    }
    profile.reads |= stage.traits.reads;
    if (stage.traits.needs_placement) profile.kinds |= kPlacementKinds;
    profile.stages.push_back(std::move(stage));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Profile>> CompileProfile(const api::DeschedulingProfile& resource,
                                                              std::shared_ptr<const Policy> policy,
                                                              const Registry& registry) {
  auto spec = std::make_shared<api::ProfileSpec>(resource.spec());
  codec::ApplyDefaults(*spec);
  if (absl::Status valid = codec::Validate(*spec, "spec"); !valid.ok()) return valid;
  absl::StatusOr<Evictor> evictor = Evictor::Create(spec->evictor());
  if (!evictor.ok()) return evictor.status();

  auto profile = std::make_shared<Profile>();
  profile->name = resource.metadata().name();
  profile->order = spec->order();
  profile->mode = spec->has_mode() ? std::max(policy->mode, ParseMode(spec->mode())) : policy->mode;
  profile->paused = policy->paused || IsPaused(resource.metadata());
  profile->policy = std::move(policy);
  profile->evictor = *std::move(evictor);
  profile->spec = spec;
  profile->kinds = kBaseKinds;
  profile->kinds |= profile->evictor.kinds();
  profile->reads = {Change::kNamespace, Change::kPodHints};
  if (!profile->policy->nodes.matches_everything()) profile->reads.Add(Change::kNodeTopology);
  for (int index = 0; index < spec->pipeline_size(); ++index) {
    if (absl::Status added = AddStages(index, registry, *profile); !added.ok()) return added;
  }
  return profile;
}

}  // namespace evenkeel::framework
