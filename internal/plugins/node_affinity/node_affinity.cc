#include "internal/plugins/node_affinity/node_affinity.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "internal/placement/what_if.h"
#include "internal/plugins/common/offenders.h"

namespace evenkeel::plugins::node_affinity {
namespace {

using model::NodeIndex;
using model::Pod;

struct NoSettings {};

class Required final : public OffenderInspection {
 public:
  Required(NoSettings, const framework::Survey& survey) : OffenderInspection(survey) {}

  framework::Price PriceOf(const Pod& pod) override {
    if (!pod.spec->node_rules->required) return nullptr;
    return [this, &pod](NodeIndex node) { return Breaks(pod, node) ? 1 : 0; };
  }
  bool Dislikes(const Pod& pod) override { return pod.spec->node_rules->required && Breaks(pod, pod.node); }

 private:
  void ForEachSuspect(placement::WhatIf::PodVisitor visit) override {
    cluster_.ForEachCohort([&](const model::Cohort& cohort) {
      if (cohort.example().spec->node_rules->required) cluster_.ForEachStayingIn(cohort, visit);
    });
  }
  bool Breaks(const Pod& pod, NodeIndex index) const {
    const model::Node* node = cluster_.cluster().node(index);
    return node != nullptr && !pod.spec->node_rules->Selects(node->labels, node->name);
  }
  std::string Complaint(const Pod& pod) override {
    return absl::StrCat(pod.node_name.view(), " no longer matches its required node affinity");
  }
};

class Preferred final : public OffenderInspection {
 public:
  Preferred(NoSettings, const framework::Survey& survey) : OffenderInspection(survey) {}

  framework::Price PriceOf(const Pod& pod) override {
    if (pod.spec->node_rules->preferred.empty()) return nullptr;
    const placement::RulesFit& fit = FitOf(pod);
    return [&fit](NodeIndex node) { return std::max(0, fit.best_preference - fit.of_node[node].preference); };
  }
  // Going Pending meets no preference.
  bool Welcomes(const Pod&, NodeIndex node) override { return node != model::kNoNode; }
  bool Dislikes(const Pod& pod) override {
    if (!pod.bound() || pod.spec->node_rules->preferred.empty() || pod.OwnedByDaemonSet()) return false;
    return FitOf(pod).of_node[pod.node].preference < FitOf(pod).best_preference;
  }

 private:
  void ForEachSuspect(placement::WhatIf::PodVisitor visit) override {
    cluster_.ForEachCohort([&](const model::Cohort& cohort) {
      if (!cohort.example().spec->node_rules->preferred.empty()) cluster_.ForEachStayingIn(cohort, visit);
    });
  }
  const placement::RulesFit& FitOf(const Pod& pod) const { return cluster_.nodes().Fit(pod.spec->node_rules); }
  std::string Complaint(const Pod& pod) override {
    return absl::StrCat("its preferred node affinity scores ", FitOf(pod).of_node[pod.node].preference, " on ",
                        pod.node_name.view(), " and up to ", FitOf(pod).best_preference, " elsewhere");
  }
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingNodeAffinityArgs& args) {
  const auto lists = [&](const char* type) { return std::ranges::count(args.node_affinity_type(), type) > 0; };
  const model::Changes reads = {model::Change::kNodeTopology, model::Change::kPodPlacement};
  framework::Plugins plugins;
  if (lists("requiredDuringSchedulingIgnoredDuringExecution")) {
    plugins.push_back(framework::MakePlugin<Required>({framework::PluginKind::kViolation, reads}, NoSettings{}));
  }
  if (lists("preferredDuringSchedulingIgnoredDuringExecution")) {
    plugins.push_back(framework::MakePlugin<Preferred>({framework::PluginKind::kBalance, reads}, NoSettings{}));
  }
  return plugins;
}

}  // namespace evenkeel::plugins::node_affinity
