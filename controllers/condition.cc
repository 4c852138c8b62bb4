#include "controllers/condition.h"

#include <algorithm>

#include "controllers/wording.h"
#include "internal/eviction/move.h"

namespace evenkeel::controllers {
namespace {

auto FindCondition(auto& conditions, const std::string& type) {
  return std::find_if(conditions.begin(), conditions.end(), [&](const auto& found) { return found.type() == type; });
}

}  // namespace

bool SetCondition(Conditions& conditions, const std::string& type, const Finding& finding, int64_t generation,
                  absl::Time now) {
  const auto found = FindCondition(conditions, type);
  api::Condition& condition = found == conditions.end() ? *conditions.Add() : *found;
  const std::string status = !finding.holds ? "Unknown" : *finding.holds ? "True" : "False";
  const bool changed = condition.status() != status || condition.reason() != finding.reason;
  if (condition.status() != status) condition.set_last_transition_time(eviction::FormatStamp(now));
  condition.set_type(type);
  condition.set_status(status);
  condition.set_reason(finding.reason);
  condition.set_message(Brief(finding.message));
  condition.set_observed_generation(generation);
  return changed;
}

void RemoveCondition(Conditions& conditions, const std::string& type) {
  const auto found = FindCondition(conditions, type);
  if (found != conditions.end()) conditions.erase(found);
}

bool IsTrue(const Conditions& conditions, const std::string& type) {
  const auto found = FindCondition(conditions, type);
  return found != conditions.end() && found->status() == "True";
}

}  // namespace evenkeel::controllers
