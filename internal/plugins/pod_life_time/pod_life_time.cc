#include "internal/plugins/pod_life_time/pod_life_time.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "internal/plugins/common/restart_rule.h"

namespace evenkeel::plugins::pod_life_time {
namespace {

using model::Pod;
using model::Symbol;

struct ConditionFilter {
  model::Condition fields;  // Empty ones match anything.
  std::optional<absl::Duration> min_age;

  bool Matches(const model::Condition& condition) const {
    const auto agree = [](const Symbol& wanted, const Symbol& actual) { return wanted.empty() || wanted == actual; };
    return agree(fields.type, condition.type) && agree(fields.status, condition.status) &&
           agree(fields.reason, condition.reason);
  }
};

class Rule final : public RestartRule {
 public:
  explicit Rule(const api::PodLifeTimeArgs& args)
      : states_(ToSymbols(args.states())),
        exit_codes_(args.exit_codes().begin(), args.exit_codes().end()),
        included_owners_(ToSymbols(args.owner_kinds().include())),
        excluded_owners_(ToSymbols(args.owner_kinds().exclude())),
        containers_{args.including_init_containers(), args.including_ephemeral_containers()} {
    std::vector<std::string> criteria;
    if (args.has_max_pod_life_time_seconds()) {
      max_age_ = absl::Seconds(args.max_pod_life_time_seconds());
      criteria.push_back(absl::StrCat("is older than ", absl::FormatDuration(*max_age_)));
    }
    for (const std::string& state : args.states()) {
      if (const model::Phase phase = model::ParsePhase(state); model::PhaseName(phase) == state) phases_.Add(phase);
    }
    for (const api::PodConditionFilter& filter : args.conditions()) {
      conditions_.push_back({{Symbol(filter.type()), Symbol(filter.status()), Symbol(filter.reason())}});
      if (filter.has_min_time_since_last_transition_seconds()) {
        conditions_.back().min_age = absl::Seconds(filter.min_time_since_last_transition_seconds());
      }
    }
    if (!states_.empty()) criteria.push_back(absl::StrCat("is ", absl::StrJoin(args.states(), " or ")));
    if (!conditions_.empty()) criteria.emplace_back("has one of the listed conditions");
    if (!exit_codes_.empty())
      criteria.push_back(absl::StrCat("exited with ", absl::StrJoin(args.exit_codes(), " or ")));
    complaint_ = absl::StrCat("the pod ", absl::StrJoin(criteria, " and "));
  }

  absl::Time DueAt(const Pod& pod) const override {
    const bool matches = (included_owners_.empty() || HasOwnerOf(included_owners_, pod)) &&
                         !HasOwnerOf(excluded_owners_, pod) && (states_.empty() || InListedState(pod)) &&
                         (exit_codes_.empty() || containers_.AnyExitCode(pod, exit_codes_));
    if (!matches) return absl::InfiniteFuture();
    // Creation times are cut to whole seconds, so a pod is surely past the limit only one second after it.
    const absl::Time of_age = max_age_ ? pod.created.time() + *max_age_ + absl::Seconds(1) : absl::InfinitePast();
    return conditions_.empty() ? of_age : std::max(of_age, ConditionMetAt(pod));
  }

  std::string Complaint(const Pod&) const override { return complaint_; }

 private:
  bool InListedState(const Pod& pod) const {
    return phases_.Has(pod.phase) || states_.contains(pod.state->reason) || containers_.AnyReason(pod, states_);
  }

  absl::Time ConditionMetAt(const Pod& pod) const {
    absl::Time earliest = absl::InfiniteFuture();
    const std::vector<model::Condition>& conditions = pod.state->conditions;
    for (size_t i = 0; i < conditions.size(); ++i) {
      const model::Timestamp since = i < pod.condition_times.size() ? pod.condition_times[i] : model::Timestamp{};
      for (const ConditionFilter& filter : conditions_) {
        if (!filter.Matches(conditions[i]) || (filter.min_age && !since.is_set())) continue;
        earliest = std::min(earliest, filter.min_age ? since.time() + *filter.min_age : absl::InfinitePast());
      }
    }
    return earliest;
  }

  std::optional<absl::Duration> max_age_;
  SymbolSet states_;
  model::EnumSet<model::Phase> phases_;
  std::vector<ConditionFilter> conditions_;
  absl::flat_hash_set<int32_t> exit_codes_;
  SymbolSet included_owners_;
  SymbolSet excluded_owners_;
  ContainerLists containers_;
  std::string complaint_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::PodLifeTimeArgs& args) {
  model::Changes reads = {model::Change::kPodCreated, model::Change::kPodPlacement};
  if (!args.states().empty() || !args.conditions().empty() || !args.exit_codes().empty()) {
    reads.Add(model::Change::kPodStatus);
  }
  return MakeRestartPlugin({.reads = reads}, std::make_shared<Rule>(args));
}

}  // namespace evenkeel::plugins::pod_life_time
