#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/budget/limits.h"
#include "internal/model/labels.h"
#include "internal/placement/scheduler_config.h"

namespace evenkeel::api {
class DeschedulingPolicy;
class LabelSelector;
class ObjectMeta;
class PolicySpec;
}  // namespace evenkeel::api

namespace evenkeel::framework {

// From the laxest to the strictest.
enum class Mode : uint8_t { kEnforce, kDryRun, kSuspended };
absl::string_view ModeName(Mode mode);
// Anything unknown is kSuspended.
Mode ParseMode(absl::string_view name);

// A DeschedulingPolicy, checked and ready for use.
struct Policy {
  std::string name;
  Mode mode = Mode::kDryRun;
  bool paused = false;  // By the annotation.
  model::Selector nodes;
  model::Selector namespaces;
  absl::Duration settle_time;
  absl::Duration max_delay;
  absl::Duration outage_grace;
  budget::Limits limits;
  placement::SchedulerConfig scheduler;
  std::vector<model::Symbol> scheduler_names;
  std::optional<int64_t> grace_period_seconds;
  std::shared_ptr<const api::PolicySpec> spec;  // With defaults; for the windows and the metrics providers.
};

// Applies the defaults and validates. The error names the field.
absl::StatusOr<std::shared_ptr<const Policy>> CompilePolicy(const api::DeschedulingPolicy& resource);

// These read fields that have passed validation.
model::Selector ToSelector(const api::LabelSelector& selector);
absl::Duration ToDuration(const std::string& text);
bool IsPaused(const api::ObjectMeta& metadata);

}  // namespace evenkeel::framework
