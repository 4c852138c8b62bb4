#include "internal/framework/policy.h"

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "api/policy.pb.h"
#include "internal/codec/codec.h"
#include "internal/model/objects.h"

namespace evenkeel::framework {
namespace {

using model::Symbol;

constexpr absl::string_view kModeNames[] = {"Enforce", "DryRun", "Suspended"};

// A value that does not parse allows nothing.
budget::Share ToShare(absl::string_view text) {
  budget::Share share;
  share.percent = absl::ConsumeSuffix(&text, "%");
  int32_t value = 0;
  share.value = absl::SimpleAtoi(text, &value) ? std::max(value, 0) : 0;
  return share;
}

budget::Limits ToLimits(const api::Limits& limits) {
  const auto limit = [](bool is_set, int32_t value) { return is_set ? std::optional(value) : std::nullopt; };
  return {.max_unavailable = ToShare(limits.max_unavailable_per_workload()),
          .max_in_flight = ToShare(limits.max_in_flight()),
          .max_pending = limits.max_pending(),
          .min_ready_time = ToDuration(limits.min_ready_time()),
          .move_timeout = ToDuration(limits.move_timeout()),
          .period = ToDuration(limits.period()),
          .per_node = limit(limits.has_per_node(), limits.per_node()),
          .per_namespace = limit(limits.has_per_namespace(), limits.per_namespace()),
          .total = limit(limits.has_total(), limits.total())};
}

placement::SchedulerConfig ToSchedulerConfig(const api::Scheduler& scheduler) {
  std::vector<model::SpreadConstraint> constraints;
  for (const api::DefaultConstraint& constraint : scheduler.default_constraints()) {
    constraints.push_back({.topology_key = Symbol(constraint.topology_key()),
                           .max_skew = constraint.max_skew(),
                           .hard = constraint.when_unsatisfiable() == "DoNotSchedule"});
  }
  const auto& ignored = scheduler.ignored_resources();
  return {.most_allocated = scheduler.scoring() == "MostAllocated",
          .ignored_resources = model::List<Symbol>(std::vector<Symbol>(ignored.begin(), ignored.end())),
          .default_constraints = model::List<model::SpreadConstraint>(std::move(constraints))};
}

}  // namespace

absl::string_view ModeName(Mode mode) { return kModeNames[static_cast<size_t>(mode)]; }

Mode ParseMode(absl::string_view name) {
  if (name == ModeName(Mode::kEnforce)) return Mode::kEnforce;
  return name == ModeName(Mode::kDryRun) ? Mode::kDryRun : Mode::kSuspended;
}

absl::Duration ToDuration(const std::string& text) {
  absl::Duration duration;
  return absl::ParseDuration(text, &duration) ? duration : absl::ZeroDuration();
}

bool IsPaused(const api::ObjectMeta& metadata) {
  const auto found = metadata.annotations().find(std::string(model::kPausedAnnotation));
  return found != metadata.annotations().end() && model::IsPausedValue(found->second);
}

model::Selector ToSelector(const api::LabelSelector& selector) {
  std::vector<model::Requirement> requirements;
  for (const auto& label : selector.match_labels()) {
    requirements.push_back(model::Requirement::Equals(Symbol(label.first), Symbol(label.second)));
  }
  for (const api::LabelSelectorRequirement& expression : selector.match_expressions()) {
    std::vector<Symbol> values(expression.values().begin(), expression.values().end());
    requirements.push_back({Symbol(expression.key()), model::ParseOperator(expression.operator_()),
                            model::List<Symbol>(std::move(values))});
  }
  return model::Selector(std::move(requirements));
}

absl::StatusOr<std::shared_ptr<const Policy>> CompilePolicy(const api::DeschedulingPolicy& resource) {
  auto spec = std::make_shared<api::PolicySpec>(resource.spec());
  codec::ApplyDefaults(*spec);
  if (absl::Status valid = codec::Validate(*spec, "spec"); !valid.ok()) return valid;

  const auto& schedulers = spec->scheduler().scheduler_names();
  return std::make_shared<const Policy>(Policy{
      .name = resource.metadata().name(),
      .mode = ParseMode(spec->mode()),
      .paused = IsPaused(resource.metadata()),
      .nodes = ToSelector(spec->node_selector()),
      .namespaces = ToSelector(spec->namespace_selector()),
      .settle_time = ToDuration(spec->triggers().settle_time()),
      .max_delay = ToDuration(spec->triggers().max_delay()),
      .outage_grace = ToDuration(spec->triggers().outage_grace()),
      .limits = ToLimits(spec->limits()),
      .scheduler = ToSchedulerConfig(spec->scheduler()),
      .scheduler_names = std::vector<Symbol>(schedulers.begin(), schedulers.end()),
      .grace_period_seconds =
          spec->has_grace_period_seconds() ? std::optional(spec->grace_period_seconds()) : std::nullopt,
      .spec = spec,
  });
}

}  // namespace evenkeel::framework
