#include "internal/model/pod_spec.h"

#include <algorithm>

namespace evenkeel::model {
namespace {

// The containers' requests together, with `fallback` standing in for those that one leaves out.
ResourceList ContainerRequests(const PodSpec& spec, const ResourceList& fallback) {
  ResourceList sidecars;
  ResourceList regular;
  ResourceList init_peak;
  for (const Container& container : spec.containers) {
    const ResourceList requests = (container.held.empty() ? container.requests : container.held).FilledFrom(fallback);
    switch (container.role) {
      case ContainerRole::kRegular:
        regular = regular.Plus(requests);
        break;
      case ContainerRole::kSidecar:
        sidecars = sidecars.Plus(requests);
        break;
      case ContainerRole::kInit:
        init_peak = init_peak.Max(requests.Plus(sidecars));
        break;
    }
  }
  return regular.Plus(sidecars).Max(init_peak);
}

Demand DemandOf(const PodSpec& spec) {
  static const auto* const defaults = new ResourceList({{kCpu, 100}, {kMemory, int64_t{200} * 1024 * 1024 * 1000}});
  const auto whole_pod = [&](const ResourceList& requests) {
    return Resources::From(requests.Plus(spec.extras->overhead));
  };
  const ResourceList with_defaults = ContainerRequests(spec, *defaults);
  const Resources scoring = whole_pod(spec.extras->pod_requests.FilledFrom(with_defaults));
  const Resources incoming = whole_pod(with_defaults);
  Demand demand{whole_pod(spec.extras->pod_requests.FilledFrom(ContainerRequests(spec, {}))), scoring.cpu,
                scoring.memory, incoming.cpu, incoming.memory};
  demand.requests.pods = 1;
  return demand;
}

Selector WithLabelKeys(const Selector& selector, const List<Symbol>& keys, Operator op, const Labels& labels) {
  std::vector<Requirement> added;
  for (const Symbol& key : keys) {
    if (const Symbol* value = labels.Find(key)) added.push_back({key, op, List<Symbol>::Of({*value})});
  }
  return selector.And(Selector(std::move(added)));
}

}  // namespace

Interned<PodSpec> MakeSpec(PodSpec spec, const Labels& pod_labels) {
  if (std::ranges::any_of(spec.affinity, [](const AffinityTerm& term) {
        return !term.match_label_keys.empty() || !term.mismatch_label_keys.empty();
      })) {
    std::vector<AffinityTerm> terms = spec.affinity.ToVector();
    for (AffinityTerm& term : terms) {
      term.selector = WithLabelKeys(term.selector, term.match_label_keys, Operator::kIn, pod_labels);
      term.selector = WithLabelKeys(term.selector, term.mismatch_label_keys, Operator::kNotIn, pod_labels);
    }
    spec.affinity = List<AffinityTerm>(std::move(terms));
  }
  if (std::ranges::any_of(spec.spread, [](const SpreadConstraint& c) { return !c.match_label_keys.empty(); })) {
    std::vector<SpreadConstraint> constraints = spec.spread.ToVector();
    for (SpreadConstraint& constraint : constraints) {
      constraint.selector = WithLabelKeys(constraint.selector, constraint.match_label_keys, Operator::kIn, pod_labels);
    }
    spec.spread = List<SpreadConstraint>(std::move(constraints));
  }

  // Replicas are listed next to each other, so the last answer is usually the next one too.
  thread_local PodSpec last;
  if (last.demand.empty() || last.containers != spec.containers ||
      last.extras->pod_requests != spec.extras->pod_requests || last.extras->overhead != spec.extras->overhead) {
    last = {.containers = spec.containers, .extras = spec.extras};
    last.demand = Interned<Demand>(DemandOf(spec));
  }
  spec.demand = last.demand;
  return Interned<PodSpec>(spec);
}

}  // namespace evenkeel::model
