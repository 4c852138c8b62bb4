#include "internal/plugins/low_node_utilization/low_node_utilization.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "internal/placement/what_if.h"
#include "internal/plugins/common/utilization.h"

namespace evenkeel::plugins::low_node_utilization {
namespace {

using framework::Cost;
using model::NodeIndex;
using model::Pod;
using Bound = Utilization::Bound;

struct Settings {
  UtilizationSettings utilization;
  Percents low;
  Percents target;
  bool from_mean = false;
  size_t more_underused_than = 0;
};

// Each judgement reads the cluster as it is just before the move, so planning afresh midway gives the same moves.
class Inspection final : public framework::Inspection {
 public:
  Inspection(const Settings& settings, const framework::Survey& survey)
      : settings_(settings),
        cluster_(survey.cluster),
        receivers_(*survey.receivers),
        usage_(settings.utilization, survey) {
    SetThresholds();
  }

  bool Refresh() override {
    const std::pair before(low_, target_);
    SetThresholds();
    return before != std::pair(low_, target_);
  }

  void Propose(framework::Mover& mover) override {
    underused_.clear();
    takers_.clear();
    std::vector<std::pair<Cost, NodeIndex>> overused;
    for (const NodeIndex node : usage_.nodes()) {
      if (const Cost excess = ExcessOf(node); excess > 0) overused.emplace_back(-excess, node);
      if (Underused(node)) underused_.push_back(node);
    }
    if (overused.empty()) return;
    std::ranges::copy_if(cluster_.nodes().by_name(), std::back_inserter(takers_),
                         [&](NodeIndex node) { return Underused(node); });
    std::ranges::stable_sort(overused, {}, &std::pair<Cost, NodeIndex>::first);

    const auto complaint = [&](const Pod& pod) {
      return absl::StrCat(pod.node_name.view(), " is overused (", usage_.Describe(usage_.Of(pod.node, Bound::kLowest)),
                          "; the target is ", usage_.Describe(target_), ")");
    };
    for (const auto& entry : overused) {
      mover.Yield();
      const NodeIndex node = entry.second;
      while (ExcessOf(node) > 0 && !Disturbed(node)) {
        if (!EnoughUnderused()) return;
        std::vector<framework::Candidate> candidates =
            CandidatesOn(node, [&](const Pod& pod) { return HasTaker(pod); });
        if (candidates.empty() && mover.WantsReasons()) candidates = ExampleOn(node);
        if (mover.MoveOneOf(candidates, complaint, 1) == nullptr) break;
      }
    }
  }

  framework::Price PriceOf(const Pod& pod) override {
    return [this, &pod](NodeIndex node) { return ExcessOf(node, &pod) - ExcessOf(node); };
  }

  bool Welcomes(const Pod& victim, NodeIndex node) override {
    return Underused(node) && AllAtMost(usage_.Of(node, Bound::kHighest, &victim), target_);
  }

  bool Dislikes(const Pod& pod) override { return ExcessOf(pod.node) > 0; }

 private:
  void SetThresholds() {
    low_ = settings_.low;
    target_ = settings_.target;
    if (settings_.from_mean) CentreOnMean();
  }

  void CentreOnMean() {
    Percents mean(low_.size());
    std::vector<int> nodes_with(low_.size());
    for (const NodeIndex node : usage_.nodes()) {
      const Percents lowest = usage_.Of(node, Bound::kLowest);
      const Percents highest = usage_.Of(node, Bound::kHighest);
      const model::Resources& allocatable = cluster_.cluster().node(node)->allocatable;
      for (size_t i = 0; i < mean.size(); ++i) {
        mean[i] += (lowest[i] + highest[i]) / 2;
        nodes_with[i] +=
            settings_.utilization.opaque() || allocatable.Get(settings_.utilization.resources[i]) > 0 ? 1 : 0;
      }
    }
    for (size_t i = 0; i < mean.size(); ++i) {
      mean[i] /= std::max(nodes_with[i], 1);
      low_[i] = std::clamp(mean[i] - low_[i], 0.0, 100.0);
      target_[i] = std::clamp(mean[i] + target_[i], 0.0, 100.0);
    }
  }

