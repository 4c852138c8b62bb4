#include "internal/plugins/node_taints/node_taints.h"

#include "absl/strings/str_cat.h"
#include "internal/placement/what_if.h"
#include "internal/plugins/common/offenders.h"

namespace evenkeel::plugins::node_taints {
namespace {

using model::NodeIndex;
using model::Pod;
using model::Taint;

struct Settings {
  SymbolSet included;
  SymbolSet excluded;
  bool prefer_no_schedule = false;
  bool cordoned = false;

  bool ActsOn(const Taint& taint) const {
    const bool soft = taint.effect == model::TaintEffect::kPreferNoSchedule;
    if (taint.effect != model::TaintEffect::kNoSchedule && !(soft && prefer_no_schedule)) return false;
    const auto lists = [&](const SymbolSet& names) {
      return !names.empty() && (names.contains(taint.key) || names.contains(model::Symbol(taint.ToString())));
    };
    if (lists(excluded)) return false;
    // Taints that tell of a node's life are others' to act on: a drain's, an autoscaler's or the control plane's.
    const model::TaintMeaning meaning = model::MeaningOf(taint);
    return lists(included) || (meaning == model::TaintMeaning::kCordoned && cordoned) ||
           (meaning == model::TaintMeaning::kOrdinary && included.empty());
  }
};

class Inspection final : public OffenderInspection {
 public:
  Inspection(const Settings& settings, const framework::Survey& survey)
      : OffenderInspection(survey), settings_(settings) {}

  framework::Price PriceOf(const Pod& pod) override {
    return [this, &pod](NodeIndex node) { return Untolerated(pod, node) != nullptr ? 1 : 0; };
  }
  bool Dislikes(const Pod& pod) override { return Untolerated(pod, pod.node) != nullptr; }

 private:
  void ForEachSuspect(placement::WhatIf::PodVisitor visit) override {
    for (const NodeIndex node : cluster_.nodes().by_name()) {
      if (!cluster_.cluster().node(node)->taints.empty()) cluster_.ForEachStayingOn(node, visit);
    }
  }

  std::string Complaint(const Pod& pod) override {
    return absl::StrCat("it does not tolerate the taint ", Untolerated(pod, pod.node)->ToString(), " on ",
                        pod.node_name.view());
  }

  const Taint* Untolerated(const Pod& pod, NodeIndex index) const {
    const model::Node* node = cluster_.cluster().node(index);
    if (node == nullptr) return nullptr;
    for (const Taint& taint : node->taints) {
      if (!pod.spec->node_rules->Tolerates(taint) && settings_.ActsOn(taint)) return &taint;
    }
    return nullptr;
  }

  const Settings& settings_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingNodeTaintsArgs& args) {
  return framework::Only(
      framework::MakePlugin<Inspection>({.kind = framework::PluginKind::kViolation,
                                         .reads = {model::Change::kNodeTopology, model::Change::kPodPlacement}},
                                        Settings{ToSymbols(args.included_taints()), ToSymbols(args.excluded_taints()),
                                                 args.include_prefer_no_schedule(), args.include_cordoned()}));
}

}  // namespace evenkeel::plugins::node_taints
