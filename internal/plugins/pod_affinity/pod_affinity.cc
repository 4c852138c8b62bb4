#include "internal/plugins/pod_affinity/pod_affinity.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "internal/placement/what_if.h"

namespace evenkeel::plugins::pod_affinity {
namespace {

using framework::Cost;
using model::AffinityKind;
using model::AffinityTerm;
using model::NodeIndex;
using model::Pod;
using placement::DomainCounts;
using TermKinds = model::EnumSet<AffinityKind>;

bool Repels(const AffinityTerm& term) {
  return term.kind == AffinityKind::kRequiredAntiAffinity || term.kind == AffinityKind::kPreferredAntiAffinity;
}

bool IsRequired(const AffinityTerm& term) {
  return term.kind == AffinityKind::kRequiredAntiAffinity || term.kind == AffinityKind::kRequiredAffinity;
}

Cost WeightOf(const AffinityTerm& term) { return IsRequired(term) ? 1 : term.weight; }

class Inspection final : public framework::Inspection {
 public:
  Inspection(TermKinds kinds, const framework::Survey& survey) : kinds_(kinds), cluster_(survey.cluster) {}

  void Propose(framework::Mover& mover) override {
    std::vector<const Pod*> offenders;
    cluster_.ForEachCohort([&](const model::Cohort& cohort) {
      const Pod& example = cohort.example();
      if (example.spec->affinity.empty()) return;
      mover.Yield();
      const OwnTerms terms = OwnTermsOf(example);
      for (const model::Cohort::Member& member : cohort.members) {
        if (cluster_.staying(member) && FirstUnmet(terms, member.node) != nullptr) offenders.push_back(member.pod);
      }
    });
    std::ranges::sort(offenders, model::NameOrder);

    absl::flat_hash_set<const Pod*> stuck;
    for (const Pod* pod : offenders) {
      mover.Yield();
      while (!stuck.contains(pod) && cluster_.staying(*pod) && Unmet(*pod) != nullptr) {
        const std::vector<framework::Candidate> candidates = Quarrel(*pod, *Unmet(*pod));
        const auto complaint = [&](const Pod& victim) { return Complaint(victim); };
        if (mover.MoveOneOf(candidates, complaint, std::max<int>(1, std::ssize(candidates) - 1)) != nullptr) continue;
        for (const framework::Candidate& candidate : candidates) stuck.insert(candidate.pod);
      }
    }
  }

  framework::Price PriceOf(const Pod& pod) override {
    std::vector<Part> parts;
    for (const OwnTerm& own : OwnTermsOf(pod)) parts.push_back({own.term, own.selected});
    cluster_.ForEachTermSelecting(pod, [&](const model::CarriedTerm& carried, const placement::Tally& carriers) {
      if (!kinds_.Has(carried.term.kind)) return;
      const DomainCounts& selected = Selected(carried.term, carried.ns);
      const bool self = carried.matches_carrier && cluster_.cluster().TermCovers(carried.term, carried.ns, carried.ns);
      parts.push_back({&carried.term, &selected, &carriers.By(selected.domains()), self});
    });
    if (parts.empty()) return nullptr;
    return [parts = std::move(parts)](NodeIndex node) {
      Cost cost = 0;
      for (const Part& part : parts) cost += WeightOf(*part.term) * part.At(node);
      return cost;
    };
  }

  bool Welcomes(const Pod&, NodeIndex node) override {
    return node != model::kNoNode ||
           kinds_.Intersects({AffinityKind::kRequiredAntiAffinity, AffinityKind::kRequiredAffinity});
  }
  bool Dislikes(const Pod& pod) override { return cluster_.staying(pod) && Unmet(pod) != nullptr; }

 private:
  // What one term, the pod's own or another's that selects it, makes of placing the pod.
  struct Part {
    const AffinityTerm* term;
    const DomainCounts* selected;
    const DomainCounts* carriers = nullptr;  // Null for the pod's own.
    bool carriers_select_themselves = false;

    Cost At(NodeIndex node) const {
      const int32_t others = selected->At(node).staying;
      if (carriers == nullptr) return Repels(*term) ? others : others == 0;
      if (Repels(*term)) return carriers->At(node).staying;
      // The pod would be the first partner of the carriers there.
      return others == (carriers_select_themselves ? 1 : 0) ? -carriers->At(node).staying : 0;
    }
  };

