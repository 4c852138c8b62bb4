#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "api/status.pb.h"

namespace evenkeel::controllers {

// A condition's value.
struct Finding {
  std::optional<bool> holds;  // Unset is Unknown.
  std::string reason;         // One CamelCase word.
  std::string message;

  bool operator==(const Finding&) const = default;
};

// The one lack of input that stops a profile.
inline constexpr char kVetoServiceDown[] = "VetoServiceDown";

using Conditions = google::protobuf::RepeatedPtrField<api::Condition>;

// Returns whether its status or reason changed. lastTransitionTime moves only with the status.
bool SetCondition(Conditions& conditions, const std::string& type, const Finding& finding, int64_t generation,
                  absl::Time now);
void RemoveCondition(Conditions& conditions, const std::string& type);
bool IsTrue(const Conditions& conditions, const std::string& type);

}  // namespace evenkeel::controllers
