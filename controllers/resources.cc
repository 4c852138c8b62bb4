#include "controllers/resources.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "internal/codec/codec.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::controllers {
namespace {

using nlohmann::json;

// A status can be a thousand times the size of its spec.
json ParseWithoutStatus(const std::string& text) {
  const auto keep = [](int depth, json::parse_event_t event, const json& parsed) {
    return depth != 1 || event != json::parse_event_t::key || parsed != "status";
  };
  return json::parse(text, keep, false);
}

// Strictly: a field that a newer schema knows may narrow what is evicted, so it must not be skipped.
template <typename Resource>
absl::StatusOr<std::shared_ptr<const Resource>> ReadResource(const json& object) {
  auto resource = std::make_shared<Resource>();
  KUBE_RETURN_IF_ERROR(codec::FromJson(object, *resource));
  codec::ApplyDefaults(*resource);
  return resource;
}

absl::Status FillPolicy(const json& object, PolicyEntry& entry) {
  KUBE_ASSIGN_OR_RETURN(const auto resource, ReadResource<api::DeschedulingPolicy>(object));
  KUBE_ASSIGN_OR_RETURN(std::tie(entry.policy, entry.windows), CompileWithWindows(*resource));
  return absl::OkStatus();
}

// What became of an object, or nothing if only its status or other metadata changed.
template <typename Entry>
std::optional<std::string> Describe(const std::map<std::string, Entry>& entries, const std::string& name,
                                    const std::optional<Edition>& edition) {
  const auto found = entries.find(name);
  if (found == entries.end()) return edition ? std::optional<std::string>("created") : std::nullopt;
  const Edition& before = found->second.edition;
  if (!edition) return "deleted";
  if (*edition == before) return std::nullopt;
  if (edition->uid != before.uid) return "created";
  if (edition->paused != before.paused) return edition->paused ? "paused" : "resumed";
  return "edited";
}

}  // namespace

absl::StatusOr<std::pair<std::shared_ptr<const framework::Policy>, Windows>> CompileWithWindows(
    const api::DeschedulingPolicy& resource) {
  KUBE_ASSIGN_OR_RETURN(auto policy, framework::CompilePolicy(resource));
  KUBE_ASSIGN_OR_RETURN(Windows windows, Windows::Parse(resource.spec()));
  return std::pair(std::move(policy), std::move(windows));
}

Edition Edition::Of(const json& object) {
  Edition edition;
  if (!object.contains("metadata")) return edition;
  json metadata = object["metadata"];
  if (!metadata.is_object()) return edition;
  if (metadata["uid"].is_string()) edition.uid = metadata["uid"];
  if (metadata["generation"].is_number_integer()) edition.generation = metadata["generation"];
  const auto paused = metadata["annotations"].find(std::string(model::kPausedAnnotation));
  edition.paused = paused != metadata["annotations"].end() && paused->is_string() &&
                   model::IsPausedValue(paused->get<std::string>());
  return edition;
}

std::optional<std::string> Resources::Apply(kube::CustomKind kind, const std::string& name, const std::string* text) {
  const json object = text == nullptr ? json() : ParseWithoutStatus(*text);
  const std::optional<Edition> edition = text == nullptr ? std::nullopt : std::optional(Edition::Of(object));
  const bool is_policy = kind == kube::CustomKind::kPolicy;
  const std::optional<std::string> what =
      is_policy ? Describe(policies_, name, edition) : Describe(profiles_, name, edition);
  if (!what) return std::nullopt;

  if (is_policy) {
    policies_.erase(name);
    if (edition) {
      PolicyEntry& entry = policies_[name];
      entry.edition = *edition;
      if (const absl::Status error = FillPolicy(object, entry); !error.ok()) entry.policy = error;
    }
    for (auto& [profile, entry] : profiles_) {
      if (entry.policy_name == name) Compile(entry);
    }
  } else if (edition) {
    ProfileEntry& entry = profiles_[name];
    entry.edition = *edition;
    entry.resource = ReadResource<api::DeschedulingProfile>(object);
    Compile(entry);
  } else {
    profiles_.erase(name);
  }
  return absl::StrCat(is_policy ? "policy " : "profile ", name, " was ", *what);
}

void Resources::Compile(ProfileEntry& entry) const {
  if (!entry.resource.ok()) {
    entry.profile = entry.resource.status();
    return;
  }
  entry.policy_name = (*entry.resource)->spec().policy();
  const auto policy = policies_.find(entry.policy_name);
  if (policy == policies_.end()) {
    entry.profile = absl::NotFoundError(absl::StrCat("DeschedulingPolicy ", entry.policy_name, " does not exist"));
  } else if (!policy->second.policy.ok()) {
    entry.profile = absl::FailedPreconditionError(absl::StrCat(
        "DeschedulingPolicy ", entry.policy_name, " is not valid: ", policy->second.policy.status().message()));
  } else {
    entry.profile = framework::CompileProfile(**entry.resource, *policy->second.policy, registry_);
    if (!entry.profile.ok()) entry.profile = absl::InvalidArgumentError(std::string(entry.profile.status().message()));
  }
}

absl::Time Resources::UpdateWindows(absl::Time now) {
  absl::Time next = absl::InfiniteFuture();
  for (auto& [name, entry] : policies_) {
    if (entry.window.until <= now) entry.window = entry.windows.At(now);
    next = std::min(next, entry.window.until);
  }
  return next;
}

model::Kinds Resources::kinds() const {
  model::Kinds kinds;
  for (const auto& [name, entry] : profiles_) {
    if (entry.profile.ok()) kinds |= (*entry.profile)->kinds;
  }
  return kinds;
}

}  // namespace evenkeel::controllers