  // In millionths of a percentage point.
  Cost Excess(const Percents& used) const {
    Cost excess = 0;
    for (size_t i = 0; i < used.size(); ++i) excess += std::llround(1e6 * std::clamp(used[i] - target_[i], 0.0, 1e6));
    return excess;
  }
  Cost ExcessOf(NodeIndex node, const Pod* with = nullptr) const {
    return usage_.Knows(node) ? Excess(usage_.Of(node, Bound::kLowest, with)) : 0;
  }

  // A node that has begun to take pods goes on up to the target.
  bool Underused(NodeIndex node) const {
    if (!usage_.Measures(node) || !cluster_.nodes().settled(node) || cluster_.cluster().node(node)->unschedulable)
      return false;
    const bool filling = receivers_[node] && !settings_.utilization.opaque();
    return AllAtMost(usage_.Of(node, Bound::kHighest), filling ? target_ : low_) && !Disturbed(node);
  }

  // Where pods' loads are unknown, a node gives or takes one pod and must then be measured again.
  bool Disturbed(NodeIndex node) const {
    if (!settings_.utilization.opaque()) return false;
    bool disturbed = false;
    cluster_.ForEachPodEverOn(
        node, [&](const Pod& pod) { disturbed |= pod.live() && pod.hypothetical == cluster_.staying(pod); });
    return disturbed;
  }

  bool EnoughUnderused() {
    for (size_t found = 0; found <= settings_.more_underused_than;) {
      if (found == underused_.size()) return false;
      if (Underused(underused_[found])) {
        ++found;
      } else {
        underused_[found] = underused_.back();
        underused_.pop_back();
      }
    }
    return true;
  }

  // Far cheaper than a prediction. In most clusters some nodes are underused only because they are tainted.
  bool HasTaker(const Pod& pod) {
    const placement::RulesFit& fit = cluster_.nodes().Fit(pod.spec->node_rules);
    const auto taker = std::ranges::find_if(
        takers_, [&](NodeIndex node) { return fit.of_node[node].passes() && Welcomes(pod, node); });
    if (taker == takers_.end()) return false;
    std::iter_swap(takers_.begin(), taker);  // It will probably do for the next pod too.
    return true;
  }

  // Those that take away the most excess come first.
  std::vector<framework::Candidate> CandidatesOn(NodeIndex node, absl::FunctionRef<bool(const Pod&)> wanted) {
    const Percents used = usage_.Of(node, Bound::kLowest);
    const Cost excess = Excess(used);
    std::vector<framework::Candidate> candidates;
    cluster_.ForEachStayingOn(node, [&](const Pod& pod) {
      if (!wanted(pod)) return;
      Percents without = usage_.PartOf(pod);
      for (size_t i = 0; i < used.size(); ++i) without[i] = used[i] - without[i];
      const Cost relief = excess - Excess(without);
      if (relief > 0 || settings_.utilization.opaque()) candidates.push_back({&pod, relief});
    });
    return candidates;
  }

  // If no pod has a taker, trying one gives the reason to report.
  std::vector<framework::Candidate> ExampleOn(NodeIndex node) {
    const std::vector<framework::Candidate> all = CandidatesOn(node, [](const Pod&) { return true; });
    if (all.empty()) return {};
    return {*std::ranges::min_element(all, model::NameOrder, &framework::Candidate::pod)};
  }

  const Settings& settings_;
  const placement::WhatIf& cluster_;
  const std::vector<bool>& receivers_;
  const Utilization usage_;
  Percents low_;
  Percents target_;
  std::vector<NodeIndex> underused_;  // Some may have filled up since.
  std::vector<NodeIndex> takers_;     // The same, with those outside the policy.
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::LowNodeUtilizationArgs& args) {
  UtilizationSettings utilization(args.thresholds(), args.metrics_utilization());
  std::optional<Percents> low = utilization.Read(args.thresholds());
  std::optional<Percents> target = utilization.Read(args.target_thresholds());
  if (!low || !target)
    return absl::InvalidArgumentError("thresholds and targetThresholds must name the same resources");

  framework::Traits traits = utilization.traits();
  traits.has_cost = !utilization.opaque();
  if (args.eviction_limits().has_node()) traits.node_limit = args.eviction_limits().node();
  return framework::Only(framework::MakePlugin<Inspection>(
      std::move(traits), Settings{std::move(utilization), *std::move(low), *std::move(target),
                                  args.use_deviation_thresholds(), static_cast<size_t>(args.number_of_nodes())}));
}

}  // namespace evenkeel::plugins::low_node_utilization
