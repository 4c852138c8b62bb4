#include "internal/plugins/common/restart_rule.h"

#include <algorithm>
#include <utility>

#include "internal/placement/what_if.h"

namespace evenkeel::plugins {
namespace {

class RestartInspection final : public framework::Inspection {
 public:
  RestartInspection(const std::shared_ptr<const RestartRule>& rule, const framework::Survey& survey)
      : rule_(*rule), cluster_(survey.cluster.cluster()), now_(survey.now) {}

  void Propose(framework::Mover& mover) override {
    if (!std::exchange(searched_, true)) FindDue();
    for (const auto& [time, pod] : due_later_) mover.WakeAt(time, *pod);
    for (const model::Pod* pod : due_) {
      mover.Yield();
      mover.Move(*pod, [&](const model::Pod& victim) { return rule_.Complaint(victim); });
    }
  }

  bool Dislikes(const model::Pod& pod) override { return !pod.hypothetical && rule_.DueAt(pod) <= now_; }

 private:
  // No move changes which pods are due, so every turn can use this.
  void FindDue() {
    struct Due {
      int64_t rank;
      const model::Pod* pod;
    };
    std::vector<Due> due;
    cluster_.ForEachPod([&](const model::Pod& pod) {
      if (const absl::Time time = rule_.DueAt(pod); time <= now_) {
        due.push_back({rule_.Rank(pod), &pod});
      } else if (time != absl::InfiniteFuture()) {
        due_later_.emplace_back(time, &pod);
      }
    });
    std::ranges::sort(due, [](const Due& a, const Due& b) {
      return a.rank != b.rank ? a.rank < b.rank : model::NameOrder(a.pod, b.pod);
    });
    for (const Due& entry : due) due_.push_back(entry.pod);
  }

  const RestartRule& rule_;
  const model::Cluster& cluster_;
  const absl::Time now_;
  bool searched_ = false;
  std::vector<const model::Pod*> due_;  // In the order in which they go.
  std::vector<std::pair<absl::Time, const model::Pod*>> due_later_;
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