  const DomainCounts& Selected(const AffinityTerm& term, const model::Symbol& ns) const {
    return cluster_.SelectedBy({&term, 1}, ns).By(cluster_.nodes().DomainsOf(term.topology_key));
  }

  // A pod's own terms of our kinds.
  struct OwnTerm {
    const AffinityTerm* term;
    const DomainCounts* selected;
    bool selects_carrier;
  };
  using OwnTerms = absl::InlinedVector<OwnTerm, 2>;

  OwnTerms OwnTermsOf(const Pod& pod) const {
    OwnTerms terms;
    for (const AffinityTerm& term : pod.spec->affinity) {
      if (kinds_.Has(term.kind)) terms.push_back({&term, &Selected(term, pod.ns), cluster_.Selects(term, pod.ns, pod)});
    }
    return terms;
  }

  // The first that is not met for a carrier that stays on the node, and could be better met elsewhere.
  static const AffinityTerm* FirstUnmet(const OwnTerms& terms, NodeIndex node) {
    for (const auto& [term, counts, selects_carrier] : terms) {
      const int32_t self = selects_carrier && counts->domains().Of(node) != placement::kNoDomain ? 1 : 0;
      const int32_t others = counts->At(node).staying - self;
      const bool unmet = Repels(*term) ? others > (IsRequired(*term) ? 0 : counts->fewest_staying())
                                       : others == 0 && std::ssize(counts->occupied()) > self;
      if (unmet) return term;
    }
    return nullptr;
  }

  const AffinityTerm* Unmet(const Pod& pod) const { return FirstUnmet(OwnTermsOf(pod), pod.node); }

  // The pod, and the pods that it should be apart from whose own terms are not met either: moving any of them may do.
  std::vector<framework::Candidate> Quarrel(const Pod& pod, const AffinityTerm& term) const {
    std::vector<const Pod*> pods = {&pod};
    if (Repels(term)) {
      const placement::Domains& domains = cluster_.nodes().DomainsOf(term.topology_key);
      const auto add_rivals_on = [&](NodeIndex node) {
        cluster_.ForEachStayingOn(node, [&](const Pod& other) {
          if (&other != &pod && cluster_.Selects(term, pod.ns, other) && Unmet(other) != nullptr)
            pods.push_back(&other);
        });
      };
      if (domains.per_node()) {
        add_rivals_on(pod.node);
      } else {
        for (const auto& entry : cluster_.SelectedBy({&term, 1}, pod.ns).occupied()) {
          if (domains.Of(entry.first) == domains.Of(pod.node)) add_rivals_on(entry.first);
        }
      }
    }
    std::vector<framework::Candidate> candidates;
    for (const Pod* rival : pods) {
      const AffinityTerm& own = *Unmet(*rival);
      const int32_t self = cluster_.Selects(own, rival->ns, *rival) ? 1 : 0;
      candidates.push_back({rival, Selected(own, rival->ns).At(rival->node).staying - self});
    }
    return candidates;
  }

  std::string Complaint(const Pod& pod) const {
    const AffinityTerm& term = *Unmet(pod);
    return absl::StrCat("its ", IsRequired(term) ? "required" : "preferred", " pod ",
                        Repels(term) ? "anti-affinity" : "affinity", " on ", term.topology_key.view(),
                        " is not met on ", pod.node_name.view());
  }

  const TermKinds kinds_;
  const placement::WhatIf& cluster_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemovePodsViolatingInterPodAntiAffinityArgs& args) {
  TermKinds required;
  TermKinds preferred;
  for (const std::string& type : args.pod_affinity_type()) {
    if (type == "requiredAntiAffinity") required.Add(AffinityKind::kRequiredAntiAffinity);
    if (type == "requiredAffinity") required.Add(AffinityKind::kRequiredAffinity);
    if (type == "preferredAntiAffinity") preferred.Add(AffinityKind::kPreferredAntiAffinity);
    if (type == "preferredAffinity") preferred.Add(AffinityKind::kPreferredAffinity);
  }
  const model::Changes reads = {model::Change::kNodeTopology, model::Change::kPodPlacement};
  framework::Plugins plugins;
  if (!required.empty()) {
    plugins.push_back(framework::MakePlugin<Inspection>({framework::PluginKind::kViolation, reads}, required));
  }
  if (!preferred.empty()) {
    plugins.push_back(framework::MakePlugin<Inspection>({framework::PluginKind::kBalance, reads}, preferred));
  }
  return plugins;
}

}  // namespace evenkeel::plugins::pod_affinity
