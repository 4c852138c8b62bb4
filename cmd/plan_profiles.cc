#include "cmd/plan_profiles.h"

#include <map>
#include <nlohmann/json.hpp>

#include "cmd/console.h"
#include "controllers/resources.h"
#include "internal/codec/codec.h"
#include "internal/convert/convert.h"
#include "internal/kube/status_macros.h"
#include "internal/plugins/builtin.h"

namespace evenkeel::cmd {
namespace {

template <typename Resource>
using ByName = std::map<std::string, absl::StatusOr<Resource>>;
using CompiledPolicies =
    std::map<std::string, absl::StatusOr<std::pair<std::shared_ptr<const framework::Policy>, controllers::Windows>>>;

// Later files win, as with kubectl apply.
template <typename Resource>
void Merge(std::vector<Resource> resources, const std::string& path, ByName<Resource>& into) {
  for (Resource& resource : resources) {
    const std::string name = resource.metadata().name();
    if (into.contains(name)) Note(absl::StrCat(path, ": its ", resource.kind(), " ", name, " replaces an earlier one"));
    into[name] = std::move(resource);
  }
}

template <typename Resource>
ByName<Resource> Decode(const std::vector<kube::CustomObject>& objects) {
  ByName<Resource> resources;
  for (const kube::CustomObject& object : objects) {
    Resource resource;
    const absl::Status status =
        codec::FromJson(nlohmann::json::parse(object.json, nullptr, false), resource, {.lenient = true});
    codec::ApplyDefaults(resource);
    resources[object.name] = status.ok() ? absl::StatusOr<Resource>(std::move(resource)) : status;
  }
  return resources;
}

// Returns false if that leaves nothing of the pipeline.
bool DropRemoteEntries(api::DeschedulingProfile& profile) {
  auto& pipeline = *profile.mutable_spec()->mutable_pipeline();
  const auto dropped = std::remove_if(pipeline.begin(), pipeline.end(), std::mem_fn(&api::PipelineEntry::has_remote));
  if (dropped == pipeline.end()) return true;
  Note("profile " + profile.metadata().name() + " is planned without its remote plugins");
  pipeline.erase(dropped, pipeline.end());
  return !pipeline.empty();
}

absl::StatusOr<std::shared_ptr<const framework::Profile>> Compile(
    const absl::StatusOr<api::DeschedulingProfile>& resource, const CompiledPolicies& policies,
    const framework::Registry& registry) {
  KUBE_RETURN_IF_ERROR(resource.status());
  const std::string& name = resource->spec().policy();
  const auto policy = policies.find(name);
  if (policy == policies.end()) return absl::NotFoundError("there is no DeschedulingPolicy " + name);
  KUBE_RETURN_IF_ERROR(kube::Annotate(policy->second.status(), "policy " + name));
  return framework::CompileProfile(*resource, policy->second->first, registry);
}

absl::StatusOr<ProfileSet> Assemble(const ByName<api::DeschedulingPolicy>& policies,
                                    const ByName<api::DeschedulingProfile>& profiles, bool skip_remote) {
  framework::Registry registry;
  KUBE_RETURN_IF_ERROR(plugins::RegisterBuiltins(registry));
  ProfileSet set;
  CompiledPolicies compiled;
  for (const auto& [name, policy] : policies) {
    compiled.emplace(name, policy.ok() ? controllers::CompileWithWindows(*policy) : policy.status());
    if (policy.ok()) set.policies.push_back(*policy);
  }
  for (const auto& [name, stored] : profiles) {
    absl::StatusOr<api::DeschedulingProfile> resource = stored;
    if (skip_remote && resource.ok() && !DropRemoteEntries(*resource)) continue;
    const auto profile = Compile(resource, compiled, registry);
    if (!profile.ok()) {
      set.broken.push_back(absl::StrCat("profile ", name, " cannot run: ", profile.status().message()));
    } else if ((*profile)->paused || (*profile)->mode == framework::Mode::kSuspended) {
      Note(absl::StrCat("profile ", name, " is ", (*profile)->paused ? "paused" : "suspended", ", so it is left out"));
    } else {
      set.active.push_back(*profile);
    }
  }
  return set;
}

}  // namespace

absl::StatusOr<ProfileSet> ProfilesFromFiles(const std::vector<std::string>& paths, bool skip_remote) {
  ByName<api::DeschedulingPolicy> policies;
  ByName<api::DeschedulingProfile> profiles;
  for (const std::string& path : paths) {
    KUBE_ASSIGN_OR_RETURN(convert::Resources resources, convert::Load(path));
    for (const std::string& note : resources.notes) Note(note);
    Merge(std::move(resources.policies), path, policies);
    Merge(std::move(resources.profiles), path, profiles);
  }
  if (profiles.empty()) {
    return absl::InvalidArgumentError("there is no profile in " + absl::StrJoin(paths, ", ") +
                                      "; a policy says when to evict, and only a profile says what");
  }
  if (policies.empty()) {
    Note("no policy was given, so every limit has its default");
    for (const auto& [name, profile] : profiles) {
      api::DeschedulingPolicy policy;
      policy.mutable_metadata()->set_name(profile->spec().policy());
      policies[profile->spec().policy()] = std::move(policy);
    }
  }
  KUBE_ASSIGN_OR_RETURN(ProfileSet set, Assemble(policies, profiles, skip_remote));
  if (!set.broken.empty()) return absl::InvalidArgumentError(set.broken.front());
  return set;
}

absl::StatusOr<ProfileSet> ProfilesFromObjects(const std::vector<kube::CustomObject>& policies,
                                               const std::vector<kube::CustomObject>& profiles, bool skip_remote) {
  KUBE_ASSIGN_OR_RETURN(ProfileSet set, Assemble(Decode<api::DeschedulingPolicy>(policies),
                                                 Decode<api::DeschedulingProfile>(profiles), skip_remote));
  if (!set.broken.empty() && set.broken.size() == profiles.size())
    return absl::InvalidArgumentError(set.broken.front());
  return set;
}

}  // namespace evenkeel::cmd
