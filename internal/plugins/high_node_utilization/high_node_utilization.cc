#include "internal/plugins/high_node_utilization/high_node_utilization.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "internal/placement/what_if.h"
#include "internal/plugins/common/utilization.h"

namespace evenkeel::plugins::high_node_utilization {
namespace {

using framework::Cost;
using model::NodeIndex;
using model::Pod;
using Bound = Utilization::Bound;

struct Settings {
  UtilizationSettings utilization;
  Percents low;
  bool only_thresholding_pods = false;
  size_t more_underused_than = 0;
};

class Inspection final : public framework::Inspection {
 public:
  Inspection(const Settings& settings, const framework::Survey& survey)
      : settings_(settings), cluster_(survey.cluster), usage_(settings.utilization, survey) {}

  void Propose(framework::Mover& mover) override {
    std::vector<std::pair<Cost, NodeIndex>> underused;
    for (const NodeIndex node : usage_.nodes()) {
      const Cost emptiness = Emptiness(node);
      if (emptiness == 0 || cluster_.cluster().node(node)->unschedulable) continue;
      underused.emplace_back(-emptiness, node);
    }
    if (underused.size() <= settings_.more_underused_than) return;
    std::ranges::stable_sort(underused, {}, &std::pair<Cost, NodeIndex>::first);

    for (const auto& entry : underused) {
      mover.Yield();
      const NodeIndex node = entry.second;
      if (Emptiness(node) != -entry.first) continue;  // It has taken in pods, so it stays.
      const std::string complaint =
          absl::StrCat(cluster_.cluster().node(node)->name.view(), " is underused (",
                       usage_.Describe(usage_.Of(node, Bound::kHighest)), ") and can be emptied");
      mover.MoveAll(MovablePods(node), [&](const Pod&) { return std::string(complaint); });
    }
  }

  framework::Price PriceOf(const Pod&) override {
    return [this](NodeIndex node) { return Emptiness(node); };
  }

  // The node must be one that stays: well used, or with pods of its own to keep it.
  bool Welcomes(const Pod& victim, NodeIndex node) override {
    if (node == model::kNoNode || node == victim.node) return false;
    if (settings_.utilization.load && !usage_.Knows(node)) return false;
    if (usage_.Knows(node) && Emptiness(node) == 0) return true;
    return cluster_.AnyStayingOn(node, [](const Pod& pod) { return !pod.BelongsToItsNode(); });
  }

  bool Dislikes(const Pod& pod) override { return Emptiness(pod.node) > 0; }

 private:
  // Zero unless the node is underused. Of two equally used nodes, the one with fewer pods is the emptier.
  Cost Emptiness(NodeIndex node) const {
    if (!usage_.Knows(node)) return 0;
    const Percents used = usage_.Of(node, Bound::kHighest);
    if (!AllAtMost(used, settings_.low)) return 0;
    double fullness = 0;
    for (size_t i = 0; i < used.size(); ++i) fullness += used[i] / 100 / static_cast<double>(used.size());
    constexpr Cost kMostPods = 1 << 16;
    return (std::llround((1 - fullness) * 1e9) + 1) * kMostPods - std::min(cluster_.kept(node).pods, kMostPods - 1);
  }

  // The largest first, since those are the hardest to place.
  std::vector<const Pod*> MovablePods(NodeIndex node) const {
    std::vector<const Pod*> pods;
    cluster_.ForEachStayingOn(node, [&](const Pod& pod) {
      const auto requests = [&](const model::Symbol& resource) {
        return resource != model::kPods && pod.demand().requests.Get(resource) > 0;
      };
      if (pod.BelongsToItsNode()) return;
      if (!settings_.only_thresholding_pods || std::ranges::any_of(settings_.utilization.resources, requests)) {
        pods.push_back(&pod);
      }
    });
    std::ranges::sort(pods, [](const Pod* a, const Pod* b) {
      const auto size = [](const Pod* pod) {
        return std::pair(pod->demand().requests.cpu, pod->demand().requests.memory);
      };
      return size(a) != size(b) ? size(a) > size(b) : model::NameOrder(a, b);
    });
    return pods;
  }

  const Settings& settings_;
  const placement::WhatIf& cluster_;
  const Utilization usage_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::HighNodeUtilizationArgs& args) {
  UtilizationSettings utilization(args.thresholds(), args.metrics_utilization());
  Percents low = utilization.Read(args.thresholds()).value_or(Percents{});
  framework::Traits traits = utilization.traits();
  return framework::Only(framework::MakePlugin<Inspection>(
      std::move(traits), Settings{std::move(utilization), std::move(low),
                                  std::ranges::count(args.eviction_modes(), "OnlyThresholdingResources") > 0,
                                  static_cast<size_t>(args.number_of_nodes())}));
}

}  // namespace evenkeel::plugins::high_node_utilization
