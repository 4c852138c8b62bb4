// What the readers of upstream's formats share. Each takes a value and its path in the document, and fails with
// codec::ErrorAt, from which convert.cc finds the line.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "internal/codec/codec.h"
#include "internal/codec/errors.h"
#include "internal/codec/schema.h"

namespace evenkeel::convert {

using codec::ErrorAt;
using codec::ItemPath;
using codec::KeyPath;
using nlohmann::json;

// One upstream policy in our terms.
struct Conversion {
  struct Profile {
    std::string name;  // As in the source.
    std::string path;
    api::ProfileSpec spec;
  };
  struct Note {
    std::string path;
    std::string text;
  };

  api::PolicySpec policy;
  std::vector<Profile> profiles;
  // How often upstream ran, if the source says. Its limits count per run.
  std::optional<absl::Duration> interval;
  std::vector<Note> notes;

  void AddNote(std::string path, std::string text) { notes.push_back({std::move(path), std::move(text)}); }
};

absl::Status FromV1alpha2(json policy, const std::string& path, Conversion& out);
absl::Status FromV1alpha1(const json& policy, const std::string& path, Conversion& out);
absl::Status FromHelmValues(const json& values, const std::string& path, Conversion& out);
absl::Status FromOpenShift(const json& object, const std::string& path, Conversion& out);

// Either version of upstream's policy. Without an `api_version`, its keys tell which.
absl::Status FromPolicy(const json& policy, const std::string& api_version, const std::string& path, Conversion& out);

// Notes the differences that follow from the converted resources, whatever their source was.
void NoteDifferences(const std::string& path, Conversion& out);

// Two of upstream's plugins check that a pod fits elsewhere whatever DefaultEvictor's nodeFit says, and so do ours.
void KeepOwnFitCheck(const api::Evictor& evictor, const std::string& path, api::PipelineEntry& entry, Conversion& out);

// The value under `key`, or null, whatever `value` is.
const json& Child(const json& value, const std::string& key);
// The string under `key`, or "".
std::string TextOf(const json& value, const std::string& key);

// Reads strictly and validates.
absl::Status ReadChecked(const json& value, codec::Message& message, const codec::FromJsonOptions& options);

// The field of PipelineEntry for upstream's name of a plugin.
absl::StatusOr<const codec::Field*> FindPlugin(const std::string& name, const std::string& path);
// Upstream's plugins by its names, in the order of PipelineEntry.
std::vector<std::string> PluginNames();

// Reads v1alpha2's arguments of a plugin, or of DefaultEvictor.
absl::Status ReadPluginArgs(const codec::Field& plugin, json args, const std::string& path, api::PipelineEntry& entry);
absl::Status ReadEvictorArgs(json args, const std::string& path, api::Evictor& evictor);

// Where in a v1alpha2 profile an argument belongs, or "" if no plugin takes it.
std::string AdviseOnArgument(absl::string_view key);

}  // namespace evenkeel::convert
