#include "internal/plugins/common/utilization.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "internal/placement/what_if.h"

namespace evenkeel::plugins {

using framework::Load;
using framework::LoadQuery;
using model::NodeIndex;
using model::Pod;

bool AllAtMost(const Percents& used, const Percents& limits) {
  return std::equal(used.begin(), used.end(), limits.begin(), std::less_equal<>());
}

UtilizationSettings::UtilizationSettings(const google::protobuf::Map<std::string, double>& thresholds,
                                         const api::MetricsUtilization& metrics) {
  for (const auto& entry : thresholds) resources.emplace_back(entry.first);
  std::sort(resources.begin(), resources.end());
  if (metrics.source() == "KubernetesMetrics") load = LoadQuery{LoadQuery::Source::kKubernetesMetrics};
  if (metrics.source() == "Prometheus") load = LoadQuery{LoadQuery::Source::kPrometheus, metrics.prometheus().query()};
}

std::optional<Percents> UtilizationSettings::Read(const google::protobuf::Map<std::string, double>& percents) const {
  Percents values;
  for (const model::Symbol& resource : resources) {
    if (const auto found = percents.find(resource.str()); found != percents.end()) values.push_back(found->second);
  }
  if (values.size() != resources.size() || values.size() != percents.size()) return std::nullopt;
  return values;
}

framework::Traits UtilizationSettings::traits() const {
  return {.reads = {model::Change::kNodeTopology, model::Change::kNodeCapacity, model::Change::kPodPlacement},
          .load = load};
}

Utilization::Utilization(const UtilizationSettings& settings, const framework::Survey& survey)
    : settings_(settings),
      cluster_(survey.cluster),
      report_(survey.load),
      measured_(cluster_.cluster().node_slots()),
      known_(measured_.size()) {
  for (const NodeIndex index : cluster_.nodes().by_name()) {
    const model::Node& node = *cluster_.cluster().node(index);
    const bool has_figures = !settings.load || (report_ != nullptr && report_->nodes.contains(node.name));
    measured_[index] = has_figures && !node.down();
    known_[index] = measured_[index] && survey.nodes.Matches(node.labels);
    if (known_[index]) nodes_.push_back(index);
  }
}

// A replacement goes by its victim's name, and so takes over its load.
Load Utilization::LoadOf(const Pod& pod) const {
  if (!settings_.load || settings_.opaque()) return {};
  const auto found = report_->pods.find(pod.Key());
  return found != report_->pods.end() ? found->second : Load{pod.demand().requests.cpu, pod.demand().requests.memory};
}

template <typename Amounts>
Percents Utilization::InPercent(NodeIndex node, const Load& load, Amounts requested) const {
  if (settings_.opaque()) return {100 * load.share};
  const model::Resources& allocatable = cluster_.cluster().node(node)->allocatable;
  Percents percents;
  for (const model::Symbol& resource : settings_.resources) {
    int64_t amount = requested(resource);
    if (settings_.load && resource == model::kCpu) amount = load.cpu;
    if (settings_.load && resource == model::kMemory) amount = load.memory;
    const int64_t whole = allocatable.Get(resource);
    percents.push_back(whole > 0 ? 100 * static_cast<double>(std::max<int64_t>(amount, 0)) / static_cast<double>(whole)
                                 : 0);
  }
  return percents;
}

Percents Utilization::Of(NodeIndex node, Bound bound, const Pod* with) const {
  Load load;
  if (settings_.load) {
    const framework::LoadRange& range = report_->nodes.at(cluster_.cluster().node(node)->name);
    load = bound == Bound::kLowest ? range.lowest : range.highest;
    const auto add = [&](const Pod& pod, int times) {
      const Load part = LoadOf(pod);
      load.cpu += times * part.cpu;
      load.memory += times * part.memory;
    };
    cluster_.ForEachPodEverOn(node, [&](const Pod& pod) {
      if (pod.hypothetical && cluster_.staying(pod)) add(pod, 1);
      if (!pod.hypothetical && !pod.finished() && !cluster_.staying(pod)) add(pod, -1);
    });
    if (with != nullptr) add(*with, 1);
  }
  return InPercent(node, load, [&](const model::Symbol& resource) {
    return cluster_.kept(node).Get(resource) + (with != nullptr ? with->demand().requests.Get(resource) : 0);
  });
}

Percents Utilization::PartOf(const Pod& pod) const {
  return InPercent(pod.node, LoadOf(pod),
                   [&](const model::Symbol& resource) { return pod.demand().requests.Get(resource); });
}

std::string Utilization::Describe(const Percents& percents) const {
  std::string text;
  for (size_t i = 0; i < percents.size(); ++i) {
    absl::StrAppend(&text, i > 0 ? ", " : "", settings_.opaque() ? "load" : settings_.resources[i].view(), " ",
                    std::llround(percents[i]), "%");
  }
  return text;
}

}  // namespace evenkeel::plugins
