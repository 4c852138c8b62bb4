#include "internal/placement/topology_terms.h"

#include <algorithm>

#include "internal/model/workload.h"

namespace evenkeel::placement {
namespace {

using model::AffinityKind;
using model::AffinityTerm;
using model::SpreadConstraint;

// What the scheduler's default constraints select: the pod's Services and its controller, together.
model::Selector DefaultSelector(const model::Cluster& cluster, const model::Pod& pod) {
  const model::Selector services = cluster.ServiceSelector(pod.ns, pod.labels);
  const model::Controller* controller = model::ControllerOf(cluster, pod);
  return controller == nullptr || controller->kind == model::Kind::kJob ? services : services.And(controller->selector);
}

}  // namespace

TopologyTerms::TopologyTerms(const WhatIf& what_if, const model::Pod& pod, const SchedulerConfig& config)
    : what_if_(what_if) {
  AddSpread(pod, config);
  AddOwnAffinity(pod);
  AddOthersAffinity(pod);
  std::sort(keys_.begin(), keys_.end());
}

const DomainCounts* TopologyTerms::Use(const Tally& tally, const Domains& domains) {
  const DomainCounts* counts = &tally.By(domains);
  if (what_if_.nodes().DomainsOf(domains.key).per_node() && std::ranges::count(per_node_counts_, counts) == 0) {
    per_node_counts_.push_back(counts);
  }
  if (std::ranges::count(keys_, domains.key) == 0) keys_.push_back(domains.key);
  return counts;
}

void TopologyTerms::AddSpread(const model::Pod& pod, const SchedulerConfig& config) {
  static const auto* const built_in =
      new model::List<SpreadConstraint>({{.topology_key = model::kHostnameLabel, .max_skew = 3, .hard = false},
                                         {.topology_key = model::kZoneLabel, .max_skew = 5, .hard = false}});

  const bool defaulted = pod.spec->spread.empty();
  const model::Selector default_selector = defaulted ? DefaultSelector(what_if_.cluster(), pod) : model::Selector();
  if (defaulted && default_selector.matches_everything()) return;
  spread_needs_all_keys_ = !defaulted || !config.default_constraints.empty();
  const model::List<SpreadConstraint>& constraints = !defaulted               ? pod.spec->spread
                                                     : spread_needs_all_keys_ ? config.default_constraints
                                                                              : *built_in;

  const NodeTable& nodes = what_if_.nodes();
  const model::List<SpreadConstraint> none;
  for (const SpreadConstraint& constraint : constraints) {
    const model::Selector& selector = defaulted ? default_selector : constraint.selector;
    // The scheduler counts no pods for an empty selector, though the incoming one matches it.
    const Tally& tally =
        what_if_.Matching(pod.ns, selector.matches_everything() ? model::Selector::Nothing() : selector);
    const Domains& domains =
        nodes.DomainsOf(SpreadScope(constraint, spread_needs_all_keys_ ? constraints : none, pod.spec->node_rules));
    const DomainCounts* counts = Use(tally, domains);
    const Domains* all_domains = &nodes.DomainsOf(constraint.topology_key);
    if (constraint.hard) {
      const int32_t lead = constraint.max_skew - (selector.Matches(pod.labels) ? 1 : 0);
      hard_spread_.push_back({counts, all_domains, lead, domains.size() < constraint.min_domains});
    } else {
      soft_spread_.push_back({counts, all_domains, constraint.max_skew});
    }
  }
}

void TopologyTerms::AddOwnAffinity(const model::Pod& pod) {
  std::vector<AffinityTerm> required;
  for (const AffinityTerm& term : pod.spec->affinity) {
    if (term.kind == AffinityKind::kRequiredAffinity) {
      required.push_back(term);
      continue;
    }
    const DomainCounts* counts =
        Use(what_if_.SelectedBy({&term, 1}, pod.ns), what_if_.nodes().DomainsOf(term.topology_key));
    if (term.kind == AffinityKind::kRequiredAntiAffinity) {
      anti_affinity_.push_back(counts);
    } else {
      weighted_.push_back({counts, term.kind == AffinityKind::kPreferredAffinity ? term.weight : -term.weight});
    }
  }
  if (required.empty()) return;

  const Tally& partners = what_if_.SelectedBy(required, pod.ns);
  for (const AffinityTerm& term : required) {
    required_affinity_.push_back(Use(partners, what_if_.nodes().DomainsOf(term.topology_key)));
    own_partner_ &= what_if_.Selects(term, pod.ns, pod);
  }
}

void TopologyTerms::AddOthersAffinity(const model::Pod& pod) {
  what_if_.ForEachTermSelecting(pod, [&](const model::CarriedTerm& carried, const Tally& carriers) {
    const AffinityTerm& term = carried.term;
    const DomainCounts* counts = Use(carriers, what_if_.nodes().DomainsOf(term.topology_key));
    switch (term.kind) {
      case AffinityKind::kRequiredAntiAffinity:
        return others_anti_affinity_.push_back(counts);
      case AffinityKind::kRequiredAffinity:
        return weighted_.push_back({counts, 1});
      case AffinityKind::kPreferredAffinity:
        return weighted_.push_back({counts, term.weight});
      case AffinityKind::kPreferredAntiAffinity:
        return weighted_.push_back({counts, -term.weight});
    }
  });
  // The index yields terms in no fixed order, and the first that refuses a node is the one that we report.
  std::ranges::sort(others_anti_affinity_,
                    [](const DomainCounts* a, const DomainCounts* b) { return a->domains().key < b->domains().key; });
}

Verdict TopologyTerms::Check(NodeIndex node) const {
  for (const HardSpread& spread : hard_spread_) {
    if (spread.all_domains->Of(node) == kNoDomain) return {Filter::kSpreadLabel, spread.all_domains->key};
    const int32_t fewest = spread.too_few_domains ? 0 : spread.counts->fewest_staying();
    if (spread.counts->At(node).staying - fewest > spread.lead_allowed)
      return {Filter::kSpread, spread.all_domains->key};
  }
  const bool first_of_its_kind =
      own_partner_ && std::ranges::all_of(required_affinity_,
                                          [](const DomainCounts* partners) { return partners->occupied().empty(); });
  for (const DomainCounts* partners : required_affinity_) {
    if (partners->domains().Of(node) == kNoDomain || (!first_of_its_kind && partners->At(node).present() == 0)) {
      return {Filter::kPodAffinity, partners->domains().key};
    }
  }
  for (const DomainCounts* rivals : anti_affinity_) {
    if (rivals->At(node).present() > 0) return {Filter::kPodAntiAffinity, rivals->domains().key};
  }
  for (const DomainCounts* carriers : others_anti_affinity_) {
    if (carriers->At(node).present() > 0) return {Filter::kOthersAntiAffinity, carriers->domains().key};
  }
  return {};
}

int64_t TopologyTerms::AffinityScore(NodeIndex node) const {
  int64_t score = 0;
  for (const auto& [counts, weight] : weighted_) score += int64_t{weight} * counts->At(node).present();
  return score;
}

bool TopologyTerms::SpreadIgnores(NodeIndex node) const {
  return spread_needs_all_keys_ && std::ranges::any_of(soft_spread_, [&](const SoftSpread& spread) {
           return spread.all_domains->Of(node) == kNoDomain;
         });
}

}  // namespace evenkeel::placement
