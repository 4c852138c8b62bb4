#include "internal/model/term_index.h"

#include "internal/model/erase_unordered.h"

namespace evenkeel::model {
namespace {

// Terms that may reach into other namespaces are filed under the empty scope.
Symbol ScopeOf(const AffinityTerm& term, const Symbol& ns) {
  return term.namespaces.empty() && !term.namespace_selector ? ns : Symbol();
}

}  // namespace

void TermIndex::Add(const Pod& pod) {
  for (const AffinityTerm& term : pod.spec->affinity) {
    std::unique_ptr<TermCarriers>& carriers = terms_[{pod, term}];
    if (carriers == nullptr) {
      carriers = std::make_unique<TermCarriers>(TermCarriers{{pod, term}, {}});
      by_selector_.Add(ScopeOf(term, pod.ns), term.selector, carriers.get());
    }
    carriers->pods.push_back(&pod);
  }
}

void TermIndex::Remove(const Pod& pod) {
  for (const AffinityTerm& term : pod.spec->affinity) {
    const auto found = terms_.find({pod, term});
    if (found == terms_.end()) continue;
    EraseUnordered(found->second->pods, &pod);
    if (!found->second->pods.empty()) continue;
    by_selector_.Remove(ScopeOf(term, pod.ns), term.selector, found->second.get());
    terms_.erase(found);
  }
}

void TermIndex::ForEachCandidate(const Symbol& ns, const Labels& labels,
                                 absl::FunctionRef<void(const TermCarriers&)> visit) const {
  const auto visit_carriers = [&](const TermCarriers* carriers) { visit(*carriers); };
  by_selector_.ForEachMatch(ns, labels, visit_carriers);
  if (!ns.empty()) by_selector_.ForEachMatch({}, labels, visit_carriers);
}

}  // namespace evenkeel::model
