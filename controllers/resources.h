#pragma once

#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "controllers/window.h"
#include "internal/framework/profile.h"
#include "internal/kube/kinds.h"

namespace evenkeel::controllers {

// Tells one edit of a policy or profile from another. Writing its status changes none of this.
struct Edition {
  std::string uid;
  int64_t generation = 0;
  bool paused = false;

  static Edition Of(const nlohmann::json& object);
  bool operator==(const Edition&) const = default;
};

// A policy is valid if both its parts are.
absl::StatusOr<std::pair<std::shared_ptr<const framework::Policy>, Windows>> CompileWithWindows(
    const api::DeschedulingPolicy& resource);

struct PolicyEntry {
  Edition edition;
  absl::StatusOr<std::shared_ptr<const framework::Policy>> policy;
  Windows windows;
  Windows::State window{.until = absl::InfinitePast()};  // As of the last UpdateWindows.
};

struct ProfileEntry {
  Edition edition;
  absl::StatusOr<std::shared_ptr<const api::DeschedulingProfile>> resource;
  std::string policy_name;
  // NotFound if its policy is missing, and FailedPrecondition if that is not valid.
  absl::StatusOr<std::shared_ptr<const framework::Profile>> profile;
};

// The cluster's policies and profiles as live pipelines. One that is broken holds its error, and stops no other.
class Resources {
 public:
  // `registry` must outlive it.
  explicit Resources(const framework::Registry& registry) : registry_(registry) {}

  // Takes in an object, or its deletion if `json` is null. If that is an edit, says so in words.
  std::optional<std::string> Apply(kube::CustomKind kind, const std::string& name, const std::string* json);
  // Returns when to call it again.
  absl::Time UpdateWindows(absl::Time now);

  const std::map<std::string, PolicyEntry>& policies() const { return policies_; }
  const std::map<std::string, ProfileEntry>& profiles() const { return profiles_; }
  // What the valid profiles need watched.
  model::Kinds kinds() const;

 private:
  void Compile(ProfileEntry& entry) const;

  const framework::Registry& registry_;
  std::map<std::string, PolicyEntry> policies_;
  std::map<std::string, ProfileEntry> profiles_;
};

}  // namespace evenkeel::controllers
