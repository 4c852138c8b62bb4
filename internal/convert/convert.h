// Reads a file of Evenkeel's resources, or of any of upstream's formats, into policies and profiles.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"

namespace evenkeel::convert {

struct Resources {
  std::vector<api::DeschedulingPolicy> policies;
  std::vector<api::DeschedulingProfile> profiles;
  // Where Evenkeel will behave differently, and what was left out. Each reads "FILE:LINE: text".
  std::vector<std::string> notes;
};

struct Input {
  std::string name;  // For errors and notes.
  std::string text;
};

// Reads a file, or standard input for "-". Stops as soon as it is past the size limit.
absl::StatusOr<Input> ReadInput(const std::string& path);

// Takes upstream's policy (v1alpha2 or v1alpha1), Helm values, a ConfigMap, a KubeDescheduler, Evenkeel's own
// resources, and Lists or several documents of these. The result is valid, and holds only what the input says: no
// defaults. Converted policies get `mode`; Evenkeel's own keep theirs. An error reads "FILE:LINE: PATH: problem; mend".
absl::StatusOr<Resources> Convert(const Input& input, absl::string_view mode = "DryRun");

// ReadInput and Convert, with every default applied. A profile may name a policy that the file does not hold.
absl::StatusOr<Resources> Load(const std::string& path, absl::string_view mode = "DryRun");

// The resources as documents for `kubectl apply`.
std::string ToYaml(const Resources& resources);

}  // namespace evenkeel::convert
