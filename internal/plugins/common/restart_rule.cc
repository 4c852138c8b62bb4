#include "internal/plugins/common/restart_rule.h"

#include <algorithm>

#include "internal/placement/what_if.h"

namespace evenkeel::plugins {
namespace {

class RestartInspection final : public framework::Inspection {
 public:
  RestartInspection(const std::shared_ptr<const RestartRule>& rule, const framework::Survey& survey)
      : rule_(*rule), cluster_(survey.cluster.cluster()), now_(survey.now) {}

  void Propose(framework::Mover& mover) override {
    std::vector<const model::Pod*> due;
    cluster_.ForEachPod([&](const model::Pod& pod) {
      const absl::Time time = rule_.DueAt(pod);
      if (time <= now_) {
        due.push_back(&pod);
      } else {
        mover.WakeAt(time, pod);
      }
    });
    std::ranges::sort(due, [&](const model::Pod* a, const model::Pod* b) {
      return rule_.Rank(*a) != rule_.Rank(*b) ? rule_.Rank(*a) < rule_.Rank(*b) : model::NameOrder(a, b);
    });
    for (const model::Pod* pod : due) {
      mover.Yield();
      mover.Move(*pod, [&](const model::Pod& victim) { return rule_.Complaint(victim); });
    }
  }

  bool Dislikes(const model::Pod& pod) override { return !pod.hypothetical && rule_.DueAt(pod) <= now_; }

 private:
  const RestartRule& rule_;
  const model::Cluster& cluster_;
  const absl::Time now_;
};

}  // namespace

framework::Plugins MakeRestartPlugin(framework::Traits traits, std::shared_ptr<const RestartRule> rule) {
  traits.kind = framework::PluginKind::kRestart;
  traits.has_cost = false;
  return framework::Only(framework::MakePlugin<RestartInspection>(std::move(traits), std::move(rule)));
}

bool ContainerLists::Counts(const model::ContainerState& container) const {
  return container.list == model::ContainerList::kRegular ||
         (container.list == model::ContainerList::kInit ? init : ephemeral);
}

bool ContainerLists::AnyReason(const model::Pod& pod, const SymbolSet& reasons) const {
  return std::ranges::any_of(pod.state->containers, [&](const model::ContainerState& container) {
    return Counts(container) && reasons.contains(container.reason);
  });
}

bool ContainerLists::AnyExitCode(const model::Pod& pod, const absl::flat_hash_set<int32_t>& codes) const {
  return std::ranges::any_of(pod.state->containers, [&](const model::ContainerState& container) {
    return Counts(container) && container.terminated && codes.contains(container.exit_code);
  });
}

}  // namespace evenkeel::plugins
